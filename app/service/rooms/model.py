"""What is stored: a document for the room, and one for each member. A tap writes neither."""

import secrets
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, ClassVar, Literal, Self

from pydantic import PlainSerializer, PlainValidator

from app.engine import Ending, NotAllowed, Rules, Square
from app.engine.nicknames import read_nickname
from app.service.contests.model import Result, SharedFleet, Value
from app.service.core import DAY, Document, NotFound, Player, Transaction
from app.service.core.documents import Documents, id_in
from app.service.core.keys import tidy_code
from app.service.games.match import Match
from app.service.games.views import Calling, Stop
from app.storage import Entry

MOST_MEMBERS = 200
MOST_ROUNDS = 50
KEEP_DAYS = 30
RECENT_SECONDS = 15 * 60  # a phone that sleeps between rounds is still dealt in

_StoredRules = Annotated[
    Rules,
    PlainValidator(lambda rules: rules if isinstance(rules, Rules) else Rules.from_axes(**rules)),
    PlainSerializer(Rules.axes),
]


class Format(StrEnum):
    RACE = "race"
    DUELS = "duels"


class Setup(Value):
    """What the host chooses."""

    format: Format
    rules: _StoredRules
    turn_seconds: int = 30  # in duels
    typed_names: bool = False
    call_shots: Calling | None = None


class Round(Value):
    number: int  # from 1
    setup: Setup  # as it was at the start
    state: Literal["running", "closing", "over"] = "running"
    fleet: SharedFleet | None = None  # in a race
    symmetries: tuple[int, ...] = ()  # dealt in this order, by the members' numbers


class Room(Document):
    """A room's host, settings, names and latest round. Its id is its code.

    It holds a race's fleet, so pages are given a `RoomView`. It is deleted by its host, or after 30
    days without use.
    """

    kind: ClassVar[str] = "room"
    host: str  # a player's id
    setup: Setup
    used: float
    opened_by: str = ""  # stands for the press of a button that made it
    locked: bool = False
    names: tuple[str, ...] = ()  # of the members who are inside
    outside: tuple[str, ...] = ()  # the others' names, which are kept free for them
    arrivals: int = 0
    round: Round | None = None  # the latest
    check_at: float | None = None  # when to see whether the round is over
    quiet_checks: int = 0  # in a row, that found only leavers still racing

    @property
    def rounds(self) -> int:
        return self.round.number if self.round else 0

    @property
    def rounds_over(self) -> int:
        return self.rounds - bool(self.round and self.round.state != "over")

    @property
    def full(self) -> bool:
        return len(self.names) >= MOST_MEMBERS

    @property
    def shut(self) -> bool:
        """Whether newcomers need the host's yes. In a race, one could be a racer's scout."""
        return self.locked or bool(self.running and self.running.fleet)

    @property
    def running(self) -> Round | None:
        return self.round if self.round and self.round.state == "running" else None

    @property
    def expires(self) -> float:
        return self.used + KEEP_DAYS * DAY

    def entries(self) -> Mapping[str, Entry]:
        racing = self.round.fleet if self.round and self.round.state != "over" else None
        secrecy = racing.open_until(self.expires) if racing else {}
        return {rooms_of_index(self.host): Entry(self.used), **secrecy}

    def due(self) -> float:
        return min(self.check_at or self.expires, self.expires)


class Finish(Result):
    """A result as a room counts it."""

    resigned: bool = False
    stopped: Stop | None = None

    @classmethod
    def of(cls, match: Match, seat: int = 0) -> Self:
        """A duel that both have fired in goes to the player whose opponent is taken out of it."""
        score, outcome = super().of(match, seat), match.game.outcome
        if not outcome:
            return score
        stayed = match.stopped == "withdrawn" and outcome.winner == seat
        return score.model_copy(
            update={
                "won": score.won or (stayed and match.both_have_fired),
                "resigned": score.lost and outcome.ending is Ending.RESIGNED,
                "stopped": match.stopped,
            }
        )


class MemberGame(Value):
    """A member's part in one round."""

    id: str
    seat: int = 0
    symmetry: int = 0  # in a race
    opponent: str | None = None  # in a duel: a member's id, or `HOP`
    result: Finish | None = None  # kept here once it is over, since a player may erase the game
    first_shots: tuple[Square, ...] = ()  # in a race, turned back to the round's own fleet
    place: int | None = None  # in a race, once the round is over
    instead_of: tuple[tuple[str, int], ...] = ()  # the ids and seats of duels that were stopped


class Member(Document):
    """Someone in a room or at its door, with their game and result in each round.

    Its id is the room's code, a dot and its number. It is deleted with the room.
    """

    kind: ClassVar[str] = "member"
    player: str | None  # None once merged into a player who was a member already
    name: str
    active: float  # when they last joined or played; 0 after a game that they walked out of
    nickname: str = ""  # the animal's name that a typed one replaced
    named_by_host: bool = False
    removed: bool = False  # so only the host can let them in
    turned_away: bool = False  # at the door, rather than taken out of the room
    waiting: bool = False  # at the door
    claim: int | None = None  # the number of the member whose place they wait for
    former_place: int | None = None  # the number that they had, until another browser took it
    sits_out: int = 0  # the round of a race whose fleet they had met before
    games: dict[int, MemberGame] = {}  # noqa: RUF012  # by round

    @property
    def code(self) -> str:
        return self.id.partition(".")[0]

    @property
    def number(self) -> int:
        return int(self.id.partition(".")[2])

    @property
    def inside(self) -> bool:
        return not (self.removed or self.waiting)

    @property
    def is_newcomer(self) -> bool:
        """Whether they wait only because the door is shut."""
        return self.waiting and not (self.removed or self.claim)

    @property
    def is_visitor(self) -> bool:
        """Whether they are outside, with neither results nor a removal to their name."""
        return not self.inside and (not self.removed or bool(self.former_place))

    @property
    def may_claim(self) -> bool:
        return not (self.inside and self.games)

    @property
    def has_typed(self) -> bool:
        return not read_nickname(self.name)

    @property
    def may_type(self) -> bool:
        return not (self.named_by_host or self.removed)

    @property
    def seats(self) -> list[tuple[str, int]]:
        """The id of each game that they were dealt, and their seat in it."""
        return [seat for g in self.games.values() for seat in (*g.instead_of, (g.id, g.seat))]

    @property
    def unfinished(self) -> MemberGame | None:
        latest = self.games[max(self.games)] if self.games else None
        return latest if latest and not latest.result else None

    @property
    def duels_won(self) -> int:
        return sum(bool(g.opponent and g.result and g.result.won) for g in self.games.values())

    def entries(self) -> Mapping[str, Entry]:
        indexes = (
            members_index(self.code),
            self.player and rooms_of_index(self.player),
            self.inside and self.unfinished and playing_index(self.code),
            self.waiting and door_index(self.code),
        )
        return {index: Entry(self.number) for index in indexes if isinstance(index, str)}


def members_index(code: str) -> str:
    return f"members/{code}"


def door_index(code: str) -> str:
    return f"door/{code}"


def playing_index(code: str) -> str:
    return f"playing/{code}"


def rooms_of_index(player_id: str) -> str:
    """The rooms that they host, and their memberships."""
    return f"rooms-of/{player_id}"


async def read_room(source: Documents | Transaction, code: str) -> Room:
    if room := await source.get(Room, code):
        return room
    raise NotFound("unknown_room")


def require_host(room: Room, player: Player) -> None:
    if room.host != player.id:
        raise NotAllowed("host_only")


async def members_of(source: Documents | Transaction, code: str) -> list[Member]:
    """In the order of their arrival. A join writes the room, so read that first."""
    return (await source.listed(Member, members_index(code)))[::-1]


async def ids_of(documents: Documents, player_id: str, model: type[Document]) -> list[str]:
    hits = await documents.scan(rooms_of_index(player_id), descending=True)
    return [id_in(hit.key) for hit in hits if hit.key.startswith(model.key(""))]


async def membership(documents: Documents, code: str, player_id: str) -> str | None:
    ids = await ids_of(documents, player_id, Member)
    return next((id for id in ids if id.startswith(f"{code}.")), None)


# No two look alike, and without vowels they spell nothing.
CODE_ALPHABET = "CDFHJKMNPRTVWX34679"
CODE_LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def read_code(typed: str) -> str | None:
    """The code, typed in any case, with spaces or dashes, or as a link. None if it is no code."""
    code = tidy_code(typed, after="r")
    return code if len(code) == CODE_LENGTH and set(code) <= set(CODE_ALPHABET) else None
