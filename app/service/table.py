"""What the service hands out. None of it leads to the other player's boats."""

from typing import Final, Literal, NamedTuple, TypeAlias

from app.engine.grid import Square
from app.engine.rules import Rules
from app.engine.view import Phase, View
from app.hop import Level

First: TypeAlias = Literal["you", "opponent", "coin"]
Guess: TypeAlias = int  # a boat's index in the fleet, or WATER
WATER: Final = -1


class Hint(NamedTuple):
    squares: tuple[Square, ...]
    reason: str


class Notebook(NamedTuple):
    """A player's private aids. Changing them leaves the game's version alone."""

    guesses: tuple[tuple[Square, Guess], ...] = ()
    assistant: bool = False
    hints_taken: int = 0
    hint: Hint | None = None  # for the coming volley only


class Table(NamedTuple):
    """One seat's `View`, with what the service knows around it."""

    id: str
    version: int
    view: View
    level: Level | None  # Hop's; None against a friend
    seat: int  # 0 for whoever made the game
    your_name: str  # names may be empty
    their_name: str
    invite: str | None  # while the other seat is free
    one_device: bool
    hand_over: bool  # on one device: it is the other player's go, so show nobody's boats
    assistant_allowed: bool
    notebook: Notebook
    seal: str | None
    seal_text: str | None
    score: tuple[int, int]  # your wins and theirs over the rematches, this game included
    rematch_id: str | None

    @property
    def by_link(self) -> bool:
        """Whether the opponent is a friend at another screen."""
        return not self.level and not self.one_device


class Invitation(NamedTuple):
    """What anyone who holds the link may see."""

    game_id: str
    rules: Rules
    host_name: str
    host_fires_first: bool
    assistant_allowed: bool
    full: bool
    seated: bool  # the one who asks already plays in this game


class Listing(NamedTuple):
    """A line in a player's list of games, as it stood when the game last changed phase."""

    game_id: str
    at: float  # seconds since the epoch
    rules: Rules
    level: Level | None
    their_name: str
    one_device: bool
    phase: Phase
    won: bool
    resigned: bool
    shots: int
    hits: int
    volleys: int
    hints: int


class Pulse(NamedTuple):
    """What a watching seat is told: enough to know that it should look again."""

    version: int
    friend_connected: bool
