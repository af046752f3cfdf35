"""Playing a friend: making a game, taking its free seat, leaving it, and rematches."""

from contextlib import suppress
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from pydantic import BaseModel, Field
from starlette.responses import JSONResponse

from app.engine import Malformed, NotAllowed
from app.i18n import _
from app.service.core import NotFound, Player, keys
from app.service.friends.rematches import Rematch
from app.service.games import SeatView
from app.service.games.modes import FRIEND, ONE_DEVICE
from app.service.games.views import Options, is_long_clock
from app.web.pages.core.choice import CurrentChoice
from app.web.pages.core.drafts import draft_for, keep_draft
from app.web.pages.core.forms import (
    Asked,
    Posted,
    RulesCode,
    Typed,
    filled_in,
    name_errors,
    name_fields,
)
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter, Panel, mode_pages, page_slots
from app.web.pages.core.visitor import CurrentGame, CurrentPlayer, cookie, player_of
from app.web.pages.core.waiting import waiting_for
from app.web.pages.game.screens import go_to_holder
from app.web.pages.parts.clock import CLOCKS
from app.web.pages.parts.players import isolated
from app.web.security.costs import NEW_GAME, costs
from app.web.state import service_of

router = PageRouter()

_FRESH_FORM = {"where": "link", "first": "coin", "assistant": "on"}


class FriendForm(BaseModel):
    rules: RulesCode = ""
    where: Typed = ""
    first: Typed = ""
    assistant: Typed = ""
    turn_seconds: int = Field(0, ge=0)  # 0 for no clock
    do: Typed = Field("", exclude=True)
    friend: Typed = Field("", exclude=True)  # one from the player's list, who needs no link
    request_id: Typed = Field("", exclude=True)


class FriendFormWithNames(FriendForm):
    name: Typed = Field("", exclude=True)
    other_name: Typed = Field("", exclude=True)


@router.fills_page("doors")
async def _door(request: Request) -> Panel:
    return Panel("friends/door.html")


@router.get("/friend")
async def offer(
    request: Request, player: CurrentPlayer, choice: CurrentChoice, form: Asked[FriendForm]
) -> Response:
    """The address holds the choices that have been made, so Back and reloads lose nothing."""
    fields = {"name": await service_of(request).names.of(player)} | filled_in(form)
    fields = fields | draft_for(request, "/friend") if form.where else _FRESH_FORM | fields
    return page(
        request,
        "friends/offer.html",
        422 if name_errors(fields) else 200,
        slots=await page_slots(request, "clock_note"),
        friends=await service_of(request).friendships.of(player),
        rules=choice.rules,
        clocks=CLOCKS,
        **name_fields(fields),
    )


@router.post("/friend")
@costs(NEW_GAME)
async def create(
    request: Request,
    player: CurrentPlayer,
    remembered: CurrentChoice,
    form: Posted[FriendFormWithNames],
) -> Response:
    fields, games = {"where": "link"} | filled_in(form), service_of(request).games
    typed = {"name": form.name, "other_name": form.other_name}
    if form.do == "more":
        asking = {"for": "friend", "kept": urlencode(fields)}
        picker = go_to(request, "/rules", rules=form.rules, **asking)
        return keep_draft(request, picker, "/friend", **typed)
    if form.do == "salvo" or name_errors(typed):
        fields |= {"rules": "salvo"} if form.do == "salvo" else {}
        return keep_draft(request, go_to(request, "/friend", **fields), "/friend", **typed)
    rules, _, first = remembered._replace(first="coin").updated(form.rules, first=form.first)
    assistant = bool(form.assistant)
    if form.friend:
        options = Options(assistant_allowed=assistant, turn_seconds=form.turn_seconds or None)
        friendships = service_of(request).friendships
        offered = await friendships.invite(player, form.friend, rules, first, form.name, options)
        if form.name:
            await service_of(request).names.remember(player, form.name)
        return keep_draft(request, go_to(request, f"/games/{offered}"), "/friend")
    if form.where == "here":
        names = form.name, form.other_name
        game = await games.on_one_device(
            player, rules, first, names, assistant, request_id=form.request_id
        )
    else:
        game = await games.invite_friend(
            player,
            rules,
            first,
            form.name,
            assistant,
            turn_seconds=form.turn_seconds or None,
            request_id=form.request_id,
        )
        await service_of(request).names.remember(player, form.name)
    is_new = game.version == 1  # a form that is sent again may find the other player's set-up
    opened = go_to_holder(request, game) if is_new else go_to(request, f"/games/{game.id}")
    return keep_draft(request, opened, "/friend")


@router.post("/friend/mute")
async def mute_friend(
    request: Request, player: CurrentPlayer, friend: Posted[Typed], muted: Posted[bool] = False
) -> Response:
    """Muting also declines whatever that friend has offered."""
    service = service_of(request)
    for game_id in await service.friendships.mute(player, friend, muted):
        with suppress(NotAllowed, NotFound):
            await service.rematches.call_off(game_id, player)
    return go_to(request, "/friend")


@router.fills("decline", FRIEND)
async def _ways_to_decline(request: Request, game: SeatView) -> Panel | None:
    if not game.offered_to_you:
        return None
    friend = await service_of(request).friendships.in_game(game, await player_of(request))
    return Panel("friends/decline.html", {"friend": friend})


@router.get("/waiting")
async def waiting(request: Request) -> Response:
    """For waiting.js."""
    return JSONResponse((await waiting_for(request))._asdict())


@router.get("/join/{invite}")
async def invitation(request: Request, invite: str, player: CurrentPlayer) -> Response:
    """Only Join takes the seat, so a chat app's preview of the link never does."""
    typed = draft_for(request, "/join").get("name")
    name = await service_of(request).names.of(player) if typed is None else typed
    return await _invitation_page(request, invite, player, name)


@router.post("/join/{invite}")
async def join(
    request: Request,
    invite: str,
    player: CurrentPlayer,
    name: Posted[Typed] = "",
    asked: bool = False,
) -> Response:
    """Without a cookie nobody could open the seat. `asked` says that one has just been set."""
    if cookie(request, "player") == player.secret:
        with suppress(Malformed, NotAllowed, NotFound):  # the invitation's page says why
            game = await service_of(request).games.join(invite, player, name)
            await service_of(request).names.remember(player, name)
            return keep_draft(request, go_to(request, f"/games/{game.id}"), "/join")
        return keep_draft(request, go_to(request, f"/join/{quote(invite)}"), "/join", name=name)
    if not asked:
        once_more = go_to(request, f"/join/{quote(invite)}", asked="yes")
        once_more.status_code = 307  # the same form again
        return once_more
    no_cookies = _(
        "This game needs a cookie to keep your seat. Allow cookies, or open the link in "
        "another browser. The seat is still free."
    )
    return await _invitation_page(request, invite, player, name, cookies=no_cookies)


async def _invitation_page(
    request: Request, invite: str, player: Player, name: str, **errors: str
) -> Response:
    try:
        invited = await service_of(request).games.invitation(invite, player)
    except NotFound:
        if address := await _page_that_says_why(request, keys.game_id_in(invite), invite):
            return go_to(request, address)
        raise
    if invited.seated:
        return go_to(request, f"/games/{invited.game_id}")
    fields = name_fields({"name": name}, **errors)
    is_slow = is_long_clock(invited.turn_seconds)
    return page(
        request,
        "friends/full.html" if invited.full else "friends/invitation.html",
        422 if fields["errors"] else 200,
        slots=await page_slots(request, "clock_note") if is_slow else {},
        invite=invite,
        invited=invited,
        host=isolated(invited.host_name),
        **fields,
    )


@router.post("/games/{id}/invite-again")
async def invite_again(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    await service_of(request).rematches.invite_again(game.id, player)
    return go_to(request, f"/games/{game.id}")


@router.fills("result_next", FRIEND, ONE_DEVICE)
async def _rematch_panel(request: Request, game: SeatView) -> Panel:
    state = await service_of(request).rematches.state(game)
    title = _("A rematch is on offer!") if state is Rematch.THEY_OFFERED else ""
    return Panel("friends/rematch.html", {"rematch": state}, title=title)


@router.forwards
async def _what_became_of(request: Request, game_id: str) -> str | None:
    """The page that says so. For a rematch, it is the end screen of the game before."""
    rematches, player = service_of(request).rematches, await player_of(request)
    if before := await rematches.game_before(game_id, player):
        return f"/games/{before}"
    return await _page_that_says_why(request, game_id, player.id)


async def _page_that_says_why(request: Request, game_id: str, asker: str) -> str | None:
    fate = await service_of(request).rematches.fate(game_id, asker)
    return fate and ("/called-off" if fate == "called_off" else f"/called-off?{fate}=yes")


@router.get("/called-off")
async def called_off(request: Request, replaced: bool = False, declined: bool = False) -> Response:
    return page(request, "friends/called_off.html", 404, replaced=replaced, declined=declined)


# The forms below may come from a page that is out of date. The page that each leads to says what
# has happened since.


@router.post("/games/{id}/rematch")
@costs(NEW_GAME)
async def rematch(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    with suppress(NotAllowed):
        return go_to(request, f"/games/{await service_of(request).rematches.ask(game.id, player)}")
    return go_to(request, f"/games/{game.id}")


@router.post("/games/{id}/decline")
async def decline(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    await service_of(request).rematches.decline(game.id, player)
    return go_to(request, f"/games/{game.id}")


@router.post("/games/{id}/call-off")
async def call_off(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    if own_way := mode_pages(request, game.mode).call_off:
        return await own_way(request)
    with suppress(NotAllowed):
        await service_of(request).rematches.call_off(game.id, player)
        return go_to(request, "/new")
    return go_to(request, f"/games/{game.id}")


@router.post("/games/{id}/close")
async def close(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    with suppress(NotAllowed):
        await service_of(request).play.abandon(game.id, player)
    return go_to(request, f"/games/{game.id}")
