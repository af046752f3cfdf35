"""One model for every way of playing."""

from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeAlias, get_args

from app.engine.errors import ImpossibleRules, Malformed
from app.engine.grid import Grid, Mask, grid_of
from app.engine.shapes import Shape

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
    grid: Grid = field(init=False, repr=False, compare=False)
    boats: tuple[Shape, ...] = field(init=False, repr=False, compare=False)  # in fleet order
    water: Mask = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.shots == 1:
            object.__setattr__(self, "pooled", False)  # one shot has nothing to pool with
        _check_ranges(self)
        _check_combinations(self)
        _check_room(self)
        object.__setattr__(self, "grid", grid_of(self.width, self.height))
        object.__setattr__(self, "boats", tuple(map(Shape, self.fleet)))
        object.__setattr__(self, "water", self.grid.everywhere)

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
        return {axis: getattr(self, axis) for axis in AXES}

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


def _check_combinations(rules: Rules) -> None:
    if rules.again_on_hit and rules.salvo:
        raise ImpossibleRules("again_on_hit", "again_needs_one_shot")
    if rules.shots == AFLOAT and rules.sinking == "silent":
        raise ImpossibleRules("sinking", "afloat_cannot_be_silent")
    if rules.pooled and rules.sinking == "revealed":
        raise ImpossibleRules("sinking", "pooled_cannot_be_revealed")


def _check_room(rules: Rules) -> None:
    lake = {"width": rules.width, "height": rules.height}
    if max(rules.fleet) > max(rules.width, rules.height):
        raise ImpossibleRules("fleet", "boat_too_long", length=max(rules.fleet), **lake)
    if sum(rules.fleet) > rules.width * rules.height:
        raise ImpossibleRules("fleet", "fleet_too_large", **lake)
