"""What the API accepts, and how it becomes the engine's values.

These models check shapes. Where the engine has a better sentence for a value out of range, the
range is only described here, and the engine refuses it.

Checking is done on the event loop and only the first fault is told, so it stops at the first.
"""

from collections.abc import Container
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    field_validator,
    model_validator,
    with_config,
)
from typing_extensions import TypedDict

from app.engine import PRESETS, Chart, Grid, Malformed, Report, Rules, mask_of
from app.engine.report import Shot, Sinking
from app.engine.rules import BOAT_LENGTHS, FLEET_SIZES, SIDES, VOLLEY_SIZES, SinkingRule
from app.hop import Level
from app.service.games.views import TURN_SECONDS, First
from app.solver import Contradiction

_MOST_SQUARES = SIDES[-1] ** 2
_STRICT = ConfigDict(strict=True, extra="forbid")  # a misspelt field must not pass in silence


def _described(allowed: range, least: str = "minimum", most: str = "maximum") -> Any:
    return Field(json_schema_extra={least: allowed[0], most: allowed[-1]})


def _kind(value: object) -> str:
    """Picks a union's branch, so that an error speaks only of the one that was meant."""
    return "<word>" if isinstance(value, str) else "<other>"


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _to_the_first_unknown(known: Container[str], value: object) -> object:
    """Pydantic would describe every unknown field of an object."""
    if not isinstance(value, dict):
        return value
    first = next((name for name in value if name not in known), None)
    return {name: one for name, one in value.items() if name in known or name == first}


def _entries(volleys: list[object], field: str) -> int:
    lists = (volley.get(field) for volley in volleys if isinstance(volley, dict))
    return sum(len(entries) for entries in lists if isinstance(entries, list))


Item = TypeVar("Item")
Items = Annotated[list[Item], Field(fail_fast=True)]
_ALSO_AS_FLOAT = BeforeValidator(_whole)  # to JSON Schema, 5.0 is an integer
Integer = Annotated[int, _ALSO_AS_FLOAT]
# Reading squares is done on the event loop, so their length and number are bounded first.
Square = Annotated[str, Field(max_length=64, examples=["B2"])]
Boat = Annotated[Items[Square], Field(max_length=SIDES[-1])]
Count = Annotated[int, Field(ge=0, le=_MOST_SQUARES), _ALSO_AS_FLOAT]
Side = Annotated[Integer, _described(SIDES)]
Fleet = Annotated[
    Items[Annotated[Integer, _described(BOAT_LENGTHS)]],
    _described(FLEET_SIZES, "minItems", "maxItems"),
]
Shape = Annotated[
    str,
    Field(max_length=200, description='"straight", "bendy", or a picture.', examples=["xxx/x.."]),
]
Shots = Annotated[
    Annotated[Literal["afloat"], Tag("<word>")]
    | Annotated[Integer, _described(VOLLEY_SIZES), Tag("<other>")],
    Discriminator(_kind),
]


@with_config(_STRICT)
class Axes(TypedDict, total=False):
    """Rules. An axis left out takes its value from the `lake` preset, except that `again_on_hit`
    then holds only with one shot, and `sinking` is "named" when pooled."""

    width: Side
    height: Side
    fleet: Fleet
    touching: bool
    shots: Shots
    again_on_hit: bool
    pooled: bool
    name_hits: bool
    sinking: SinkingRule
    shapes: Annotated[Items[Shape], Field(max_length=FLEET_SIZES[-1])] | None
    islands: Annotated[Items[Square], Field(max_length=_MOST_SQUARES)]


PresetOrAxes = Annotated[
    Annotated[str, Field(json_schema_extra={"enum": [*PRESETS]}), Tag("<word>")]
    | Annotated[
        Axes,
        BeforeValidator(partial(_to_the_first_unknown, Axes.__optional_keys__)),
        Tag("<other>"),
    ],
    Discriminator(_kind),
]


class Body(BaseModel):
    model_config = _STRICT

    @model_validator(mode="before")
    @classmethod
    def _with_one_unknown_field_at_most(cls, value: object) -> object:
        return _to_the_first_unknown(cls.__pydantic_fields__, value)


class WithRules(Body):
    rules: PresetOrAxes = "lake"

    def read_rules(self) -> Rules:
        if not isinstance(self.rules, str):
            return Rules.from_axes(**self.rules)
        if self.rules not in PRESETS:
            raise Malformed("unknown_preset", presets=", ".join(PRESETS))
        return PRESETS[self.rules]


class NewGame(WithRules):
    opponent: Literal["gentle", "easy", "medium", "hard", "master", "friend", "none"] = "easy"
    first: First | None = Field(None, description="By default you, or a coin between friends.")
    turn_seconds: Annotated[Integer, _described(TURN_SECONDS)] | None = Field(
        None, description="Between friends: the time for each volley. By default there is no clock."
    )


class Boats(Body):
    boats: Items[Boat] = Field(max_length=FLEET_SIZES[-1], description="In fleet order.")


class Volley(Body):
    squares: Items[Square] = Field(
        max_length=_MOST_SQUARES, description="As many different squares as `shots_allowed`."
    )
    version: Integer | None = Field(None, description="Fire only if the game is at this version.")


class PastShot(Body):
    square: Square
    hit: bool | None = None
    boat: Count | None = None

    def read(self, grid: Grid) -> Shot:
        return Shot(grid.parse(self.square), self.hit, self.boat)


class PastSinking(Body):
    boat: Count | None = None
    squares: Boat | None = None

    def read(self, grid: Grid) -> Sinking:
        wreck = None if self.squares is None else mask_of(map(grid.parse, self.squares))
        return Sinking(self.boat, wreck)


class PastVolley(Body):
    """A Report, as a View gives it. The volley may be of any size."""

    shots: Items[PastShot] = Field(min_length=1)
    hits: Count
    damage: Items[Count] | None = None
    sunk: Items[PastSinking] = Field([], max_length=FLEET_SIZES[-1])

    def read(self, rules: Rules) -> Report:
        """The solver judges whether it could be true. A chart needs only this much of it."""
        if self.damage is not None and len(self.damage) != len(rules.fleet):
            raise Contradiction("damage_for_each_boat")
        return Report(
            shots=tuple(shot.read(rules.grid) for shot in self.shots),
            hits=self.hits,
            damage=None if self.damage is None else tuple(self.damage),
            sunk=tuple(sinking.read(rules.grid) for sinking in self.sunk),
        )


class Position(WithRules):
    volleys: Items[PastVolley] = []

    @field_validator("volleys", mode="before")
    @classmethod
    def _no_longer_than_any_game(cls, volleys: object) -> object:
        if isinstance(volleys, list):
            if _entries(volleys, "shots") > _MOST_SQUARES:
                raise Contradiction("more_shots_than_squares")
            if _entries(volleys, "sunk") > FLEET_SIZES[-1]:
                raise Contradiction("impossible_reports")
        return volleys

    def read_chart(self) -> Chart:
        rules = self.read_rules()
        if sum(len(volley.shots) for volley in self.volleys) > rules.grid.size:
            raise Contradiction("more_shots_than_squares")
        return Chart.of(rules, [volley.read(rules) for volley in self.volleys])


class Question(Position):
    level: Level = Field(Level.MASTER, strict=False)
    shots: Integer | None = Field(
        None, description='The size of the volley wanted. Needed where the rules say "afloat".'
    )
