"""What a game's page shows of the friend, besides their moves."""

import time
from typing import NamedTuple

from starlette.requests import Request

from app.i18n import N_, _
from app.service.views import Face, Kind, Reaction, SeatView
from app.web.address import public_base
from app.web.pages.visitor import cookie

PHRASES = {
    Face.WOW: N_("Nice shot!"),
    Face.CLOSE: N_("So close!"),
    Face.OOPS: N_("Oops!"),
    Face.CHEER: N_("Well played!"),
    Face.THANKS: N_("Thanks!"),
}
MUTE_COOKIE = "muted"
_REACTION_SECONDS = 8  # long enough to meet the reload of a page without JavaScript
_LONG_WAIT_SECONDS = 3600


class Company(NamedTuple):
    game: SeatView
    muted: bool
    link: str  # to the game, which opens for either player

    @classmethod
    def of(cls, request: Request, game: SeatView) -> "Company":
        muted = bool(cookie(request, MUTE_COOKIE))
        return cls(game, muted, f"{public_base(request)}/games/{game.id}")

    @property
    def phrases(self) -> dict[Face, str]:
        return {face: _(phrase) for face, phrase in PHRASES.items()}

    @property
    def reaction(self) -> Reaction | None:
        latest = None if self.muted else self.game.their_reaction
        return latest if latest and time.time() - latest.at < _REACTION_SECONDS else None

    @property
    def can_remind(self) -> bool:
        """Only a friend can be reached outside the game."""
        return self.game.kind is Kind.LINK and not self.game.origin and not self.game.invite

    @property
    def since_last_move(self) -> float:
        return time.time() - self.game.moved

    @property
    def kept_waiting(self) -> bool:
        return self.game.view.turn == "opponent" and self.since_last_move >= _LONG_WAIT_SECONDS

    @property
    def can_close(self) -> bool:
        return (when := self.game.can_abandon_at) is not None and when <= time.time()

    @property
    def stamp(self) -> str:
        """For what changes the page and leaves the version alone."""
        facts = self.game.share_code, self.game.friend_gone, self.kept_waiting, self.can_close
        return "".join("1" if fact else "0" for fact in facts)
