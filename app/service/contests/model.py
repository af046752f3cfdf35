"""What every contest is made of: a fleet, each player's attack on it, and the attack's result."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict

from app.engine import Ending, Layout, Rules
from app.engine.layout import read_layout_text
from app.service.core import DAY, Document
from app.service.core.players import COOKIE_DAYS
from app.service.games.match import Match
from app.service.games.modes import Origin
from app.storage import Entry


class Value(BaseModel):
    """An immutable part of a document."""

    model_config = ConfigDict(frozen=True)


class SharedFleet(Value):
    """A fleet that several people attack. Its id stays with it from contest to contest.

    It is written out in full, so that no later change to a preset or the shuffle can move it.
    """

    id: str
    axes: dict[str, Any]
    boats: str

    @classmethod
    def of(cls, id: str, rules: Rules, layout: Layout) -> Self:
        return cls(id=id, axes=rules.axes(), boats=layout.text(rules.grid))

    @property
    def rules(self) -> Rules:
        return Rules.from_axes(**self.axes)

    @property
    def layout(self) -> Layout:
        return read_layout_text(self.rules, self.boats)

    def open_until(self, closes: float) -> dict[str, Entry]:
        """The index entry by which a contest's document keeps this fleet secret until then."""
        return {contests_on(self.id): Entry(closes)}


class Result(Value):
    """How far a player has got. Others see it during a contest, so it names no square."""

    over: bool = False
    won: bool = False  # in a solo game: sank the fleet
    lost: bool = False  # a game that was cut short is neither
    shots: int = 0
    hits: int = 0
    volleys: int = 0
    ended: float = 0.0

    @classmethod
    def of(cls, match: Match, seat: int = 0) -> Self:
        chart, outcome = match.game.charts[seat], match.game.outcome
        decided = outcome is not None and outcome.ending is not Ending.ABANDONED
        return cls(
            over=outcome is not None,
            won=decided and match.game.winner == seat,
            lost=decided and match.game.winner != seat,
            shots=chart.shot_count,
            hits=chart.hit_count,
            volleys=len(chart.reports),
            ended=match.moved if outcome else 0.0,
        )

    def ended_before(self, closes: float) -> bool:
        """Whether it counts in a contest that closes then. Afterwards the fleet may be shown."""
        return self.over and self.ended < closes


class Attack(Value):
    """The one game in which a player may score on a fleet."""

    contest: Origin
    game_id: str
    result: Result | None = None  # kept once it is over, since a streak outlives its games


class Encounter(Document):
    """A player has hidden a fleet, attacked it or been shown it. Its id is `PLAYER.FLEET`.

    If they first met it by attacking, it has that contest, game and result. Erasing the record
    takes the attack and leaves the rest, or it would give a second try. It is deleted once its game
    has gone and the player has stayed away for 400 days.
    """

    kind: ClassVar[str] = "encounter"
    player: str
    fleet_id: str
    began: float
    checked: float
    attack: Attack | None = None  # only if that is how they first met the fleet
    replay_id: str = ""  # a later game at it, which is just for fun
    shown: bool = False

    @staticmethod
    def id_of(player_id: str, fleet_id: str) -> str:
        return f"{player_id}.{fleet_id}"

    def entries(self) -> Mapping[str, Entry]:
        line = Entry(self.began, self.model_dump_json(exclude_defaults=True).encode())
        in_contest = {attacks_in(self.attack.contest): line} if self.attack else {}
        return {encounters_of(self.player): line, **in_contest}

    def due(self) -> float:
        return self.checked + COOKIE_DAYS * DAY


def contests_on(fleet_id: str) -> str:
    return f"contests-on/{fleet_id}"


def attacks_in(contest: Origin) -> str:
    return f"attacks-in/{contest.feature}/{contest.id}"


def encounters_of(player_id: str) -> str:
    return f"encounters-of/{player_id}"
