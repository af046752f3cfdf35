"""Fitting a crowded fleet into its lake: whether it can be done, and in varied ways.

A boat that may not touch another has a *footprint* that reaches one square further right and down,
on a board one square larger than the lake. Footprints may touch, so one search serves both rules.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import cycle
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from app.engine.errors import ImpossibleRules
from app.engine.grid import Grid, Mask, Square, first_square, grid_of, mask_of
from app.engine.layout import Layout, in_fleet_order
from app.engine.messages import message
from app.engine.naming import boat_named
from app.engine.rules import Rules
from app.engine.shapes import STRAIGHT, Shape
from app.engine.stirring import stirred
from app.engine.symmetry import TRANSPOSED, image_of

# Short searches in different orders find most packings; longer ones prove that there is none.
_STEP_BUDGETS = (*[300] * 40, *[2_000] * 16)
_QUICK_BUDGETS = _STEP_BUDGETS[:4]
_USUAL_POSES = 20  # with more than a straight fleet can have, a step costs more, so there are fewer

# The boats still waiting are counted in one int, with four bits for each shape.
_COUNT_BITS = 4
_COUNT_MASK = (1 << _COUNT_BITS) - 1

_Boat: TypeAlias = tuple[Shape, Mask]


def fits_easily(rules: Rules) -> bool:
    """True of every preset, in microseconds. False only means that `fit` must search."""
    return len(_first_fit(rules)) == len(rules.fleet)


def fit(rules: Rules) -> Layout:
    """Some legal layout, or the refusal of these rules. The same rules get the same answer.

    Unless `fits_easily`, the first call may search for some tenths of a second.
    """
    if fits_easily(rules):
        return in_fleet_order(rules, _first_fit(rules))
    verdict = _settle(_Problem.of(rules))
    if not isinstance(verdict, str):
        return _layout(rules, verdict)
    reason = "fleet_does_not_fit" if verdict == "impossible" else "no_fit_found"
    reason += "" if rules.touching else "_apart"
    why = message(reason, width=rules.width, height=rules.height)
    by_size = sorted(range(len(rules.boats)), key=rules.boats.__getitem__, reverse=True)
    left_out = boat_named(rules.boats, by_size[len(_first_fit(rules))])
    raise ImpossibleRules("fleet", "no_room_from", why=why, boat=left_out)


def varied_fit(rules: Rules, rng: Random) -> Layout:
    """Like `fit`, but different with different luck. The layouts are not equally likely."""
    settled = fit(rules)
    verdict = _search(_Problem.of(rules), _QUICK_BUDGETS, rng)
    return stirred(rules, settled if isinstance(verdict, str) else _layout(rules, verdict), rng)


@lru_cache(maxsize=256)
def _first_fit(rules: Rules) -> tuple[_Boat, ...]:
    """First-fit decreasing: each boat, largest first, takes the first place that is free.

    It stops at the first boat that has none.
    """
    boats, free = list[_Boat](), rules.water
    for shape in sorted(rules.boats, reverse=True):
        stamp = next((each for each in shape.stamps(rules.grid) if each.starts_within(free)), None)
        if stamp is None:
            break
        boat = stamp.bits << first_square(stamp.starts_within(free))
        boats.append((shape, boat))
        free &= ~rules.berth(boat)
    return tuple(boats)


class _Footprint(NamedTuple):
    """Of one pose. Its first square is the boat's own."""

    shape: Shape
    boat: Mask  # on the lake, as a stamp's bits
    bits: Mask  # the same on the board, with the margin
    starts: Mask  # on the board


class _Problem(NamedTuple):
    """All that decides whether a fleet fits."""

    lake: Grid
    water: Mask
    margin: int
    fleet: tuple[Shape, ...]  # largest first

    @classmethod
    def of(cls, rules: Rules) -> "_Problem":
        """The lake stands upright, so it and its transpose are the same problem."""
        fleet = tuple(sorted(rules.boats, reverse=True))
        problem = cls(rules.grid, rules.water, 0 if rules.touching else 1, fleet)
        return problem.transposed() if rules.width > rules.height else problem

    def transposed(self) -> "_Problem":
        lake = self.lake
        water = image_of(self.water, lake, TRANSPOSED)
        return self._replace(lake=grid_of(lake.height, lake.width), water=water)

    @property
    def board(self) -> Grid:
        return grid_of(self.lake.width + self.margin, self.lake.height + self.margin)

    def footprints(self) -> list[_Footprint]:
        width, found = self.board.width, []
        for shape in dict.fromkeys(self.fleet):
            for stamp in shape.stamps(self.lake):
                bits = mask_of(row * width + column for column, row in stamp.pose)
                bits |= bits << self.margin
                bits |= bits << self.margin * width
                starts = self._on_the_board(stamp.starts_within(self.water))
                found.append(_Footprint(shape, stamp.bits, bits >> first_square(bits), starts))
        return found

    def _on_the_board(self, mask: Mask) -> Mask:
        width, one_row = self.lake.width, (1 << self.lake.width) - 1
        rows = range(self.lake.height)
        return sum((mask >> row * width & one_row) << row * (width + self.margin) for row in rows)

    def within_reach(self, free: Mask, length: int) -> Mask:
        """The free squares that a footprint of a line this long could still cover."""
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


_Verdict: TypeAlias = tuple[_Boat, ...] | Literal["impossible", "undecided"]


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
        return (
            tuple(packing) if search is by_rows else _transposed(problem.transposed().lake, packing)
        )
    return "undecided"


def _transposed(lake: Grid, boats: Iterable[_Boat]) -> tuple[_Boat, ...]:
    return tuple((shape, image_of(boat, lake, TRANSPOSED)) for shape, boat in boats)


def _layout(rules: Rules, packing: Iterable[_Boat]) -> Layout:
    if rules.width > rules.height:
        packing = _transposed(grid_of(rules.height, rules.width), packing)
    return in_fleet_order(rules, packing)


class _OutOfSteps(Exception):
    """The search stopped early, which says nothing about whether the fleet fits."""


class _Option(NamedTuple):
    boat: _Boat
    shift: int  # to its shape's count among the boats that wait
    mask: Mask
    above: Mask  # what it would slide onto, were it one row higher
    excess: int  # the squares that it takes beyond its shape's smallest footprint


class _Backtracking:
    """Covers the first free square with a footprint's first, or wastes it.

    It remembers its dead ends, so each `run` builds on the ones before.
    """

    def __init__(self, problem: _Problem) -> None:
        self._problem, self._footprints = problem, problem.footprints()
        self._shapes = sorted(set(problem.fleet))
        self._shifts = {shape: n * _COUNT_BITS for n, shape in enumerate(self._shapes)}
        self._least = {
            shape: min(each.bits.bit_count() for each in self._footprints if each.shape == shape)
            for shape in self._shapes
        }
        # For each shape: a line that covers any square which it or a larger one could cover.
        all_straight = all(shape.form == STRAIGHT for shape in self._shapes)
        self._lines = [shape.size if all_straight else 1 for shape in self._shapes]
        self._dead_ends: set[tuple[Mask, int]] = set()

    def run(self, steps: int, rng: Random) -> list[_Boat] | None:
        """A packing, or None when there is none. Raises `_OutOfSteps` if it cannot tell."""
        fleet, board = self._problem.fleet, self._problem.board
        self._steps_left = steps * _USUAL_POSES // max(len(self._footprints), _USUAL_POSES)
        # Large boats are the hard ones to fit, so they tend to go first.
        self._order = sorted(
            self._footprints, key=lambda each: -(each.shape.size + 1) * rng.uniform(0.4, 1)
        )
        self._options: dict[Square, list[_Option]] = {}
        waiting = sum(1 << self._shifts[shape] for shape in fleet)
        spare = board.size - sum(self._least[shape] for shape in fleet)
        return self._fill(board.everywhere, 0, waiting, spare)

    def _options_at(self, square: Square) -> list[_Option]:
        if square not in self._options:
            fitting = (each for each in self._order if each.starts >> square & 1)
            self._options[square] = [self._option(each, square) for each in fitting]
        return self._options[square]

    def _option(self, footprint: _Footprint, square: Square) -> _Option:
        shape, boat, bits, starts = footprint
        width, mask = self._problem.lake.width + self._problem.margin, bits << square
        can_rise = square >= width and starts >> square - width & 1
        return _Option(
            (shape, boat << square - square // width * self._problem.margin),
            self._shifts[shape],
            mask,
            mask >> width & ~mask if can_rise else mask,
            bits.bit_count() - self._least[shape],
        )

    def _fill(self, free: Mask, wasted: Mask, waiting: int, spare: int) -> list[_Boat] | None:
        if not waiting:
            return []
        shortest = self._lines[first_square(waiting) // _COUNT_BITS]
        lost = free & ~self._problem.within_reach(free, shortest)
        tried = []
        while (spare := spare - lost.bit_count()) >= 0:
            free, wasted = free ^ lost, wasted | lost
            if (free, waiting) in self._dead_ends:
                break
            self._take_a_step()
            square = first_square(free)
            for boat, shift, mask, above, excess in self._options_at(square):
                if (
                    waiting >> shift & _COUNT_MASK
                    and mask & free == mask
                    and above & wasted != above  # else it has been tried a row higher
                    and excess <= spare
                ):
                    rest = self._fill(free ^ mask, wasted, waiting - (1 << shift), spare - excess)
                    if rest is not None:
                        return [boat, *rest]
            tried.append((free, waiting))
            lost = 1 << square
        self._dead_ends.update(tried)
        return None

    def _take_a_step(self) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise _OutOfSteps
