"""The techniques that settle squares directly, as a table in tiers. `chains.py` has the rest.

Each reads only the clues and the marks, so a player can check it by eye.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from app.coach.solitaire.faults import can_lie
from app.coach.solitaire.situation import Berth, Situation
from app.engine import Mask, Message, squares_of
from app.engine.messages import Value, message
from app.engine.solitaire import Piece, Working


class Tier(IntEnum):
    COUNTING = 1  # a line, or one square's neighbours
    FLEET = 2  # which boats are left
    PLACES = 3  # all the places where a boat could lie
    SHORT_CHAIN = 4  # suppose something, and count a little way on
    CHAIN = 5  # suppose something, and use any technique a little way on
    LONG_CHAIN = 6  # the same, however far. No grade needs this or the rest
    CASES = 7  # try each place for one boat, and keep what all that work agree on
    SEARCH = 8


class Deduction(NamedTuple):
    look: Mask  # the squares that it is seen from
    marks: Working
    reason: Message


Deductions: TypeAlias = Iterator[Deduction]


def _settling(
    lake: Situation, look: Mask, reason: str, /, boats: Mask = 0, water: Mask = 0, **values: Value
) -> list[Deduction]:
    """The deduction, if it marks an open square."""
    boats &= lake.open
    water &= lake.open & ~boats
    if not (boats or water):
        return []
    return [Deduction(look, Working(boats, water), message(reason, **values))]


def _full_lines(lake: Situation) -> Deductions:
    for squares, number, name in lake.clues.lines:
        if squares & lake.open and (squares & lake.boats).bit_count() == number:
            reason = "line_full" if number else "line_empty"
            yield from _settling(lake, squares, reason, water=squares, line=name)


def _tight_lines(lake: Situation) -> Deductions:
    for squares, number, name in lake.clues.lines:
        if (left := squares & lake.open) and (squares & ~lake.water).bit_count() == number:
            yield from _settling(lake, squares, "line_tight", left, line=name, num=left.bit_count())


def _given_ends(lake: Situation) -> Deductions:
    for square, piece, _, _, onward in lake.clues.pieces:
        around = lake.grid.with_margin(1 << square)
        if piece is not Piece.MIDDLE and around & lake.open:
            reason, name = "given_end" if onward else "given_single", lake.clues.square_name(square)
            yield from _settling(lake, 1 << square, reason, onward, around, square=name)


def _corners(lake: Situation) -> Deductions:
    grid = lake.grid
    for square in squares_of(lake.boats & grid.corners_of(lake.open)):
        corners, name = grid.corners_of(1 << square), lake.clues.square_name(square)
        yield from _settling(lake, 1 << square, "corners", water=corners, square=name)


def _given_middles(lake: Situation) -> Deductions:
    for square, piece, across, down, _ in lake.clues.pieces:
        if piece is Piece.MIDDLE and (across | down) & lake.open:
            name = lake.clues.square_name(square)
            if not can_lie(lake, down, across):
                yield from _settling(lake, 1 << square, "middle_across", across, down, square=name)
            elif not can_lie(lake, across, down):
                yield from _settling(lake, 1 << square, "middle_down", down, across, square=name)


def _middles_by_number(lake: Situation) -> Deductions:
    for square, piece, across, down, _ in lake.clues.pieces:
        column, row = lake.grid.position(square)
        ways = (lake.clues.rows[row], across, down), (lake.clues.columns[column], down, across)
        for line, along, other_way in ways if piece is Piece.MIDDLE else ():
            if (along & lake.open).bit_count() > lake.need(line):
                said = {"line": line.name, "square": lake.clues.square_name(square)}
                yield from _settling(lake, line.squares, "middle_turns", other_way, along, **said)


def _unfinished_runs(lake: Situation) -> Iterator[tuple[Mask, Mask]]:
    """Each run that is not yet a found boat, with its ways on, as they are when its turn comes."""
    for first in [run.squares & -run.squares for run in lake.runs if run.ways_on]:
        yield from (run for run in lake.runs if run.squares & first and run.ways_on)


def _whole_boats(lake: Situation) -> Deductions:
    for run, ways_on in _unfinished_runs(lake):
        if max(lake.left(), default=0) <= run.bit_count():
            place = lake.clues.place_name(run)
            yield from _settling(lake, run, "boat_is_whole", water=ways_on, place=place)


def _growing_boats(lake: Situation) -> Deductions:
    for run, ways_on in _unfinished_runs(lake):
        if ways_on.bit_count() == 1 and (length := run.bit_count()) not in lake.left():
            place = lake.clues.place_name(run)
            yield from _settling(lake, run, "boat_goes_on", ways_on, place=place, length=length)


def _lone_squares(lake: Situation) -> Deductions:
    grid, dry = lake.grid, lake.open | lake.boats
    lone = lake.open & ~grid.left_and_right(dry) & ~grid.above_and_below(dry)
    if lone and 1 not in lake.left():
        yield from _settling(lake, lone, "no_single_left", water=lone)


def _lengths_left(lake: Situation) -> Iterator[tuple[int, int, list[Berth]]]:
    """Each length that is left, with how many such boats, and the places for them."""
    for length in lake.clues.fleet:
        if (count := lake.left().get(length, 0)) > 0 and len(lake.berths(length)) >= count:
            yield length, count, lake.berths(length)


def _under(berths: Iterable[Berth]) -> Mask:
    return reduce(or_, [berth.squares for berth in berths], 0)


def _only_places(lake: Situation) -> Deductions:
    for length, count, berths in _lengths_left(lake):
        if len(berths) == count:
            squares = _under(berths)
            yield from _settling(lake, squares, "only_places", squares, length=length, num=count)


def _in_all_but(spared: int, masks: Iterable[Mask]) -> Mask:
    """The squares that are in every one of these masks, or are missing from so many at most."""
    within = [-1] * (spared + 1)  # item n: those that have been missing n times at most
    for mask in masks:
        for times in range(spared, 0, -1):
            within[times] = within[times] & mask | within[times - 1]
        within[0] &= mask
        if not within[-1]:
            break
    return within[-1]


def _overlaps(lake: Situation) -> Deductions:
    """So many boats take as many places, so they cannot all avoid what only fewer places avoid."""
    for length, count, berths in _lengths_left(lake):
        if covered := _in_all_but(count - 1, (berth.squares for berth in berths)) & lake.open:
            said = {"length": length, "num": count}
            yield from _settling(lake, _under(berths), "places_overlap", covered, **said)


def _margins(lake: Situation) -> Deductions:
    for length, count, berths in _lengths_left(lake):
        if beside := _in_all_but(count - 1, (berth.margin for berth in berths)) & lake.open:
            said = {"length": length, "num": count}
            yield from _settling(lake, _under(berths), "places_adjoin", 0, beside, **said)


def _ways_through(lake: Situation) -> Deductions:
    for run, _ in _unfinished_runs(lake):
        if through := [berth for berth in lake.berths_left() if berth.squares & run]:
            covered = reduce(and_, [berth.squares for berth in through])
            beside = reduce(and_, [berth.margin for berth in through])
            if (covered | beside) & lake.open:
                name = lake.first_of(run)
                yield from _settling(lake, run, "ways_agree", covered, beside, square=name)


def _dead_water(lake: Situation) -> Deductions:
    if unreached := lake.open & ~_under(lake.berths_left()):
        yield from _settling(lake, unreached, "nothing_fits", water=unreached)


def _squeezed_lines(lake: Situation) -> Deductions:
    """A line with one open square to spare cannot lose two to the corners of a boat beside it."""
    width = lake.grid.width
    for own, along, off in (
        (lake.clues.rows, 1, lake.grid.above_and_below),
        (lake.clues.columns, width, lake.grid.left_and_right),
    ):
        for squares, number, name in own:
            if (squares & ~lake.water).bit_count() == number + 1:
                left = squares & lake.open
                between = left << along & left >> along & squares
                yield from _settling(lake, squares, "line_squeezed", water=off(between), line=name)


Technique: TypeAlias = Callable[[Situation], Deductions]

# Simplest first, which is the order in which hints try them.
TECHNIQUES: dict[Technique, Tier] = {
    _full_lines: Tier.COUNTING,
    _given_ends: Tier.COUNTING,
    _corners: Tier.COUNTING,
    _tight_lines: Tier.COUNTING,
    _given_middles: Tier.COUNTING,
    _whole_boats: Tier.FLEET,
    _growing_boats: Tier.FLEET,
    _middles_by_number: Tier.FLEET,
    _lone_squares: Tier.FLEET,
    _only_places: Tier.FLEET,
    _overlaps: Tier.PLACES,
    _ways_through: Tier.PLACES,
    _dead_water: Tier.PLACES,
    _squeezed_lines: Tier.PLACES,
    _margins: Tier.PLACES,
}


def applied(lake: Situation, technique: Technique) -> list[Deduction]:
    """Make the marks of all that this technique finds in one pass."""
    made = []
    for deduction in technique(lake):
        lake.mark(deduction.marks)
        made.append(deduction)
    return made


def exhaust(lake: Situation, hardest: Tier) -> None:
    """Make every mark that the techniques up to this tier lead to."""
    usable = [technique for technique, tier in TECHNIQUES.items() if tier <= hardest]
    while lake.open and any(applied(lake, technique) for technique in usable):
        pass
