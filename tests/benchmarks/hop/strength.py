"""Every level under every preset, by the arena's own games. It also redraws the plot in docs/."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import hypot
from pathlib import Path

from app.arena.summary import Summary, summarise
from app.arena.trials import Plan, play_trial
from app.arena.workers import run_on_cores
from app.engine.presets import PRESETS
from app.hop import Level
from tests.benchmarks.hop.figures import SEED, Figure
from tests.benchmarks.hop.plot import plot

_PLOT = Path(__file__).parents[3] / "docs" / "shots-needed.svg"

# Easy to Master. Enough for a standard error of 0.05 where there is a close target.
_USUAL_GAMES = (3_000, 3_000, 3_000, 1_000)
_GAMES = {
    "lake": (10_000, 10_000, 16_000, 13_000),
    "boxed": (3_000, 3_000, 34_000, 28_000),
    "paper": (3_000, 3_000, 3_000, 3_000),
    "fog": (3_000, 3_000, 3_000, 3_000),
    "salvo": (3_000, 3_000, 5_000, 3_000),
}
_TARGETS = {
    ("lake", Level.EASY): (58, 66),
    ("lake", Level.MEDIUM): (43, 47),
    ("lake", Level.HARD): (17, 39.3),
    ("lake", Level.MASTER): (17, 38.7),
    ("boxed", Level.HARD): (17, 45),
    ("boxed", Level.MASTER): (17, 44.2),
    ("salvo", Level.HARD): (6, 17.8),
    ("salvo", Level.MASTER): (6, 14.9),
}


def strength() -> Iterator[Figure]:
    for preset in PRESETS:
        games = zip(Level, _GAMES.get(preset, _USUAL_GAMES), strict=True)
        levels = [_measured(preset, level, count) for level, count in games]
        yield from map(_mean, levels)
        closest = min(_lead(weaker, stronger) for weaker, stronger in pairwise(levels))
        yield Figure(f"{preset}: closest two levels, in standard errors", closest, least=3)
        if preset == "lake":
            _PLOT.write_text(plot(levels), encoding="utf-8")


def _measured(preset: str, level: Level, games: int) -> Summary:
    plan = Plan(PRESETS[preset], (level,), games, SEED)
    return summarise(preset, plan, run_on_cores(partial(play_trial, plan), games))


def _mean(summary: Summary) -> Figure:
    preset, level = summary["rules"], summary["level"]
    note = f"± {summary['standard_error']:.3f} in {summary['games']:,} games"
    target = _TARGETS.get((preset, level), ())
    return Figure(f"{preset}, {level}: volleys", summary["mean"], note, *target)


def _lead(weaker: Summary, stronger: Summary) -> float:
    error = hypot(weaker["standard_error"], stronger["standard_error"])
    return (weaker["mean"] - stronger["mean"]) / error
