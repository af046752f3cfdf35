"""Why a square is certain. Each argument uses only the `Marks`, so a player can check it by eye."""

from collections.abc import Iterator
from typing import NamedTuple

from app.coach.marks import Marks
from app.engine import Grid, Mask, Message, Rules, Square, squares_of
from app.engine.messages import Value, message, square_named
from app.engine.naming import boat_named, place_named
from app.engine.shapes import Shape

_MOST_TURNS_LISTED = 4  # more would not fit Hop's speech bubble


class Claim(NamedTuple):
    squares: Mask
    holds_boat: bool
    reason: Message


def reason_for(marks: Marks, square: Square, holds_boat: bool) -> Message:
    """The simplest reason that these marks give for a square that is certain."""
    claims = (claim for argument in ARGUMENTS for claim in argument(marks))
    return next(c.reason for c in claims if c.holds_boat == holds_boat and c.squares >> square & 1)


def why_located(marks: Marks, boat: int, place: Mask) -> Message:
    """For a boat that is certain to lie at `place`."""
    if marks.of_boat(boat).bit_count() == 1:
        return _cornered(marks, boat).reason
    stretch = place_named(marks.rules.grid, place)
    return message("place_by_elimination", boat=_name(marks, boat), place=stretch)


def _water(squares: Mask, reason: str, /, **values: Value) -> Claim:
    return Claim(squares, False, message(reason, **values))


def _boat(squares: Mask, reason: str, /, **values: Value) -> Claim:
    return Claim(squares, True, message(reason, **values))


def _name(marks: Marks, boat: int) -> Message:
    return boat_named(marks.rules.boats, boat)


def _squares(grid: Grid, squares: Mask) -> tuple[Message, ...]:
    return tuple(map(square_named, grid.names_of(squares)))


def _boat_squares(marks: Marks) -> Iterator[tuple[Square, Message]]:
    """Each square that is drawn as boat but not as wreck, with its name."""
    for square in squares_of(marks.boats & ~marks.chart.wrecks):
        yield square, square_named(marks.rules.grid.names[square])


def _beside_wrecks(marks: Marks) -> Iterator[Claim]:
    yield _water(marks.chart.dimmed, "beside_wreck")


def _cornered_boats(marks: Marks) -> Iterator[Claim]:
    return (_cornered(marks, boat) for boat in range(len(marks.rules.fleet)))


def _cornered(marks: Marks, boat: int) -> Claim:
    places = marks.of_boat(boat)
    core, turns = marks.core(places), tuple(sorted(set(marks.chart.turns_that_hit(boat))))
    code, values = "boat_goes_through", dict[str, Value](boat=_name(marks, boat))
    if places.bit_count() == 1:
        code, values["place"] = "boat_only_fits", place_named(marks.rules.grid, core)
    if marks.rules.salvo and 0 < len(turns) <= _MOST_TURNS_LISTED:  # only Salvo shows turn numbers
        return _boat(core, f"hit_{code}", turns=turns, num=len(turns), **values)
    return _boat(core, code, **values)


def _volleys_that_add_up(marks: Marks) -> Iterator[Claim]:
    for turn, report in enumerate(marks.chart.reports, 1):
        volley, hits = report.volley, report.hits
        if not volley & marks.chart.unknown:
            continue
        if (volley & marks.boats).bit_count() == hits:
            where = _squares(marks.rules.grid, volley & marks.boats)
            yield _water(volley & ~marks.boats, "rest_missed", turn=turn, num=hits, squares=where)
        elif (volley & ~marks.water).bit_count() == hits:
            yield _boat(volley & ~marks.water, "rest_hit", turn=turn, num=hits)


def _beside_boats(marks: Marks) -> Iterator[Claim]:
    for boat, place in marks.found.items():
        around, stretch = marks.rules.berth(place) & ~place, place_named(marks.rules.grid, place)
        yield _water(around, "beside_boat", boat=_name(marks, boat), place=stretch)


def _corners_of_hits(marks: Marks) -> Iterator[Claim]:
    rules = marks.rules
    for square, name in _boat_squares(marks) if rules.all_straight and not rules.touching else ():
        yield _water(rules.grid.corners_of(1 << square), "corner_of_boat", square=name)


def _hits_with_one_way_on(marks: Marks) -> Iterator[Claim]:
    for square, name in _boat_squares(marks):
        yield _boat(marks.core(marks.through(square)), "one_way_on", square=name)


def _out_of_reach(marks: Marks) -> Iterator[Claim]:
    for turn, report in enumerate(marks.chart.reports, 1):
        if report.damage and report.volley & marks.chart.unknown:
            struck = [boat for boat, hits in enumerate(report.damage) if hits]
            far = report.volley & ~marks.reach(sum(map(marks.of_boat, struck)))
            if len(struck) == 1:
                yield _water(far, "out_of_reach", turn=turn, boat=_name(marks, struck[0]))
            else:
                yield _water(far, "out_of_their_reach", turn=turn)


def _gaps_too_small(marks: Marks) -> Iterator[Claim]:
    """A boat that is sunk or found needs no gap."""
    chart, fleet = marks.chart, marks.rules.fleet
    lengths = [n for boat, n in enumerate(fleet) if boat not in (*chart.sunk, *marks.found)]
    if not lengths or marks.boats.bit_count() == sum(fleet):
        yield _water(chart.unfired & ~marks.boats, "all_found")
        return
    open_water = marks.rules.water & ~(marks.water | chart.wrecks)
    roomy = marks.boats | _room_for(marks.rules, min(lengths), open_water)
    yield _water(chart.unfired & ~roomy, "gap_too_small", num=min(lengths))


def _room_for(rules: Rules, size: int, water: Mask) -> Mask:
    """The gaps of this many squares: in a line if all boats are, or else joined in any way."""
    if rules.all_straight:
        return Shape(size).room_within(rules.grid, water)
    room = 0
    while gap := water & -water:
        while more := rules.onward(gap) & water:
            gap |= more
        room |= gap if gap.bit_count() >= size else 0
        water ^= gap
    return room


def _in_the_way(marks: Marks) -> Iterator[Claim]:
    if marks.rules.touching:
        return
    for boat in range(len(marks.rules.fleet)):
        yield _water(marks.alongside(marks.of_boat(boat)), "would_touch", boat=_name(marks, boat))
    for square, name in _boat_squares(marks):
        yield _water(marks.alongside(marks.through(square)), "would_touch_hit", square=name)


def _no_boat_fits(marks: Marks) -> Iterator[Claim]:
    """Where hits are named but pooled, open water can be ruled out by the fleet list alone."""
    by_turns = marks.rules.pooled and marks.rules.name_hits
    empty = marks.chart.unfired & ~marks.reach(marks.places)
    yield _water(empty, "no_boat_fits_its_hits" if by_turns else "no_boat_left_fits")


def _no_room_left(marks: Marks) -> Iterator[Claim]:
    for boat in range(len(marks.rules.fleet)):
        yield _water(marks.crowding(marks.of_boat(boat)), "no_room_for", boat=_name(marks, boat))
    for square, name in _boat_squares(marks):
        yield _water(marks.crowding(marks.through(square)), "no_room_at_hit", square=name)


def _boats_by_elimination(marks: Marks) -> Iterator[Claim]:
    yield _boat(marks.rules.grid.everywhere, "boat_by_elimination")


def _water_by_elimination(marks: Marks) -> Iterator[Claim]:
    yield _water(marks.rules.grid.everywhere, "water_by_elimination")


# Simplest first. The last two point at nothing on the lake, and suit any square that is certain.
ARGUMENTS = (
    _beside_wrecks,
    _cornered_boats,
    _volleys_that_add_up,
    _beside_boats,
    _corners_of_hits,
    _hits_with_one_way_on,
    _out_of_reach,
    _gaps_too_small,
    _in_the_way,
    _no_boat_fits,
    _no_room_left,
    _boats_by_elimination,
    _water_by_elimination,
)
