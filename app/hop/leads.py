"""How Easy and Medium follow up a hit. These are a beginner's guesses, not deductions."""

from collections.abc import Callable, Iterator

from app.engine.chart import Chart
from app.engine.grid import Grid, Mask, squares_of


def leads(chart: Chart, wrecks: Mask) -> Iterator[Mask]:
    """The squares worth trying because of earlier hits, the most promising first."""
    if chart.rules.pooled:
        return _around_volleys(chart)
    return _around_hits(chart, chart.hits & ~wrecks)


def presumed_wrecks(chart: Chart) -> Mask:
    """The wrecks on show, or else for each sinking the line of hits that best explains it."""
    rules = chart.rules
    if rules.sinking == "revealed" or rules.pooled or not chart.sinkings:
        return chart.wrecks
    hits = wrecks = 0
    for report in chart.reports:
        if report.hits:
            fresh = report.volley & chart.hits
            hits |= fresh
            for boat, _ in report.sunk:
                length = None if boat is None else rules.fleet[boat]
                wrecks |= _line_through(rules.grid, fresh & ~wrecks, hits & ~wrecks, length)
    return wrecks


def _line_through(grid: Grid, ends: Mask, hits: Mask, length: int | None) -> Mask:
    lines = [
        _grow(1 << square, step, hits, length or grid.size)
        for square in squares_of(ends)
        for step in (grid.left_and_right, grid.above_and_below)
    ]
    return max(lines, key=int.bit_count, default=0)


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
    yield grid.beside(hits & ~across & ~down)
    if chart.rules.touching and chart.rules.sinking != "silent":
        yield grid.beside(hits)  # a closed line that has not sunk is several boats side by side


def _around_volleys(chart: Chart) -> Iterator[Mask]:
    grid = chart.rules.grid
    if chart.damage is None:
        for volley in reversed(_volleys_since_all_was_explained(chart)):
            yield grid.beside(volley)
        return
    for boat, length in enumerate(chart.rules.fleet):
        if 0 < chart.damage[boat] < length:
            volleys = [r.volley for r in chart.reports if r.damage and r.damage[boat]]
            probes = grid.beside(sum(volleys))
            for volley in volleys:
                probes &= _in_line_with(grid, volley, length - 1)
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


def _in_line_with(grid: Grid, squares: Mask, reach: int) -> Mask:
    across = down = squares
    for _ in range(reach):
        across |= grid.left_and_right(across)
        down |= grid.above_and_below(down)
    return across | down
