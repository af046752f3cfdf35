"""The modes of play, and what each permits.

A game stores its `Kind` and its `Origin`, which together name its mode. Other code asks the mode
what is permitted, and never works that out from the origin.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Kind(StrEnum):
    """Who the opponent is."""

    HOP = "hop"
    LINK = "link"  # a person at another screen
    ONE_DEVICE = "one_device"
    SOLO = "solo"  # a hidden fleet that never fires back


class Origin(NamedTuple):
    """The feature that made a game, and its id there, such as a room's code."""

    feature: str
    id: str


class Reveal(Enum):
    """When a player is shown the fleet that they fired at."""

    AT_THE_END = auto()
    SUNK_OR_CLOSED = auto()  # on sinking it, or else once nobody's attack on it can count
    CLOSED = auto()  # only once nobody's attack on it can count


class Mode(NamedTuple):
    kind: Kind
    feature: str = ""  # it is stored, so keep it. Empty for a game that a player makes directly
    hints: bool = False
    rematch: bool = False
    new_invitation: bool = False  # the host may replace the link
    reminders: bool = False  # alerts and Tell Ben reach the other player outside the game
    call_off: bool = False  # before the battle
    abandon: bool = False  # after a week without a move
    walkovers: bool = True  # a win on time before both have fired, or by one who never took part
    sharing: bool = True  # though never while a fleet of the game is open to attack
    reveal: Reveal = Reveal.AT_THE_END

    def origin(self, id: str) -> Origin:
        return Origin(self.feature, id)


MODES = (
    HOP := Mode(Kind.HOP, hints=True, call_off=True),
    SOLO := Mode(Kind.SOLO, hints=True),
    FRIEND := Mode(
        Kind.LINK, rematch=True, new_invitation=True, reminders=True, call_off=True, abandon=True
    ),
    ONE_DEVICE := Mode(Kind.ONE_DEVICE, rematch=True, call_off=True),
    STRANGER := Mode(Kind.LINK, "stranger", call_off=True),
    DAILY := Mode(Kind.SOLO, "daily", reveal=Reveal.SUNK_OR_CLOSED),
    CHALLENGE := Mode(Kind.SOLO, "challenge", reveal=Reveal.SUNK_OR_CLOSED),
    RACE := Mode(Kind.SOLO, "room", reveal=Reveal.CLOSED),
    DUEL := Mode(Kind.LINK, "room", walkovers=False),
    HOP_DUEL := Mode(Kind.HOP, "room", walkovers=False),
    STAGE_HUNT := Mode(Kind.SOLO, "voyage", hints=True),
    STAGE_BATTLE := Mode(Kind.HOP, "voyage", hints=True),
)
_BY_KIND_AND_FEATURE = {(mode.kind, mode.feature): mode for mode in MODES}


def mode_of(kind: Kind, origin: Origin | None) -> Mode:
    """The row of the table. A game that has no row can be played, and is permitted nothing more."""
    key = kind, origin.feature if origin else ""
    return _BY_KIND_AND_FEATURE.get(key) or Mode(*key, sharing=False)
