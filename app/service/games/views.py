"""What the service hands out. None of it leads to the other player's boats."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Final, Literal, NamedTuple, TypeAlias, TypedDict

from app.coach.review import FEWEST_FOR_SKILL
from app.engine import Chart, Ending, Message, Rules, Square, View
from app.engine.view import Phase
from app.hop import Level
from app.service.games.modes import Kind, Mode, Origin, mode_of

First: TypeAlias = Literal["you", "opponent", "coin"]
Calling: TypeAlias = Literal["letters", "axes"]  # how squares are named: `B2`, or `(2, 9)`
# Why a game was closed unfinished: it was not played, or its loser was taken out of it.
Stop: TypeAlias = Literal["unplayed", "withdrawn"]
Guess: TypeAlias = int  # a boat's index in the fleet, or WATER
WATER: Final = -1
TURN_SECONDS = range(2, 14 * 24 * 3600 + 1)
ABANDON_SECONDS = 7 * 24 * 3600


def is_long_clock(turn_seconds: int | None) -> bool:
    """Whether players are expected to close the page between turns."""
    return (turn_seconds or 0) >= 3600


def warning_from(turn_seconds: int) -> int:
    """With how many seconds left a clock is running low."""
    return max(turn_seconds // 6, min(turn_seconds // 2, 10))


class Options(TypedDict, total=False):
    """What may be chosen for a game besides its rules."""

    assistant_allowed: bool
    turn_seconds: int | None  # the clock for each volley
    origin: Origin | None
    fleet_id: str | None  # of the hidden fleet, if others attack it too
    call_shots: Calling | None  # the player names each square instead of tapping it
    most_volleys: int | None  # of a solo game, which is lost once they are used up


class Face(StrEnum):
    CHEER = "cheer"
    WOW = "wow"
    CLOSE = "close"
    OOPS = "oops"
    THANKS = "thanks"


class Reaction(NamedTuple):
    face: Face
    at: float


class Hint(NamedTuple):
    squares: tuple[Square, ...]
    reason: Message


class Notebook(NamedTuple):
    """A player's private aids. Changing them leaves the game's version alone."""

    guesses: tuple[tuple[Square, Guess], ...] = ()  # oldest first; a square may have two
    assistant: bool = False
    assisted: bool = False  # the assistant was on at some time
    hints_taken: int = 0
    hinted: tuple[int, ...] = ()  # the volleys that followed one, from 0, and the one `hint` is for
    hint: Hint | None = None  # for the coming volley only

    def after_volley(self, index: int, squares: Sequence[Square]) -> "Notebook":
        """The notebook with its hint used up. A volley follows it if most of its squares do."""
        followed = self.hint and 2 * len(set(squares) & set(self.hint.squares)) > len(squares)
        hinted = tuple(volley for volley in self.hinted if volley != index or followed)
        return self._replace(hint=None, hinted=hinted)

    def judged_volleys(self, chart: Chart) -> int:
        """How many of the player's volleys count for Skill: those that followed no hint."""
        return sum(index not in self.hinted for index in range(len(chart.reports)))

    def earns_skill(self, chart: Chart) -> bool:
        """Whether pages show a Skill. A stored one proves nothing: short games once got one too."""
        return self.judged_volleys(chart) >= FEWEST_FOR_SKILL


class SeatView(NamedTuple):
    """One seat's `View`, with what the service knows around it."""

    id: str
    version: int
    view: View
    kind: Kind
    mode: Mode
    origin_id: str  # what the feature that made the game knows it by, or empty
    level: Level | None  # Hop's
    seat: int  # 0 for whoever made the game
    your_name: str  # names may be empty
    their_name: str
    invite: str | None  # while the other seat is free
    can_invite_again: bool
    hand_over: bool  # on one device: it is the other player's go, so show nothing private
    assistant_allowed: bool
    notebook: Notebook
    seal: str | None
    seal_text: str | None
    score: tuple[int, int]  # your wins and theirs over the rematches, this game included
    rematch_id: str | None
    rematch_of: str | None
    offered_by_you: bool  # as a rematch or from your list of friends, and not yet accepted
    offered_to_you: bool  # the same, the other way round
    friend_gone: bool  # they have erased their record
    their_reaction: Reaction | None  # the latest
    share_code: str | None  # while anyone may watch
    created: float
    moved: float  # when someone last joined, started, fired or ended it
    turn_seconds: int | None
    deadline: float | None  # when the running turn ends, in seconds since the epoch
    battle_unseen: bool  # it began while you were away, and your clock waits for you
    friend_is_absent: bool  # the same of the other player, so the game can still be called off
    call_shots: Calling | None
    most_volleys: int | None
    unseen: bool  # it ended while you were away
    skill: int | None
    stopped: Stop | None
    alphabets: tuple[str, str]  # yours and theirs, each empty until it is noted

    @property
    def fleet_is_secret(self) -> bool:
        """Whether the game is over, yet its fleet stays hidden because others attack it."""
        return self.view.phase == "over" and self.view.their_layout is None

    @property
    def volleys_left(self) -> int | None:
        return self.most_volleys and self.most_volleys - len(self.view.your_chart.reports)

    @property
    def earns_skill(self) -> bool:
        return self.notebook.earns_skill(self.view.your_chart)

    @property
    def clock_waits(self) -> bool:
        """Whether it is the turn of a player who has yet to see the battle."""
        return bool(self.turn_seconds and self.view.turn and self.deadline is None)

    @property
    def can_abandon_at(self) -> float | None:
        """From when you may close a game whose friend does not move."""
        waiting = self.mode.abandon and self.view.turn == "opponent"
        return self.moved + ABANDON_SECONDS if waiting and not self.turn_seconds else None


class Invitation(NamedTuple):
    """What anyone who holds the link may see."""

    game_id: str
    rules: Rules
    host_name: str
    host_fires_first: bool
    assistant_allowed: bool
    turn_seconds: int | None
    full: bool
    seated: bool  # the one who asks already plays in this game


class Listing(NamedTuple):
    """A line in a player's list of games. Its counts are final only once the game is over.

    A new field needs a default, for the lines that are already stored.
    """

    game_id: str
    at: float  # when it began or ended, or the turn passed between friends
    rules: Rules
    kind: Kind
    phase: Phase
    level: Level | None = None
    their_name: str = ""
    origin: Origin | None = None
    awaited: bool | None = False  # a friend is waiting for you; None where format 1 did not say
    won: bool = False
    ended_by: Ending | None = None
    unseen: bool = False
    shots: int = 0
    hits: int = 0
    volleys: int = 0
    hints: int = 0
    assisted: bool = False
    skill: int | None = None
    judged: int | None = None  # None in a line that was stored without it

    @property
    def judged_volleys(self) -> int:
        return self.volleys - self.hints if self.judged is None else self.judged

    @property
    def mode(self) -> Mode:
        return mode_of(self.kind, self.origin)

    @property
    def origin_id(self) -> str:
        return self.origin.id if self.origin else ""

    @property
    def counts(self) -> bool:
        """Whether it belongs in the player's record."""
        return self.ended_by not in (None, Ending.ABANDONED)

    @property
    def is_won_or_lost(self) -> bool:
        """Whether it is in the player's totals. On one device both players are this browser."""
        return self.counts and self.kind in (Kind.HOP, Kind.LINK)

    @property
    def is_charted(self) -> bool:
        """Whether it belongs on the chart of the player's Skill."""
        is_own = self.counts and self.kind is not Kind.ONE_DEVICE
        return is_own and self.judged_volleys >= FEWEST_FOR_SKILL


class GameUpdate(NamedTuple):
    """What a watching seat is told: enough to know that it should look again."""

    version: int
    friend_connected: bool
    unversioned_state: tuple[object, ...] = ()  # changes that leave the version alone
