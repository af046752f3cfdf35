"""What the API sends. Every field is copied by name, so nothing goes out by accident."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from app.engine import Ending, Grid
from app.engine import Rules as EngineRules
from app.engine import report as engine
from app.engine.rules import ShotsRule, SinkingRule
from app.engine.view import Phase, Side
from app.service.games import SeatView

Chance = Annotated[float, Field(ge=0, le=1)]


class Error(TypedDict):
    """A refusal. Nothing has changed."""

    detail: Annotated[str, Field(description="A sentence for a person.")]
    code: Annotated[str, Field(description="A stable word for a program.")]


class Rules(TypedDict):
    width: int
    height: int
    fleet: list[int]
    touching: bool
    shots: ShotsRule
    again_on_hit: bool
    pooled: bool
    name_hits: bool
    sinking: SinkingRule
    shapes: Annotated[list[str] | None, Field(description="Null when all boats are straight.")]
    islands: list[str]


class Shot(TypedDict):
    square: str
    hit: Annotated[bool | None, Field(description="Null when pooled.")]
    boat: Annotated[int | None, Field(description="The fleet index of a named, unpooled hit.")]


class Sinking(TypedDict):
    boat: Annotated[int | None, Field(description="The fleet index; null when only announced.")]
    squares: Annotated[list[str] | None, Field(description="Top left first; null unless revealed.")]


class Report(TypedDict):
    """A volley and the defender's answer. Whatever the rules keep back is null."""

    shots: Annotated[list[Shot], Field(description="In firing order.")]
    hits: int
    damage: Annotated[list[int] | None, Field(description="This volley's hits on each boat.")]
    sunk: Annotated[list[Sinking], Field(description="In fleet order; empty when silent.")]


class Stats(TypedDict):
    shots: int
    hits: int
    accuracy: Chance


class View(TypedDict):
    """What one seat may know."""

    id: str
    version: int
    rules: Rules
    phase: Phase
    turn: Annotated[Side | None, Field(description="Null outside the battle.")]
    shots_allowed: Annotated[int, Field(description="The size of your next volley.")]
    winner: Side | None
    ended_by: Annotated[Ending | None, Field(description="Null until the game is over.")]
    deadline: Annotated[float | None, Field(description="When the running turn ends (Unix time).")]
    your_boats: list[list[str]]
    their_boats: Annotated[list[list[str]] | None, Field(description="Once the game is over.")]
    your_volleys: list[Report]
    their_volleys: list[Report]
    stats: Stats
    seal: Annotated[str | None, Field(description="SHA-256 of `seal_text`; null in set-up.")]
    seal_text: Annotated[str | None, Field(description="Once over: a salt, then their boats.")]


class NewPlayer(TypedDict):
    """The token is never shown again."""

    token: str


class NewSeat(View):
    """A View, with the token for its seat. The token is never shown again."""

    token: str


class HostSeat(NewSeat):
    """The first seat of a game between friends, with the invitation to the second."""

    invite: str


class Odds(TypedDict):
    exact: bool
    layouts: Annotated[int | None, Field(description="How many layouts fit, when exact.")]
    odds: Annotated[dict[str, Chance], Field(description="Each square's chance of holding a boat.")]


class Advice(TypedDict):
    squares: list[str]


def rules_json(rules: EngineRules) -> Rules:
    return {
        "width": rules.width,
        "height": rules.height,
        "fleet": list(rules.fleet),
        "touching": rules.touching,
        "shots": rules.shots,
        "again_on_hit": rules.again_on_hit,
        "pooled": rules.pooled,
        "name_hits": rules.name_hits,
        "sinking": rules.sinking,
        "shapes": list(rules.shapes) if rules.shapes else None,
        "islands": list(rules.islands),
    }


def report_json(grid: Grid, report: engine.Report) -> Report:
    return {
        "shots": [
            {"square": grid.names[square], "hit": hit, "boat": boat}
            for square, hit, boat in report.shots
        ],
        "hits": report.hits,
        "damage": None if report.damage is None else list(report.damage),
        "sunk": [
            {"boat": boat, "squares": None if wreck is None else grid.names_of(wreck)}
            for boat, wreck in report.sunk
        ],
    }


def view_json(game: SeatView) -> View:
    view = game.view
    grid, chart = view.rules.grid, view.your_chart
    return {
        "id": game.id,
        "version": game.version,
        "rules": rules_json(view.rules),
        "phase": view.phase,
        "turn": view.turn,
        "shots_allowed": view.shots_allowed,
        "winner": view.winner,
        "ended_by": view.ended_by,
        "deadline": game.deadline,
        "your_boats": view.your_layout.names(grid),
        "their_boats": view.their_layout.names(grid) if view.their_layout else None,
        "your_volleys": [report_json(grid, report) for report in chart.reports],
        "their_volleys": [report_json(grid, report) for report in view.their_chart.reports],
        "stats": {
            "shots": chart.shot_count,
            "hits": chart.hit_count,
            "accuracy": round(chart.accuracy, 4),
        },
        "seal": game.seal,
        "seal_text": game.seal_text,
    }
