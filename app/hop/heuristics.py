"""Gentle, Easy and Medium: a beginner's rules of thumb, on bit masks.

Each lists sets of squares, best first, and draws from them at random. Their leads are guesses, and
not deductions.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from operator import and_, or_
from random import Random

from app.engine import Chart, Grid, Mask, Rules, Square, mask_of, squares_of
from app.engine.grid import nth_square
from app.engine.shapes import STRAIGHT

_GENTLE_FOLLOWS_UP = 0.1  # the share of his moves in which Gentle remembers that he has a lead


def gentle_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    if rng.random() < _GENTLE_FOLLOWS_UP:
        return easy_volley(chart, size, rng)
    return _draw([chart.unfired], chart.unfired, size, rng)


def easy_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    wishes = [*_leads(chart, _presumed_wrecks(chart)), chart.unfired]
    return _draw(wishes, chart.unfired, size, rng)


def medium_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    return _draw(_medium_wishes(chart, rng), chart.unfired, size, rng)


def _medium_wishes(chart: Chart, rng: Random) -> Iterator[Mask]:
    if chart.rules.pooled and chart.damage is not None:
        yield from _pencilled_wishes(chart, chart.damage, rng)
    wrecks = _presumed_wrecks(chart)
    open_water = ~chart.rules.berth(wrecks)
    for lead in _leads(chart, wrecks):
        yield lead & open_water
    if _checkerboard_helps(chart):
        yield _colour(chart, rng) & open_water
    yield open_water
    yield ~chart.dimmed
    yield chart.unfired


def _pencilled_wishes(chart: Chart, damage: tuple[int, ...], rng: Random) -> Iterator[Mask]:
    """Medium in Salvo with named hits: he pencils in where each boat fits, taking it by itself."""
    rules = chart.rules
    taken = chart.fired
    for boat, hits in enumerate(damage):
        if hits and (places := _pencilled_places(chart, boat)):
            taken |= rules.berth(reduce(and_, places))
            yield reduce(or_, places) & rules.onward(_volleys_that_hit(chart, boat))
    unhit = [shape for shape, hits in zip(rules.boats, damage, strict=True) if not hits]
    if unhit:
        room = min(unhit).room_within(rules.grid, rules.water & ~taken)
        yield room & _colour(chart, rng)
        yield room


def _pencilled_places(chart: Chart, boat: int) -> list[Mask]:
    """The places that take just the hits that each volley named on this boat."""
    struck = _volleys_that_hit(chart, boat)
    water = _within_reach(chart.rules, boat, struck) & (struck | ~chart.fired)
    fitting = chart.rules.places(boat, off=~water)
    for report in chart.reports:
        if report.damage and (hits := report.damage[boat]):
            volley = report.volley
            fitting = [place for place in fitting if (place & volley).bit_count() == hits]
    return fitting


def _volleys_that_hit(chart: Chart, boat: int) -> Mask:
    return sum([r.volley for r in chart.reports if r.damage and r.damage[boat]])


def _checkerboard_helps(chart: Chart) -> bool:
    """Whether the boats afloat lie on both colours. A single square or a seaplane does not.

    In a straight fleet it is enough for him that one does.
    """
    enough = any if chart.rules.all_straight else all
    return enough(b.run > 1 for n, b in enumerate(chart.rules.boats) if n not in chart.sunk)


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
    count = squares.bit_count()
    return nth_square(squares, count - 1 - int(rng.random() * count))


def _leads(chart: Chart, wrecks: Mask) -> Iterator[Mask]:
    """The squares worth trying because of earlier hits, the most promising first."""
    if chart.rules.pooled:
        return _around_volleys(chart)
    return _around_hits(chart, chart.hits & ~wrecks)


def _presumed_wrecks(chart: Chart) -> Mask:
    """The wrecks on show, or else for each sinking the run of hits that best explains it."""
    rules = chart.rules
    if rules.sinking == "revealed" or rules.pooled or not chart.sinkings:
        return chart.wrecks
    hits = wrecks = 0
    for report in chart.reports:
        if report.hits:
            fresh = report.volley & chart.hits
            hits |= fresh
            for boat, _ in report.sunk:
                wrecks |= _boat_through(rules, fresh & ~wrecks, hits & ~wrecks, boat)
    return wrecks


def _boat_through(rules: Rules, ends: Mask, hits: Mask, boat: int | None) -> Mask:
    grid = rules.grid
    is_straight = rules.all_straight if boat is None else rules.boats[boat].form == STRAIGHT
    steps = (grid.left_and_right, grid.above_and_below) if is_straight else (rules.onward,)
    length = grid.size if boat is None else rules.fleet[boat]
    runs = [_grow(1 << square, step, hits, length) for square in squares_of(ends) for step in steps]
    return max(runs, key=int.bit_count, default=0)


def _grow(line: Mask, step: Callable[[Mask], Mask], hits: Mask, length: int) -> Mask:
    while line.bit_count() < length and (more := step(line) & hits & ~line):
        line |= more & -more
    return line


def _around_hits(chart: Chart, hits: Mask) -> Iterator[Mask]:
    if not hits:
        return
    grid = chart.rules.grid
    across, down = hits & grid.left_and_right(hits), hits & grid.above_and_below(hits)
    yield grid.left_and_right(across) | grid.above_and_below(down)
    lone = hits & ~across & ~down
    if not chart.rules.all_straight:
        yield from _around_bent_hits(chart, hits, lone)
        return
    yield grid.beside(lone)
    if chart.rules.touching and chart.rules.sinking != "silent":
        yield grid.beside(hits)  # a closed line that has not sunk is several boats side by side


def _around_bent_hits(chart: Chart, hits: Mask, lone: Mask) -> Iterator[Mask]:
    """Any neighbour may carry a boat on. Two hits that meet only at a corner suggest more so."""
    grid, onward = chart.rules.grid, chart.rules.onward
    yield grid.corners_of(lone & grid.corners_of(lone)) & onward(lone) & ~grid.beside(hits)
    yield grid.beside(hits)
    yield onward(hits)


def _around_volleys(chart: Chart) -> Iterator[Mask]:
    rules = chart.rules
    if chart.damage is None:
        for volley in reversed(_volleys_since_all_was_explained(chart)):
            yield rules.onward(volley)
        return
    for boat, length in enumerate(rules.fleet):
        if 0 < chart.damage[boat] < length:
            volleys = [r.volley for r in chart.reports if r.damage and r.damage[boat]]
            probes = rules.onward(sum(volleys))
            for volley in volleys:
                probes &= _within_reach(rules, boat, volley)
            yield probes


def _volleys_since_all_was_explained(chart: Chart) -> list[Mask]:
    volleys: list[Mask] = []
    unexplained = 0
    for report in chart.reports:
        if report.hits:
            volleys.append(report.volley)
            sunk = sum([chart.rules.fleet[boat] for boat, _ in report.sunk if boat is not None])
            unexplained += report.hits - sunk
            if not unexplained:
                volleys.clear()
    return volleys


def _within_reach(rules: Rules, boat: int, squares: Mask) -> Mask:
    """Where the rest of a boat may lie, if it is on one of these squares."""
    grid, across, down = rules.grid, squares, squares
    for _ in range(rules.fleet[boat] - 1):
        if rules.boats[boat].form == STRAIGHT:
            across |= grid.left_and_right(across)
            down |= grid.above_and_below(down)
        else:
            across |= rules.onward(across)
    return across | down
