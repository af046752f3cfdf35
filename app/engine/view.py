"""What one seat may know, as plain values that lead to no `Game`."""

from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias

from app.engine.chart import Chart
from app.engine.layout import Layout
from app.engine.rules import Rules

Phase: TypeAlias = Literal["setup", "battle", "over"]
Side: TypeAlias = Literal["you", "opponent"]


class Ending(StrEnum):
    SUNK = "sunk"
    RESIGNED = "resigned"
    TIMEOUT = "timeout"
    ABANDONED = "abandoned"  # closed by the one who was kept waiting
    OUT_OF_SHOTS = "out_of_shots"  # in a solo game that allows only so many volleys


class View(NamedTuple):
    rules: Rules
    phase: Phase
    first: Side
    turn: Side | None
    winner: Side | None
    ended_by: Ending | None
    you_are_ready: bool
    they_are_ready: bool
    shots_allowed: int  # the size of your next volley; 0 once the game is over
    your_layout: Layout  # empty in a solo game
    their_layout: Layout | None  # given once the game is over
    your_chart: Chart  # your volleys, at their lake
    their_chart: Chart  # their volleys, at yours
    shooters: tuple[bool, ...]  # for each volley of the game in order: was it yours?
