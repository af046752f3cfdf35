"""Boats and their places, as parts of a message."""

from collections.abc import Sequence

from app.engine.grid import Grid, Mask
from app.engine.messages import Message, message, square_named
from app.engine.shapes import SEAPLANE, Shape


def boat_named(boats: Sequence[Shape], boat: int) -> Message:
    """A seaplane is called one, and any other boat goes by its length."""
    nth = namesakes_before(boats, boat)
    if boats[boat].form == SEAPLANE:
        return message("seaplane", nth=nth)
    return message("boat", length=boats[boat].size, nth=nth)


def namesakes_before(boats: Sequence[Shape], boat: int) -> int:
    """How many earlier boats of the fleet draw on the same list of names."""
    *earlier, own = [(shape.size, shape.form == SEAPLANE) for shape in boats[: boat + 1]]
    return earlier.count(own)


def place_named(grid: Grid, place: Mask) -> Message:
    """A line by its ends, and any other place by all its squares."""
    first, *rest = map(square_named, grid.names_of(place))
    if not rest:
        return first
    if grid.is_line(place):
        return message("stretch", first=first, last=rest[-1])
    return message("squares", names=tuple(grid.names_of(place)))
