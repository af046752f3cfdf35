"""The ways in which marks can break the rules of a solitaire."""

from collections.abc import Iterator
from typing import NamedTuple

from app.coach.solitaire.situation import GivenPiece, Situation
from app.engine import Mask, Message
from app.engine.messages import message
from app.engine.solitaire import Piece


class Fault(NamedTuple):
    squares: Mask  # where to look
    reason: Message


def broken_rules(lake: Situation) -> Iterator[Fault]:
    """Those that anyone can see. static/js/solitaire/rules.js finds the same ones."""
    for line in lake.clues.lines:
        if (need := lake.need(line)) < 0:
            yield Fault(line.squares, message("line_over", line=line.name))
        elif need > (lake.open & line.squares).bit_count():
            yield Fault(line.squares, message("line_short", line=line.name))
    if touching := lake.boats & lake.grid.corners_of(lake.boats):
        yield Fault(touching, message("corners_touch", square=lake.first_of(touching)))
    for given in lake.clues.pieces:
        if not _fits(lake, given):
            square = lake.clues.square_name(given.square)
            yield Fault(1 << given.square, message("piece_broken", square=square))
    if not touching:  # so every run is straight
        yield from _beyond_the_fleet(lake)


def faults(lake: Situation) -> Iterator[Fault]:
    """Also those that take a search for where each boat could lie."""
    yield from broken_rules(lake)
    for length, count in lake.left().items():
        if count > 0 and len(berths := lake.berths(length)) < count:
            where = lake.grid.everywhere if not berths else berths[0].squares
            yield Fault(where, message("too_few_places", length=length))


def can_lie(lake: Situation, along: Mask, beside: Mask) -> bool:
    """Whether a middle piece's boat can go through both of the neighbours `along`."""
    return along.bit_count() == 2 and not along & lake.water and not beside & lake.boats


def _fits(lake: Situation, given: GivenPiece) -> bool:
    _, piece, across, down, onward = given
    if piece is Piece.MIDDLE:
        return can_lie(lake, across, down) or can_lie(lake, down, across)
    can_go_on = piece is Piece.SINGLE or bool(onward & ~lake.water)
    return can_go_on and not (across | down) & ~onward & lake.boats


def _beyond_the_fleet(lake: Situation) -> Iterator[Fault]:
    longest = max(lake.clues.fleet)
    for run, _ in lake.runs:
        if run.bit_count() > longest:
            yield Fault(run, message("run_too_long", square=lake.first_of(run)))
    for length, count in lake.left().items():
        if count < 0 and length <= longest:
            boats = sum(boat for boat in lake.found if boat.bit_count() == length)
            yield Fault(boats, message("too_many_of_a_length", length=length))
