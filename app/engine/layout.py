"""A legal fleet on a lake."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from app.engine.errors import Malformed
from app.engine.grid import Grid, Mask, mask_of
from app.engine.messages import Value, square_named
from app.engine.naming import boat_named
from app.engine.rules import Rules
from app.engine.shapes import BENDY, STRAIGHT, Shape
from app.engine.symmetry import image_of

_MISSHAPEN = {STRAIGHT: "boat_not_straight", BENDY: "boat_not_joined"}


@dataclass(frozen=True, slots=True)
class Layout:
    """One mask per boat, in fleet order. Boats from outside come in through `checked_layout`."""

    boats: tuple[Mask, ...]

    @property
    def occupied(self) -> Mask:
        return sum(self.boats)  # boats never overlap

    def boat_at(self, square: int) -> int | None:
        if sum(self.boats) >> square & 1:  # most shots miss
            for index, boat in enumerate(self.boats):
                if boat >> square & 1:
                    return index
        return None

    def image(self, grid: Grid, symmetry: int) -> "Layout":
        """Turned or mirrored with its lake."""
        return Layout(tuple(image_of(boat, grid, symmetry) for boat in self.boats))

    def names(self, grid: Grid) -> list[list[str]]:
        return [grid.names_of(boat) for boat in self.boats]

    def text(self, grid: Grid) -> str:
        """`A1,A2,A3;C1,D1`. Seals are made of this, so its form is fixed for good."""
        return ";".join(",".join(boat) for boat in self.names(grid))


def checked_layout(rules: Rules, boats: Sequence[Mask]) -> Layout:
    """The layout of these boats, or a refusal that names the boat at fault."""
    if len(boats) != len(rules.fleet):
        raise _illegal("wrong_boat_count", num=len(rules.fleet), given=len(boats))
    name = partial(boat_named, rules.boats)
    for index, (boat, shape) in enumerate(zip(boats, rules.boats, strict=True)):
        if not shape.can_lie_on(rules.grid, boat):
            if shape.form not in _MISSHAPEN:
                raise _illegal("boat_not_as_drawn", boat=name(index))
            raise _illegal(_MISSHAPEN[shape.form], boat=name(index), num=shape.size)
        if aground := boat & rules.land:
            where = square_named(rules.grid.names_of(aground)[0])
            raise _illegal("boat_on_island", boat=name(index), square=where)
        berth = rules.berth(boat)
        for earlier, other in enumerate(boats[:index]):
            if berth & other:
                clash = "boats_overlap" if boat & other else "boats_touch"
                raise _illegal(clash, first=name(earlier), second=name(index))
    return Layout(tuple(boats))


def in_fleet_order(rules: Rules, boats: Iterable[tuple[Shape, Mask]]) -> Layout:
    """The layout of boats that are known to be legal, given in any order."""
    by_shape: dict[Shape, list[Mask]] = {shape: [] for shape in rules.boats}
    for shape, boat in boats:
        by_shape[shape].append(boat)
    return Layout(tuple(by_shape[shape].pop() for shape in rules.boats))


def read_layout(rules: Rules, boats: Iterable[Sequence[str]]) -> Layout:
    """A layout from each boat's squares as people type them, in any order."""
    masks = []
    for typed in boats:
        masks.append(mask_of(rules.grid.parse(text) for text in typed))
        if masks[-1].bit_count() != len(typed):
            raise _illegal("boat_repeats_square")
    return checked_layout(rules, masks)


def read_layout_text(rules: Rules, text: str) -> Layout:
    """The inverse of `Layout.text`."""
    return read_layout(rules, (boat.split(",") for boat in text.split(";")))


def _illegal(reason: str, **values: Value) -> Malformed:
    return Malformed("illegal_layout", reason, **values)
