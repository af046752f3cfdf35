"""Reading the house-rules form."""

from collections import Counter
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from app.engine import Grid, Rules
from app.engine.errors import ImpossibleRules
from app.engine.grid import grid_of
from app.engine.pictures import LONGEST_BENDY, PICTURE_SIDE
from app.engine.rules import AFLOAT, BOAT_LENGTHS, FLEET_SIZES, SIDES
from app.engine.shapes import BENDY, STRAIGHT, Shape, picture_of, pose_of
from app.web.pages.core.fleets import fleet_of, read_fleet, read_groups
from app.web.pages.core.forms import Typed, whole_number

_TICK_BOXES = ("touching", "again_on_hit", "pooled", "name_hits")
_TOO_MANY = FLEET_SIZES[-1] + 1  # one boat too many is enough for the rules to refuse
BENDY_LENGTHS = range(3, LONGEST_BENDY + 1)

DrawnSquare = Annotated[int, Field(ge=0, lt=PICTURE_SIDE**2)]
_PerPicture = Annotated[list[Typed], Field(max_length=2 * FLEET_SIZES[-1])]


class HouseForm(BaseModel):
    """As it was typed, so that a refusal can show it again."""

    width: Typed = ""
    height: Typed = ""
    counts: Annotated[list[Typed], Field(max_length=len(BOAT_LENGTHS))] = []  # shortest boats first
    fleet: Typed = ""  # the same boats, by their lengths
    # What those two held when the page was drawn. Without a script, only one of them is changed.
    shown_counts: Typed = Field("", exclude=True)
    shown_fleet: Typed = Field("", exclude=True)
    bendy: Annotated[list[Typed], Field(max_length=len(BENDY_LENGTHS))] = []  # of those boats
    pictures: _PerPicture = []  # the boats that have been drawn, which come on top of those
    picture_counts: _PerPicture = []
    drawn: Annotated[list[DrawnSquare], Field(max_length=PICTURE_SIDE**2)] = []  # one more
    islands: Annotated[list[Typed], Field(max_length=SIDES[-1] ** 2)] = []
    # Those that the lake has shrunk away from, which come back if it grows.
    aside: Annotated[list[Typed], Field(max_length=SIDES[-1] ** 2, exclude=True)] = []
    shots: Typed = ""
    sinking: Typed = ""
    touching: Typed = ""
    again_on_hit: Typed = ""
    pooled: Typed = ""
    name_hits: Typed = ""

    def in_step(self) -> Self:
        """With the counters following the typed fleet, unless they alone have been changed."""
        if not self.fleet.strip():
            return self
        if self.fleet == self.shown_fleet and " ".join(self.counts) != self.shown_counts:
            return self.model_copy(update={"fleet": _typed_fleet(self.counts)})
        return self.model_copy(update={"counts": _counts_of(self.fleet) or self.counts})

    @property
    def drawing(self) -> str:
        """The picture on the grid, the way round that the rules would keep it."""
        cells = {divmod(square, PICTURE_SIDE)[::-1] for square in self.drawn}
        return picture_of(Shape.of(pose_of(cells)).poses[0]) if cells else ""

    def counted_pictures(self) -> list[tuple[str, str, Shape]]:
        """Each with its count as typed, and its shape. What is no picture of a boat is left out."""
        pairs = zip(self.pictures, self.picture_counts, strict=False)
        return [(text, count, shape) for text, count in pairs if (shape := _shape_in(text))]

    def with_drawing_added(self) -> Self:
        """The grid is cleared for the next boat, unless it holds none."""
        if not _shape_in(self.drawing):
            return self
        counts = {text: count for text, count, _ in self.counted_pictures() if count != "0"}
        counts[self.drawing] = str((whole_number(counts.get(self.drawing)) or 0) + 1)
        added = {"pictures": list(counts), "picture_counts": list(counts.values()), "drawn": []}
        return self.model_copy(update=added)

    def lake(self) -> Grid | None:
        width, height = whole_number(self.width), whole_number(self.height)
        return grid_of(width, height) if width and height and {width, height} <= {*SIDES} else None

    def _boats(self) -> list[tuple[int, str]]:
        """Each one's size and shape, largest first."""
        lengths = read_fleet(self.fleet) if self.fleet.strip() else _read_counts(self.counts)
        boats = [(n, BENDY if str(n) in self.bendy else STRAIGHT) for n in lengths]
        for text, count, shape in self.counted_pictures():
            form = STRAIGHT if shape.form == STRAIGHT else text
            boats += [(shape.size, form)] * min(_read_count(count, "shapes"), _TOO_MANY)
        if drawing := self.drawing:
            if not (drawn := _shape_in(drawing)):
                raise ImpossibleRules("shapes", "drawing_is_no_boat", most=BOAT_LENGTHS[-1])
            boats.append((drawn.size, drawn.form))
        return sorted(boats, key=lambda boat: -boat[0])

    def house_rules(self) -> Rules:
        """Raises `ImpossibleRules`, whose axis is the field to show the reason beside."""
        shots = AFLOAT if self.shots == AFLOAT else whole_number(self.shots) or 0
        ticked = {box: bool(getattr(self, box)) for box in _TICK_BOXES}
        ticked["again_on_hit"] &= shots == 1  # its box is hidden otherwise, ticked or not
        width, height = _read_side(self.width, "width"), _read_side(self.height, "height")
        boats = self._boats()
        return Rules.from_axes(
            width=width,
            height=height,
            fleet=[size for size, _ in boats],
            shapes=[shape for _, shape in boats],
            islands=self.islands,
            shots=shots,
            sinking=self.sinking,
            **ticked,
        )


def fields_for(rules: Rules) -> dict[str, Any]:
    """The form's fields, filled in with these rules."""
    bendy = {shape.size for shape in rules.boats if shape.form == BENDY}
    counted = [Shape.bendy(n) if n in bendy else Shape(n) for n in BOAT_LENGTHS]
    drawn = Counter(picture_of(shape.poses[0]) for shape in rules.boats if shape not in counted)
    return {
        "width": str(rules.width),
        "height": str(rules.height),
        "counts": [str(rules.boats.count(shape)) for shape in counted],
        "bendy": sorted(map(str, bendy)),
        "pictures": list(drawn),
        "picture_counts": list(map(str, drawn.values())),
        "islands": list(rules.islands),
        "shots": str(rules.shots),
        "sinking": rules.sinking,
        **{box: "on" for box in _TICK_BOXES if getattr(rules, box)},
    }


def _counts_of(typed: str) -> list[str] | None:
    """What the counters say of a typed fleet, if they can show it."""
    with suppress(ImpossibleRules):
        groups = read_groups(typed)
        if all(length in BOAT_LENGTHS for _, length in groups):
            return [str(sum(n for n, length in groups if length == own)) for own in BOAT_LENGTHS]
    return None


def _typed_fleet(counts: list[str]) -> str:
    """The counters' fleet as it would be typed, or nothing if it is no fleet."""
    with suppress(ImpossibleRules):
        if len(fleet := _read_counts(counts)) in FLEET_SIZES:
            return " ".join(map(str, fleet))
    return ""


def _read_counts(typed: list[str]) -> list[int]:
    counts = [_read_count(text, "fleet") for text in typed]
    return fleet_of(list(zip(counts, BOAT_LENGTHS, strict=False)))


def _read_count(typed: str, axis: str) -> int:
    count = whole_number(typed.strip() or "0")
    if count is None:
        raise ImpossibleRules(axis, "count_unreadable", typed=typed)
    return count


def _shape_in(picture: str) -> Shape | None:
    """None unless the rules would take it for a boat."""
    with suppress(ImpossibleRules):
        return Rules(fleet=(picture.count("x"),), shapes=(picture,)).boats[0]
    return None


def _read_side(typed: str, axis: str) -> int:
    side = whole_number(typed)
    if side is None:
        raise ImpossibleRules(axis, f"{axis}_unreadable")
    return side
