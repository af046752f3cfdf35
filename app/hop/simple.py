"""Easy and Medium: rules of thumb, on bit masks.

Each lists the squares it fancies, best first, and draws from them at random.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from random import Random

from app.engine.chart import Chart
from app.engine.grid import Grid, Mask, Square, mask_of
from app.hop.leads import leads, presumed_wrecks


def easy_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    wishes = [*leads(chart, presumed_wrecks(chart)), chart.unfired]
    return _draw(wishes, chart.unfired, size, rng)


def medium_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    return _draw(_medium_wishes(chart, rng), chart.unfired, size, rng)


def _medium_wishes(chart: Chart, rng: Random) -> Iterator[Mask]:
    wrecks = presumed_wrecks(chart)
    open_water = ~chart.rules.berth(wrecks)
    for lead in leads(chart, wrecks):
        yield lead & open_water
    if not _only_single_squares_remain(chart):
        yield _colour(chart, rng) & open_water
    yield open_water
    yield ~chart.dimmed
    yield chart.unfired


def _only_single_squares_remain(chart: Chart) -> bool:
    fleet = chart.rules.fleet
    return 1 in fleet and all(n == 1 or boat in chart.sunk for boat, n in enumerate(fleet))


def _colour(chart: Chart, rng: Random) -> Mask:
    """The half of the checkerboard that the first shot fell on."""
    light, dark = _checkerboard(chart.rules.grid)
    if not chart.reports:
        return rng.choice((light, dark))
    return light if light >> chart.reports[0].shots[0].square & 1 else dark


@cache
def _checkerboard(grid: Grid) -> tuple[Mask, Mask]:
    light = mask_of(square for square in range(grid.size) if sum(grid.position(square)) % 2)
    return light, grid.everywhere & ~light


def _draw(wishes: Iterable[Mask], unfired: Mask, size: int, rng: Random) -> tuple[Square, ...]:
    volley: list[Square] = []
    for wish in wishes:
        while choices := wish & unfired:
            volley.append(_random_square(choices, rng))
            if len(volley) == size:
                return tuple(volley)
            unfired ^= 1 << volley[-1]
    return tuple(volley)


def _random_square(squares: Mask, rng: Random) -> Square:
    """Bisect for the n-th square from the end, which beats listing them all."""
    rank = int(rng.random() * squares.bit_count())
    low, high = 0, squares.bit_length()
    while high - low > 1:
        middle = (low + high) // 2
        if (squares >> middle).bit_count() > rank:
            low = middle
        else:
            high = middle
    return low
