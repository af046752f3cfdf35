"""The chance of a boat on each square, with every layout that fits the reports counting equally."""

from bisect import bisect_left
from random import Random
from typing import NamedTuple

import numpy as np

from app.engine import Chart
from app.engine.symmetry import square_images, symmetries
from app.solver.census import Census, ExactCover, census
from app.solver.consistency import Contradiction, check_reports
from app.solver.deductions import candidates, certain_boats
from app.solver.density import density
from app.solver.places import Floats, Indices, flags_of, table_of
from app.solver.position import Position

TOLERANCE = 0.01
EXACT_UP_TO = 20_000  # layouts

# Effort is in places tried, not in seconds, so that an answer never depends on the machine's load.
_LEAST_BREADTH = 1_000
_BREADTH = 14_000
_WIDER_BREADTHS = (150_000, 1_000_000)
_MOST_WORK = 60_000_000  # places tried, times the words that each takes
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
    problem = _problem_of(chart)
    generator = np.random.default_rng(rng.getrandbits(64) if rng else 0)
    samples = _samples(problem, tolerance, generator, _symmetries(chart))
    if samples[-1].complete:
        return _exact(samples[-1], problem.orderings)
    found = any(sample.layouts for sample in samples)
    return Odds(False, None, _tidy(_pooled(samples) if found else _guess(chart)))


def first_impossible(chart: Chart) -> int | None:
    """The index of the first report that is proven not to go with those before it."""
    if not _is_impossible(chart):
        return None

    def breaks(index: int) -> bool:
        return _is_impossible(Chart.of(chart.rules, chart.reports[: index + 1]))

    return bisect_left(range(len(chart.reports) - 1), True, key=breaks)


def _is_impossible(chart: Chart) -> bool:
    """Whether it is proven that no layout fits. The search starts narrow, as one is enough."""
    try:
        problem = _problem_of(chart)
    except Contradiction:
        return True
    for breadth in (_LEAST_BREADTH, _BREADTH, *_WIDER_BREADTHS):
        found = census(problem, min(breadth, _allowance(problem) // 6), np.random.default_rng(0))
        if found.layouts or found.complete:
            return not found.layouts
    return False


def _problem_of(chart: Chart) -> ExactCover:
    check_reports(chart)
    places = candidates(chart)
    if not places:
        raise Contradiction
    return ExactCover(Position.of(chart, places))


def _allowance(problem: ExactCover) -> int:
    """How many places may be tried in all."""
    return _MOST_WORK // (len(problem.cover) + len(problem.takes) + len(problem.clear))


def _symmetries(chart: Chart) -> Indices:
    """The lake's symmetries, as symmetry × square. On an empty lake each is a free sample."""
    rules = chart.rules
    usable = [0] if chart.fired else symmetries(rules.grid, rules.water)
    return np.array([square_images(rules.grid, symmetry) for symmetry in usable])


def _samples(
    problem: ExactCover, tolerance: float, rng: np.random.Generator, images: Indices
) -> list[Census]:
    """Independent censuses, of which only the last can be complete."""

    def sample(breadth: int) -> Census:
        found = census(problem, breadth, rng)
        return found._replace(covering=found.covering[images].mean(axis=0))

    effort = min((TOLERANCE / tolerance) ** 2, 1)
    allowance = _allowance(problem) * effort
    breadth = max(int(_BREADTH * effort), _LEAST_BREADTH)
    samples = [sample(breadth)]
    for wider in _WIDER_BREADTHS:
        few = samples[0].layouts * problem.orderings <= 3 * EXACT_UP_TO * effort
        if few and problem.has_every_place and not samples[0].complete:
            breadth = min(int(wider * effort), int(allowance / 6))
            samples = [sample(breadth)]
    while not samples[-1].complete and not _settled(samples, tolerance):
        if (len(samples) + 1) * max(samples[0].work, breadth) > allowance:
            break
        samples.append(sample(breadth))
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
    """Rough chances, for when the search found no layout but could not rule one out."""
    boats = certain_boats(table_of(chart.rules), chart, candidates(chart))
    return np.where(flags_of(boats, chart.rules.grid.size), 1.0, density(chart).clip(0, 0.99))


def _tidy(chances: Floats) -> tuple[float, ...]:
    """The chances, rounded so that a certainty is exactly 1."""
    return tuple(chances.round(9).tolist())
