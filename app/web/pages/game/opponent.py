"""The other player: what a page shows of them, the faces that they send, and their live moves."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from fastapi import Request, Response

from app.engine import NotAllowed
from app.i18n import N_, _, say
from app.service.core import Player
from app.service.games import Kind, SeatView
from app.service.games.views import Face, Reaction
from app.web.address import public_base
from app.web.pages.core.forms import Posted
from app.web.pages.core.live import News, live_stream
from app.web.pages.core.rendering import fragment, go_to, macro_in
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import CurrentGame, CurrentPlayer, cookie, is_htmx, set_cookie
from app.web.pages.game.alphabets import FriendsLetters, friends_letters
from app.web.pages.game.scene import Scene, changes
from app.web.pages.parts.clock import seconds_left
from app.web.pages.parts.players import their_name
from app.web.security.costs import STREAM, costs
from app.web.state import now_of, service_of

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


class OpponentPanel(NamedTuple):
    request: Request
    game: SeatView

    @property
    def muted(self) -> bool:
        return bool(cookie(self.request, MUTE_COOKIE))

    @property
    def link(self) -> str:
        """The game's address, which opens for either player."""
        return f"{public_base(self.request)}/games/{self.game.id}"

    @property
    def phrases(self) -> dict[Face, str]:
        return {face: _(phrase) for face, phrase in PHRASES.items()}

    @property
    def reaction(self) -> Reaction | None:
        latest = None if self.muted else self.game.their_reaction
        return latest if latest and now_of(self.request) - latest.at < _REACTION_SECONDS else None

    @property
    def letters(self) -> FriendsLetters | None:
        return friends_letters(self.game)

    @property
    def can_remind(self) -> bool:
        return self.game.mode.reminders and not self.game.invite

    @property
    def since_last_move(self) -> float:
        return now_of(self.request) - self.game.moved

    @property
    def kept_waiting(self) -> bool:
        return self.game.view.turn == "opponent" and self.since_last_move >= _LONG_WAIT_SECONDS

    @property
    def can_close(self) -> bool:
        return (when := self.game.can_abandon_at) is not None and when <= now_of(self.request)

    @property
    def stamp(self) -> str:
        """A summary of what changes the page and leaves the version alone."""
        game, waits = self.game, (self.kept_waiting, self.can_close, self.game.friend_is_absent)
        facts = game.share_code, game.friend_gone, game.clock_waits, game.battle_unseen, *waits
        return "".join("1" if fact else "0" for fact in facts) + game.alphabets[1]


router = PageRouter()


@router.post("/games/{id}/react")
async def react(
    request: Request, game: CurrentGame, player: CurrentPlayer, face: Posted[Face]
) -> Response:
    try:
        await service_of(request).reactions.send(game.id, player, face)
    except NotAllowed as refusal:
        if not is_htmx(request):
            raise
        return fragment(reaction_markup(None, "", say(refusal.message), now_of(request)))
    if is_htmx(request):
        return fragment(reaction_markup(face, _("You"), _(PHRASES[face]), now_of(request)))
    return go_to(request, f"/games/{game.id}")


@router.post("/games/{id}/mute")
async def mute(request: Request, game: CurrentGame, muted: Posted[bool] = False) -> Response:
    """Mute reactions in all of this browser's games. The friend is not told."""
    response = go_to(request, f"/games/{game.id}")
    set_cookie(request, response, MUTE_COOKIE, "on" if muted else "")
    return response


def reaction_markup(face: Face | None, sender: str, words: str, at: float) -> str:
    return macro_in("opponent/reactions.html", "arrival")(face, sender, words, at)


@router.get("/games/{id}/stream")
@costs(STREAM)
async def stream(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    return live_stream(news_of_game(request, game.id, player))


async def news_of_game(
    request: Request, game_id: str, player: Player
) -> AsyncGenerator[News, None]:
    service, told, reaction_told = service_of(request), None, None
    in_sight = "hidden" not in request.query_params  # live.js says so
    async with aclosing(service.play.watch(game_id, player, in_sight)) as updates:
        async for update in updates:
            game = await service.play.look(game_id, player)
            opponent = OpponentPanel(request, game)
            friend = "here" if update.friend_connected else "away"
            news = News(version=game.version, stamp=opponent.stamp, flags={"friend": friend})
            if (left := seconds_left(game, now_of(request))) is not None:
                news["notes"] = {"left": left}
            if told and _only_the_friend_fired(told, game):
                before = Scene(game._replace(view=told.view))
                news |= {"since": told.version, "changes": changes(before, Scene(game))}
            if in_sight and game.mode.reminders and await service.alerts.reach(player.id):
                news["notes"] = news.get("notes", {}) | await _spare_an_alert(request, game, player)
            told = game
            yield news
            if (reaction := opponent.reaction) and reaction != reaction_told:
                face, at = reaction_told = reaction
                words = opponent.phrases[face]
                yield News(changes=reaction_markup(face, their_name(game), words, at))


async def _spare_an_alert(request: Request, game: SeatView, player: Player) -> dict[str, object]:
    """Notes that ask the page to confirm this news, since its connection may be dead.

    A reader that cannot confirm is taken to have seen it.
    """
    if "confirms" in request.query_params:
        return {"confirm": f"/games/{game.id}/alerts/seen?version={game.version}"}
    await service_of(request).alerts.note_seen(player, game.id, game.version)
    return {}


def _only_the_friend_fired(before: SeatView, after: SeatView) -> bool:
    fresh = after.view.shooters[len(before.view.shooters) :]
    in_battle = before.view.phase == after.view.phase == "battle"
    return after.kind is Kind.LINK and in_battle and bool(fresh) and not any(fresh)
