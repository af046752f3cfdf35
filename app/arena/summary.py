"""The arena's results, as the figures that `--json` prints."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median, stdev
from typing import NotRequired, TypedDict, cast

from app.arena.trials import Plan, Trial


class Estimate(TypedDict):
    mean: float
    standard_error: float | None  # one game gives none


class Strength(Estimate):
    """Of the volleys needed to sink a shuffled fleet."""

    level: str
    median: float
    histogram: dict[int, int]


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


def summarise(preset: str, plan: Plan, trials: list[Trial]) -> Summary:
    run = {"rules": preset, "games": plan.games, "seed": plan.seed}
    summary = cast(Summary, {**run, **_strength(plan, trials, 0)})
    if len(plan.levels) == 2:
        summary["against"] = _strength(plan, trials, 1)
        summary["difference"] = estimate([trial.volleys[0] - trial.volleys[1] for trial in trials])
        summary["duels"] = _duels(trials)
    return summary


def estimate(values: Sequence[float]) -> Estimate:
    error = stdev(values) / len(values) ** 0.5 if len(values) > 1 else None
    return {"mean": fmean(values), "standard_error": error}


def _strength(plan: Plan, trials: list[Trial], seat: int) -> Strength:
    volleys = [trial.volleys[seat] for trial in trials]
    return {
        "level": plan.levels[seat].value,
        **estimate(volleys),
        "median": median(volleys),
        "histogram": dict(sorted(Counter(volleys).items())),
    }


def _duels(trials: list[Trial]) -> Duels:
    wins = estimate([int(trial.winner == 0) for trial in trials])
    first, second = ([t.winner == 0 for t in trials if t.first == seat] for seat in (0, 1))
    return {
        "win_rate": wins["mean"],
        "standard_error": wins["standard_error"],
        "win_rate_firing_first": fmean(first),
        "win_rate_firing_second": fmean(second) if second else None,
    }
