"""Fitting a crowded fleet into its lake, by a bounded search.

Boats that may not touch are packed as tiles one square longer and wider than themselves, on a
board one square larger than the lake. Tiles may touch, so one search serves both rules.
"""

from collections import Counter
from functools import lru_cache
from random import Random
from typing import NamedTuple

from app.engine.errors import ImpossibleRules
from app.engine.grid import Mask, first_square
from app.engine.layout import Layout
from app.engine.rules import Rules

# Short searches in different orders find most packings; the long one proves that there is none.
_STEP_BUDGETS = (*[500] * 50, 40_000)


class _OutOfSteps(Exception):
    pass


class _Tile(NamedTuple):
    length: int
    down: bool
    columns: int
    rows: int
    shape: Mask  # with its top left corner on the first square


class _Search:
    """Cover the first free square with a tile's corner, or give that square up."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self.rules, self.rng = rules, rng
        margin = 0 if rules.touching else 1
        self.width, self.height = rules.width + margin, rules.height + margin
        self.tiles = [
            self._tile(length, down, margin)
            for length in sorted(set(rules.fleet))
            for down in ((False, True) if length > 1 else (False,))
        ]
        needed = sum((length + margin) * (1 + margin) for length in rules.fleet)
        self.spare = self.width * self.height - needed
        self.dead_ends: set[tuple[Mask, tuple[int, ...]]] = set()

    def _tile(self, length: int, down: bool, margin: int) -> _Tile:
        columns, rows = (1 + margin, length + margin) if down else (length + margin, 1 + margin)
        shape = sum(((1 << columns) - 1) << row * self.width for row in range(rows))
        return _Tile(length, down, columns, rows, shape)

    def run(self, steps: int) -> Layout | None:
        """A packing, or None when there is none. Raises `_OutOfSteps` if it cannot tell."""
        self.steps_left = steps
        self.waiting = Counter(self.rules.fleet)
        self.placed: list[Mask] = []
        # Long boats are the hard ones to fit, so they tend to go first.
        self.tiles.sort(key=lambda tile: -tile.length * self.rng.uniform(0.4, 1))
        if not self._fill(0, self.spare):
            return None
        by_length = {
            length: [boat for boat in self.placed if boat.bit_count() == length]
            for length in self.waiting
        }
        return Layout(tuple(by_length[length].pop() for length in self.rules.fleet))

    def _fill(self, covered: Mask, spare: int) -> bool:
        if len(self.placed) == len(self.rules.fleet):
            return True
        state = (covered, tuple(self.waiting.values()))
        if spare < 0 or state in self.dead_ends:
            return False
        self.steps_left -= 1
        if self.steps_left < 0:
            raise _OutOfSteps
        square = first_square(~covered)
        if self._lay_a_tile(square, covered, spare) or self._fill(covered | 1 << square, spare - 1):
            return True
        self.dead_ends.add(state)
        return False

    def _lay_a_tile(self, square: int, covered: Mask, spare: int) -> bool:
        row, column = divmod(square, self.width)
        for length, down, columns, rows, shape in self.tiles:
            inside = column + columns <= self.width and row + rows <= self.height
            if not inside or not self.waiting[length] or covered & shape << square:
                continue
            self.waiting[length] -= 1
            self.placed.append(self.rules.grid.line(column, row, length, down) or 0)
            if self._fill(covered | shape << square, spare):
                return True
            self.placed.pop()
            self.waiting[length] += 1
        return False


def try_packing(rules: Rules, rng: Random) -> Layout | None:
    """One short search, which gives different packings with different luck."""
    try:
        return _Search(rules, rng).run(_STEP_BUDGETS[0])
    except _OutOfSteps:
        return None


@lru_cache(maxsize=64)
def fit(rules: Rules) -> Layout:
    """Some legal layout, or the refusal of these rules. The same rules get the same answer."""
    lake = f"the {rules.width}×{rules.height} lake"
    advice = "Try a bigger lake" + (" or" if rules.touching else ", letting boats touch, or")
    search = _Search(rules, Random(0))
    for steps in _STEP_BUDGETS:
        try:
            layout = search.run(steps)
        except _OutOfSteps:
            continue
        if layout:
            return layout
        raise ImpossibleRules("fleet", f"This fleet does not fit in {lake}. {advice} fewer boats.")
    raise ImpossibleRules(
        "fleet", f"No way was found to fit so crowded a fleet in {lake}. {advice} fewer boats."
    )
