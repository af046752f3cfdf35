"""Every level under every preset, by the arena's own games. It also redraws the plot in docs/."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import hypot
from pathlib import Path
from random import Random

from app.arena.games import Contest, Hop, duel, play_round
from app.arena.summary import ArenaSummary, summarise
from app.arena.workers import run_on_cores
from app.engine.chart import Chart
from app.engine.grid import squares_of
from app.engine.presets import PRESETS
from app.engine.shuffle import shuffle
from app.hop import Level, shooter
from tests.benchmarks.figures import SEED, Figure, mean_figure
from tests.benchmarks.hop.plot import plot

_PLOT = Path(__file__).parents[3] / "docs" / "shots-needed.svg"

# Gentle to Master. There are more where a target is close.
_USUAL_GAMES = (300, 3_000, 3_000, 3_000, 200)
_GAMES = {
    "lake": (300, 10_000, 10_000, 16_000, 3_000),
    "boxed": (300, 3_000, 3_000, 34_000, 3_000),
    "little-pond": (1_000, 1_000, 1_000, 1_000, 1_000),
    "ten-boats": (200, 200, 200, 200, 200),
    "salvo": (300, 3_000, 3_000, 5_000, 1_500),
    "islands": (300, 3_000, 3_000, 10_000, 3_000),
    "statki": (300, 3_000, 6_000, 3_000, 400),
    "batalha-naval": (300, 1_000, 1_000, 2_000, 300),
}
_TARGETS = {
    ("lake", Level.EASY): (58, 66),
    ("lake", Level.MEDIUM): (43, 47),
    ("lake", Level.HARD): (17, 39.3),
    ("lake", Level.MASTER): (17, 38.65),
    ("boxed", Level.HARD): (17, 45),
    ("boxed", Level.MASTER): (17, 44.1),
    ("salvo", Level.HARD): (6, 17.8),
    ("salvo", Level.MASTER): (6, 14.4),
    # One shot more than a plain shooter, who weighs each boat's places by itself.
    ("islands", Level.HARD): (17, 36.3),
    ("statki", Level.HARD): (21, 62.3),
    ("batalha-naval", Level.HARD): (38, 134.7),
}


def strength() -> Iterator[Figure]:
    wins = run_on_cores(_tapping_beats_gentle, 4_000)
    yield mean_figure("little-pond: % of games that Gentle loses to random taps", wins, 55, 80)
    for preset in PRESETS:
        games = zip(Level, _GAMES.get(preset, _USUAL_GAMES), strict=True)
        levels = [_measured(preset, level, count) for level, count in games]
        yield from map(_mean, levels)
        closest = min(_lead(weaker, stronger) for weaker, stronger in pairwise(levels))
        yield Figure(f"{preset}: closest two levels, in standard errors", closest, least=3)
        if preset == "lake":
            _PLOT.write_text(plot(levels), encoding="utf-8")


def _tapping_beats_gentle(number: int) -> int:
    """A child who taps at random on undimmed water, and fires first."""
    rules, rng = PRESETS["little-pond"], Random(f"{SEED}/{number}/taps")

    def tap(chart: Chart, size: int) -> list[int]:
        return rng.sample(squares_of(chart.unfired & ~chart.dimmed), size)

    fleets = shuffle(rules, rng), shuffle(rules, rng)
    return 100 * (duel(rules, [tap, shooter(Level.GENTLE, rng)], fleets, 0) == 0)


def _measured(preset: str, level: Level, games: int) -> ArenaSummary:
    contest = Contest(PRESETS[preset], (Hop(level),), games, SEED)
    return summarise(preset, contest, run_on_cores(partial(play_round, contest), games))


def _mean(summary: ArenaSummary) -> Figure:
    preset, level = summary["rules"], summary["level"]
    note = f"± {summary['standard_error']:.3f} in {summary['games']:,} games"
    target = _TARGETS.get((preset, level), ())
    return Figure(f"{preset}, {level}: volleys", summary["mean"], note, *target)


def _lead(weaker: ArenaSummary, stronger: ArenaSummary) -> float:
    error = hypot(weaker["standard_error"], stronger["standard_error"])
    return (weaker["mean"] - stronger["mean"]) / error
