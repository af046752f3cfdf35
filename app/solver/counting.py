"""The chance of a boat on each square, with every layout that fits the reports counting equally."""

from random import Random
from typing import NamedTuple

import numpy as np

from app.engine.chart import Chart
from app.solver.consistency import Contradiction, check_reports
from app.solver.deductions import candidates, deduce
from app.solver.density import density
from app.solver.places import Floats, flags_of
from app.solver.position import Position
from app.solver.puzzle import Puzzle
from app.solver.search import Census, census

TOLERANCE = 0.01
EXACT_UP_TO = 20_000  # layouts

# Effort is in places tried, not in seconds, so that an answer never depends on the machine's load.
_BREADTH = 40_000
_WIDER_BREADTHS = (400_000, 3_000_000)
_MOST_WORK = 30_000_000  # places tried, times the words that each takes
_FEWEST_SAMPLES = 4
_STANDARD_ERRORS = 4.5  # that must fit into the tolerance


class Odds(NamedTuple):
    exact: bool
    layouts: int | None  # how many fit, when exact; boats of equal length count as different
    chances: tuple[float, ...]  # for each square, in reading order


def odds(chart: Chart, rng: Random | None = None, *, tolerance: float = TOLERANCE) -> Odds:
    """Exact where few layouts fit, and otherwise sampled until within `tolerance` on every square.

    A looser tolerance is quicker, and exact less often. The work is bounded, so on huge or crowded
    rules the answer may be rougher than asked. Without `rng` it is always the same.
    Raises `Contradiction` only when no layout fits for certain.
    """
    check_reports(chart)
    places = candidates(chart)
    if not places:
        raise Contradiction
    puzzle = Puzzle(Position.of(chart, places))
    generator = np.random.default_rng(rng.getrandbits(64) if rng else 0)
    samples = _samples(puzzle, tolerance, generator)
    if samples[-1].complete:
        return _exact(samples[-1], puzzle.orderings)
    found = any(sample.layouts for sample in samples)
    return Odds(False, None, _tidy(_pooled(samples) if found else _guess(chart)))


def _samples(puzzle: Puzzle, tolerance: float, rng: np.random.Generator) -> list[Census]:
    """Independent censuses, of which only the last can be complete."""
    effort = min((TOLERANCE / tolerance) ** 2, 1)
    allowance = _MOST_WORK * effort / (len(puzzle.cover) + len(puzzle.takes))
    breadth = max(int(_BREADTH * effort), 1_000)
    samples = [census(puzzle, breadth, rng)]
    for wider in _WIDER_BREADTHS:
        few = samples[0].layouts * puzzle.orderings <= 3 * EXACT_UP_TO * effort
        if few and not samples[0].complete:
            breadth = min(int(wider * effort), int(allowance / 4))
            samples = [census(puzzle, breadth, rng)]
    while not samples[-1].complete and not _settled(samples, tolerance):
        if (len(samples) + 1) * max(samples[0].work, breadth) > allowance:
            break
        samples.append(census(puzzle, breadth, rng))
    return samples


def _settled(samples: list[Census], tolerance: float) -> bool:
    if len(samples) < _FEWEST_SAMPLES or not all(sample.layouts for sample in samples):
        return False
    chances = np.array([sample.covering / sample.layouts for sample in samples])
    worst_error = chances.std(axis=0, ddof=1).max() / len(samples) ** 0.5
    return bool(worst_error * _STANDARD_ERRORS <= tolerance)


def _exact(count: Census, orderings: int) -> Odds:
    layouts = round(count.layouts)
    if not layouts:
        raise Contradiction
    return Odds(True, layouts * orderings, tuple((count.covering.round() / layouts).tolist()))


def _pooled(samples: list[Census]) -> Floats:
    covering: Floats = np.sum([sample.covering for sample in samples], axis=0)
    return covering / sum(sample.layouts for sample in samples)


def _guess(chart: Chart) -> Floats:
    """The search found no layout, but could not rule one out."""
    certain = flags_of(deduce(chart).boats, chart.rules.grid.size)
    return np.where(certain, 1.0, density(chart).clip(0, 0.99))


def _tidy(chances: Floats) -> tuple[float, ...]:
    """Without the rounding error that would keep a certainty from being exactly 1."""
    return tuple(chances.round(9).tolist())
