"""Fitting a crowded fleet into its lake: whether it can be done, and in varied ways.

This is rectangle packing. A boat that may not touch another has a *footprint* one square longer and
wider than itself, on a board one square larger than the lake. Footprints may touch, so one search
serves both rules.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import cycle
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from app.engine.errors import ImpossibleRules
from app.engine.grid import Grid, Mask, Square, first_square, grid_of, mask_of, squares_of
from app.engine.layout import Layout, in_fleet_order
from app.engine.rules import Rules

# Short searches in different orders find most packings; longer ones prove that there is none.
_STEP_BUDGETS = (*[300] * 40, *[2_000] * 16)
_QUICK_BUDGETS = _STEP_BUDGETS[:4]
_STIRS = 3

# The boats still waiting are counted in one int, with four bits for each length.
_COUNT_BITS = 4
_COUNT_MASK = (1 << _COUNT_BITS) - 1


def fits_easily(rules: Rules) -> bool:
    """True of every preset, in microseconds. False only means that `fit` must search."""
    return _first_fit(rules) is not None


def fit(rules: Rules) -> Layout:
    """Some legal layout, or the refusal of these rules. The same rules get the same answer.

    Unless `fits_easily`, the first call may search for some tenths of a second.
    """
    if layout := _first_fit(rules):
        return layout
    verdict = _settle(_Problem.of(rules))
    if not isinstance(verdict, str):
        return _layout(rules, verdict)
    reason = "fleet_does_not_fit" if verdict == "impossible" else "no_fit_found"
    reason += "" if rules.touching else "_apart"
    raise ImpossibleRules("fleet", reason, width=rules.width, height=rules.height)


def varied_fit(rules: Rules, rng: Random) -> Layout:
    """Like `fit`, but different with different luck. The layouts are not equally likely."""
    settled = fit(rules)
    verdict = _search(_Problem.of(rules), _QUICK_BUDGETS, rng)
    return _stirred(rules, settled if isinstance(verdict, str) else _layout(rules, verdict), rng)


@lru_cache(maxsize=256)
def _first_fit(rules: Rules) -> Layout | None:
    """First-fit decreasing: each boat, longest first, takes the first place that is free."""
    grid, boats = rules.grid, list[Mask]()
    for length in sorted(rules.fleet, reverse=True):
        free = grid.everywhere & ~rules.berth(sum(boats))
        across = grid.starts_across(free, length)
        starts = across or grid.starts_down(free, length)
        boat = starts and grid.line(*grid.position(first_square(starts)), length, not across)
        if not boat:
            return None
        boats.append(boat)
    return in_fleet_order(rules, boats)


class _Footprint(NamedTuple):
    length: int  # of the boat, which starts in the footprint's top left corner
    down: bool
    column: int
    row: int

    def transposed(self) -> "_Footprint":
        return _Footprint(self.length, not self.down, self.row, self.column)


class _Problem(NamedTuple):
    """All that decides whether a fleet fits."""

    board: Grid
    margin: int
    fleet: tuple[int, ...]  # longest first

    @classmethod
    def of(cls, rules: Rules) -> "_Problem":
        """The board stands upright, so a lake and its transpose are the same problem."""
        margin = 0 if rules.touching else 1
        width, height = sorted((rules.width + margin, rules.height + margin))
        return cls(grid_of(width, height), margin, tuple(sorted(rules.fleet, reverse=True)))

    def transposed(self) -> "_Problem":
        return self._replace(board=grid_of(self.board.height, self.board.width))

    @property
    def shapes(self) -> list[tuple[int, bool]]:
        """Each length of boat, across and down."""
        lengths = dict.fromkeys(self.fleet)
        return [(n, down) for n in lengths for down in (False, True) if n > 1 or not down]

    @property
    def spare_squares(self) -> int:
        needed = sum((length + self.margin) * (1 + self.margin) for length in self.fleet)
        return self.board.size - needed

    def under(self, footprint: _Footprint) -> Mask:
        """No squares at all if the footprint leaves the board."""
        length, down, column, row = footprint
        long, short = length + self.margin, 1 + self.margin
        columns, rows = (short, long) if down else (long, short)
        if column + columns > self.board.width or row + rows > self.board.height:
            return 0
        return _Box(range(column, column + columns), range(row, row + rows)).mask(self.board)

    def within_reach(self, free: Mask, length: int) -> Mask:
        """The free squares that a footprint of this length could still cover."""
        board = self.board
        across, down = free, free
        if self.margin:
            across, down = board.starts_down(free, 2), board.starts_across(free, 2)
        across = board.starts_across(across, length + self.margin)
        down = board.starts_down(down, length + self.margin)
        for _ in range(length + self.margin - 1):
            across |= across << 1
            down |= down << board.width
        if self.margin:
            return across | across << board.width | down | down << 1
        return across | down


_Verdict: TypeAlias = tuple[_Footprint, ...] | Literal["impossible", "undecided"]


@lru_cache(maxsize=256)
def _settle(problem: _Problem) -> _Verdict:
    return _search(problem, _STEP_BUDGETS, Random(0))


def _search(problem: _Problem, budgets: Sequence[int], rng: Random) -> _Verdict:
    """Random restarts, by rows and by columns in turn: one way is often far easier."""
    by_rows, by_columns = _Backtracking(problem), _Backtracking(problem.transposed())
    for steps, search in zip(budgets, cycle((by_rows, by_columns))):
        try:
            packing = search.run(steps, rng)
        except _OutOfSteps:
            continue
        if packing is None:
            return "impossible"
        return tuple(packing if search is by_rows else map(_Footprint.transposed, packing))
    return "undecided"


def _layout(rules: Rules, packing: Iterable[_Footprint]) -> Layout:
    if rules.width > rules.height:
        packing = map(_Footprint.transposed, packing)
    boats = [rules.grid.line(column, row, length, down) for length, down, column, row in packing]
    return in_fleet_order(rules, filter(None, boats))


class _OutOfSteps(Exception):
    """The search stopped early, which says nothing about whether the fleet fits."""


class _Option(NamedTuple):
    footprint: _Footprint
    mask: Mask
    above: Mask  # what it would slide onto, were it one row higher


class _Backtracking:
    """Covers the first free square with a footprint's corner, or wastes it.

    It remembers its dead ends, so each `run` builds on the ones before.
    """

    def __init__(self, problem: _Problem) -> None:
        self._problem = problem
        self._dead_ends: set[tuple[Mask, int]] = set()

    def run(self, steps: int, rng: Random) -> list[_Footprint] | None:
        """A packing, or None when there is none. Raises `_OutOfSteps` if it cannot tell."""
        problem = self._problem
        self._steps_left = steps
        # Long boats are the hard ones to fit, so they tend to go first.
        self._shapes = sorted(problem.shapes, key=lambda s: -(s[0] + 1) * rng.uniform(0.4, 1))
        self._options: dict[Square, list[_Option]] = {}
        waiting = sum(1 << length * _COUNT_BITS for length in problem.fleet)
        return self._fill(problem.board.everywhere, 0, waiting, problem.spare_squares)

    def _options_at(self, square: Square) -> list[_Option]:
        if square not in self._options:
            board = self._problem.board
            footprints = [_Footprint(*shape, *board.position(square)) for shape in self._shapes]
            self._options[square] = [
                _Option(footprint, mask, mask >> board.width & ~mask if footprint.row else mask)
                for footprint in footprints
                if (mask := self._problem.under(footprint))
            ]
        return self._options[square]

    def _fill(self, free: Mask, wasted: Mask, waiting: int, spare: int) -> list[_Footprint] | None:
        if not waiting:
            return []
        shortest = first_square(waiting) // _COUNT_BITS
        lost = free & ~self._problem.within_reach(free, shortest)
        tried = []
        while (spare := spare - lost.bit_count()) >= 0:
            free, wasted = free ^ lost, wasted | lost
            if (free, waiting) in self._dead_ends:
                break
            self._take_a_step()
            square = first_square(free)
            for footprint, mask, above in self._options_at(square):
                shift = footprint.length * _COUNT_BITS
                if (
                    waiting >> shift & _COUNT_MASK
                    and mask & free == mask
                    and above & wasted != above  # else it has been tried a row higher
                ):
                    rest = self._fill(free ^ mask, wasted, waiting - (1 << shift), spare)
                    if rest is not None:
                        return [footprint, *rest]
            tried.append((free, waiting))
            lost = 1 << square
        self._dead_ends.update(tried)
        return None

    def _take_a_step(self) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise _OutOfSteps


class _Box(NamedTuple):
    columns: range
    rows: range

    @classmethod
    def around(cls, grid: Grid, mask: Mask) -> "_Box":
        columns, rows = zip(*map(grid.position, squares_of(mask)), strict=True)
        return cls(range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1))

    def mask(self, grid: Grid) -> Mask:
        one_row = mask_of(self.columns)
        return sum(one_row << row * grid.width for row in self.rows)


def _stirred(rules: Rules, packed: Layout, rng: Random) -> Layout:
    """A random walk: boats drift where there is room, and flip in blocks where there is none."""
    grid, boats = rules.grid, list(packed.boats)
    for _ in range(_STIRS):
        for index in range(len(boats)):
            boats[index] = _drifted(rules, boats, index, rng)
            block = _block_around(rules, boats, boats[index] | rng.choice(boats))
            boats = _mirrored(grid, boats, block, rng)
        rng.shuffle(boats)  # so that boats of equal length trade places too
    return in_fleet_order(rules, _mirrored(grid, boats, _Box.around(grid, grid.everywhere), rng))


def _drifted(rules: Rules, boats: list[Mask], index: int, rng: Random) -> Mask:
    taken = rules.berth(sum(boats) - boats[index])
    places = rules.grid.places(boats[index].bit_count())
    return rng.choice([place for place in places if not place & taken])


def _block_around(rules: Rules, boats: list[Mask], inside: Mask) -> _Box:
    """The smallest box around `inside` that every other boat keeps clear of."""
    while True:
        box = _Box.around(rules.grid, inside)
        berth = rules.berth(box.mask(rules.grid))
        reached = sum(boat for boat in boats if boat & berth)
        if reached == inside:
            return box
        inside = reached


def _mirrored(grid: Grid, boats: list[Mask], box: _Box, rng: Random) -> list[Mask]:
    """The boats, with those in the box moved by one of its symmetries."""
    columns, rows = (side[:: rng.choice((1, -1))] for side in box)
    transpose = len(columns) == len(rows) and rng.random() < 0.5

    def image(square: int) -> int:
        column, row = grid.position(square)
        across, down = column - box.columns.start, row - box.rows.start
        if transpose:
            across, down = down, across
        return rows[down] * grid.width + columns[across]

    inside = box.mask(grid)
    return [mask_of(map(image, squares_of(boat))) if boat & inside else boat for boat in boats]
