"""The arena's results, as the figures that `--json` prints."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median, stdev
from typing import NotRequired, TypedDict, cast

from app.arena.games import Contest, Round


class Estimate(TypedDict):
    mean: float
    standard_error: float | None  # one game gives none


class Strength(Estimate):
    """Of the volleys needed to sink a shuffled fleet."""

    level: str
    median: float
    histogram: dict[int, int]


class Yardstick(Strength):
    """One of Hop's levels, on the fleets that a bot played."""

    difference: Estimate  # the bot minus this level, fleet by fleet


class Duels(TypedDict):
    win_rate: float
    standard_error: float | None
    win_rate_firing_first: float
    win_rate_firing_second: float | None


class Summary(Strength):
    rules: str
    games: int
    seed: int
    against: NotRequired[Strength]
    difference: NotRequired[Estimate]  # `level` minus `against`, fleet by fleet
    duels: NotRequired[Duels]
    levels: NotRequired[list[Yardstick]]


def summarise(preset: str, contest: Contest, rounds: list[Round]) -> Summary:
    run = {"rules": preset, "games": contest.games, "seed": contest.seed}
    summary = cast(Summary, {**run, **_strength(contest, rounds, 0)})
    if len(contest.contestants) == 2:
        summary["against"] = _strength(contest, rounds, 1)
        summary["difference"] = estimate(
            [played.volleys[0] - played.volleys[1] for played in rounds]
        )
        summary["duels"] = _duels(rounds)
    return summary


def yardstick(contest: Contest, rounds: list[Round], bots: list[Round]) -> Yardstick:
    gaps = [bot.volleys[0] - hop.volleys[0] for bot, hop in zip(bots, rounds, strict=True)]
    return {**_strength(contest, rounds, 0), "difference": estimate(gaps)}


def estimate(values: Sequence[float]) -> Estimate:
    error = stdev(values) / len(values) ** 0.5 if len(values) > 1 else None
    return {"mean": fmean(values), "standard_error": error}


def _strength(contest: Contest, rounds: list[Round], seat: int) -> Strength:
    volleys = [played.volleys[seat] for played in rounds]
    return {
        "level": contest.contestants[seat].name,
        **estimate(volleys),
        "median": median(volleys),
        "histogram": dict(sorted(Counter(volleys).items())),
    }


def _duels(rounds: list[Round]) -> Duels:
    wins = estimate([int(played.winner == 0) for played in rounds])
    first, second = ([r.winner == 0 for r in rounds if r.first == seat] for seat in (0, 1))
    return {
        "win_rate": wins["mean"],
        "standard_error": wins["standard_error"],
        "win_rate_firing_first": fmean(first),
        "win_rate_firing_second": fmean(second) if second else None,
    }
