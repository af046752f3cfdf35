"""One model for every way of playing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeAlias, get_args

from app.engine.errors import ImpossibleRules, Malformed
from app.engine.grid import Grid, Mask, grid_of, mask_of
from app.engine.messages import square_named
from app.engine.naming import boat_named
from app.engine.pictures import read_shape
from app.engine.shapes import STRAIGHT, Shape

SinkingRule: TypeAlias = Literal["silent", "announced", "named", "revealed"]
ShotsRule: TypeAlias = int | Literal["afloat"]

AFLOAT: Final = "afloat"
SIDES = range(4, 21)
FLEET_SIZES = range(1, 16)
BOAT_LENGTHS = range(1, 11)
VOLLEY_SIZES = range(1, 11)
SINKING_RULES: tuple[SinkingRule, ...] = get_args(SinkingRule)
AXES = (
    "width",
    "height",
    "fleet",
    "touching",
    "shots",
    "again_on_hit",
    "pooled",
    "name_hits",
    "sinking",
)
SELDOM_USED_AXES = ("shapes", "islands")


@dataclass(frozen=True, slots=True)
class Rules:
    """A legal mix of the axes.

    Whether a crowded fleet fits takes a search, so `fitting.fit` settles that, or any layout.
    """

    width: int = 10
    height: int = 10
    fleet: tuple[int, ...] = (5, 4, 3, 3, 2)
    touching: bool = False
    shots: ShotsRule = 1
    again_on_hit: bool = True
    pooled: bool = False
    name_hits: bool = False
    sinking: SinkingRule = "revealed"
    shapes: tuple[str, ...] | None = None  # None if all are straight
    islands: tuple[str, ...] = ()  # the squares' names, in reading order

    # These follow from the axes.
    grid: Grid = field(init=False, repr=False, compare=False)
    land: Mask = field(init=False, repr=False, compare=False)
    water: Mask = field(init=False, repr=False, compare=False)
    boats: tuple[Shape, ...] = field(init=False, repr=False, compare=False)  # in fleet order

    def __post_init__(self) -> None:
        _check_ranges(self)
        grid = grid_of(self.width, self.height)
        land, (shapes, boats) = _read_islands(grid, self.islands), _read_shapes(self)
        for name, value in (
            ("pooled", self.pooled and self.salvo),  # one shot has nothing to pool with
            ("shapes", shapes),
            ("islands", tuple(grid.names_of(land))),
            ("grid", grid),
            ("land", land),
            ("water", grid.everywhere ^ land),
            ("boats", boats),
        ):
            object.__setattr__(self, name, value)
        _check_combinations(self)
        _check_room(self)

    @classmethod
    def from_axes(cls, **axes: Any) -> "Rules":
        """Fill in the axes left out so that they agree with the ones given."""
        one_shot = axes.get("shots", 1) == 1
        axes.setdefault("again_on_hit", one_shot)
        if axes.get("pooled") and not one_shot:
            axes.setdefault("sinking", "named")
        if "fleet" in axes:
            axes["fleet"] = tuple(axes["fleet"])
        return cls(**axes)

    def axes(self) -> dict[str, Any]:
        """As they are stored. Shapes and islands are left out where there are none."""
        used = [axis for axis in SELDOM_USED_AXES if getattr(self, axis)]
        return {axis: getattr(self, axis) for axis in (*AXES, *used)}

    def all_axes(self) -> dict[str, Any]:
        """As programs are told them."""
        return {axis: getattr(self, axis) for axis in AXES + SELDOM_USED_AXES}

    @property
    def all_straight(self) -> bool:
        """Only then are a hit's corners water, and do two hits show the way on."""
        return not self.shapes or all(shape.form == STRAIGHT for shape in self.boats)

    @property
    def salvo(self) -> bool:
        """Whether a volley can have more than one shot."""
        return self.shots != 1

    def volley_size(self, boats_afloat: int, unfired: int) -> int:
        return min(boats_afloat if self.shots == AFLOAT else self.shots, unfired)

    def requested_volley_size(self, shots: int | None, unfired: int) -> int:
        """With no game to count the boats afloat, whoever asks for a volley must give its size."""
        if self.shots == AFLOAT and shots not in range(1, len(self.fleet) + 1):
            raise Malformed("wrong_volley_size", "shots_needed", most=len(self.fleet))
        size = self.volley_size(shots or 0, unfired)
        if self.shots != AFLOAT and shots not in (None, size, self.shots):
            raise Malformed("wrong_volley_size", "shots_are_fixed", size=size)
        return size

    def places(self, boat: int, off: Mask = 0) -> list[Mask]:
        """Every place for this boat of the fleet that keeps `off` some squares."""
        return self.boats[boat].places_within(self.grid, self.water & ~off)

    def is_place(self, boat: int, squares: Mask) -> bool:
        return not squares & ~self.water and self.boats[boat].can_lie_on(self.grid, squares)

    def onward(self, squares: Mask) -> Mask:
        """The squares through which a boat may go on from these."""
        if self.shapes and any(shape.joins_by_corners for shape in self.boats):
            return self.grid.with_margin(squares) & ~squares
        return self.grid.beside(squares)

    def require_water(self, targets: Mask) -> None:
        if islands := targets & self.land:
            where = tuple(map(square_named, self.grid.names_of(islands)))
            raise Malformed("bad_square", "fired_at_island", squares=where)

    def berth(self, boat: Mask) -> Mask:
        """The squares that a boat denies to all the others."""
        return boat if self.touching else self.grid.with_margin(boat)


def _span(allowed: range) -> dict[str, int]:
    return {"least": allowed[0], "most": allowed[-1]}


def _check_ranges(rules: Rules) -> None:
    if rules.width not in SIDES:
        raise ImpossibleRules("width", "width_range", **_span(SIDES))
    if rules.height not in SIDES:
        raise ImpossibleRules("height", "height_range", **_span(SIDES))
    if len(rules.fleet) not in FLEET_SIZES:
        raise ImpossibleRules("fleet", "fleet_size_range", **_span(FLEET_SIZES))
    if any(length not in BOAT_LENGTHS for length in rules.fleet):
        raise ImpossibleRules("fleet", "boat_length_range", **_span(BOAT_LENGTHS))
    if rules.shots != AFLOAT and rules.shots not in VOLLEY_SIZES:
        raise ImpossibleRules("shots", "shots_range", **_span(VOLLEY_SIZES))
    if rules.sinking not in SINKING_RULES:
        raise ImpossibleRules("sinking", "unknown_sinking")


def _read_islands(grid: Grid, names: Iterable[str]) -> Mask:
    try:
        land = mask_of(map(grid.parse, names))
    except Malformed as refusal:
        raise ImpossibleRules("islands", "bad_island", why=refusal.message) from None
    if land.bit_count() > (most := grid.size // 4):
        raise ImpossibleRules("islands", "too_many_islands", most=most, given=land.bit_count())
    return land


def _read_shapes(rules: Rules) -> tuple[tuple[str, ...] | None, tuple[Shape, ...]]:
    """The axis in its tidy form, and the boats."""
    lines = tuple(map(Shape, rules.fleet))
    if rules.shapes is None:
        return None, lines
    if len(rules.shapes) != len(lines):
        raise ImpossibleRules(
            "shapes", "wrong_shape_count", num=len(lines), given=len(rules.shapes)
        )
    read = [read_shape(t, lines[n].size, boat_named(lines, n)) for n, t in enumerate(rules.shapes)]
    texts, boats = zip(*read, strict=True)
    return None if set(texts) == {STRAIGHT} else texts, boats


def _check_combinations(rules: Rules) -> None:
    if rules.again_on_hit and rules.salvo:
        raise ImpossibleRules("again_on_hit", "again_needs_one_shot")
    if rules.shots == AFLOAT and rules.sinking == "silent":
        raise ImpossibleRules("sinking", "afloat_cannot_be_silent")
    if rules.pooled and rules.sinking == "revealed":
        raise ImpossibleRules("sinking", "pooled_cannot_be_revealed")


def _check_room(rules: Rules) -> None:
    lake = {"width": rules.width, "height": rules.height}
    longest = max((shape.size for shape in rules.boats if shape.form == STRAIGHT), default=0)
    if longest > max(rules.width, rules.height):
        raise ImpossibleRules("fleet", "boat_too_long", length=longest, **lake)
    if sum(rules.fleet) > rules.grid.size:
        raise ImpossibleRules("fleet", "fleet_too_large", **lake)
    for boat, shape in enumerate(rules.boats if rules.shapes or rules.land else ()):
        if not any(stamp.starts_within(rules.water) for stamp in shape.stamps(rules.grid)):
            raise ImpossibleRules("fleet", "no_place", boat=boat_named(rules.boats, boat), **lake)
