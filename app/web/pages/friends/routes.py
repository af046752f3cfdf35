"""Making a game with a friend, by link or on one device, and setting it up."""

from contextlib import suppress
from typing import Annotated
from urllib.parse import urlencode

import fastapi
from fastapi import Query
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from app.engine.errors import NotAllowed
from app.service.games.games import LONGEST_NAME
from app.web.pages.forms import Typed, filled_in, form_of, whole_number
from app.web.pages.friends.clock import CLOCKS
from app.web.pages.friends.invitations import name_errors
from app.web.pages.game import answer
from app.web.pages.rendering import go_to, page
from app.web.pages.routing import page_router
from app.web.pages.rules.rule_sets import RULE_SETS
from app.web.pages.setup.choice import CurrentChoice
from app.web.pages.setup.editor import EditorForm, FleetEditor
from app.web.pages.visitor import CurrentGame, CurrentPlayer, player_of, set_cookie
from app.web.pages.waiting import waiting_for
from app.web.security.costs import NEW_GAME, costs
from app.web.state import service_of

router = page_router()

_FRESH_FORM = {"where": "link", "first": "coin", "assistant": "on"}


class FriendForm(BaseModel):
    rules: Typed = ""
    where: Typed = ""
    name: Typed = ""
    other_name: Typed = ""
    first: Typed = ""
    assistant: Typed = ""
    turn_seconds: int = Field(0, ge=0)  # 0 for no clock
    do: Typed = Field("", exclude=True)
    request_id: Typed = Field("", exclude=True)


@router.get("/friend")
async def offer(
    request: Request,
    player: CurrentPlayer,
    choice: CurrentChoice,
    form: Annotated[FriendForm, Query()],
) -> Response:
    """The address holds a form that has been filled in, so Back and reloads lose nothing."""
    fields = filled_in(form)
    if not form.where:
        fields = _FRESH_FORM | {"name": await service_of(request).names.of(player)} | fields
    errors = name_errors(fields)
    return page(
        request,
        "friends/offer.html",
        422 if errors else 200,
        rules=choice.rules,
        rule_sets=RULE_SETS,
        clocks=CLOCKS,
        form=fields,
        errors=errors,
        longest_name=LONGEST_NAME,
    )


@router.post("/friend")
@costs(NEW_GAME)
async def create(
    request: Request,
    player: CurrentPlayer,
    remembered: CurrentChoice,
    form: Annotated[FriendForm, fastapi.Form()],
) -> Response:
    fields, games = filled_in(form), service_of(request).games
    if form.do == "more":
        asking = {"for": "friend", "kept": urlencode(fields)}
        return go_to(request, "/rules", rules=form.rules, **asking)
    if form.do == "salvo":
        return go_to(request, "/friend", **fields | {"rules": "salvo"})
    if name_errors(fields):
        return go_to(request, "/friend", **fields)
    rules, _, first = remembered._replace(first="coin").updated(form.rules, first=form.first)
    assistant = bool(form.assistant)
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
    return go_to(request, f"/games/{game.id}")


@router.get("/waiting")
async def waiting(request: Request) -> Response:
    """For waiting.js."""
    return JSONResponse((await waiting_for(request))._asdict())


class SeatSetupForm(EditorForm):
    seat: str = ""


@router.post("/games/{id}/set-up")
async def set_up(
    request: Request,
    game: CurrentGame,
    player: CurrentPlayer,
    form: Annotated[SeatSetupForm, fastapi.Form()],
) -> Response:
    play = service_of(request).play
    if whole_number(form.seat) != game.seat:  # the other player's tab, on one device
        return await answer(request, game)
    editor = FleetEditor.after_form(game.view.rules, form)
    with suppress(NotAllowed):  # already started: the answer shows that
        if form.do == "start":
            return await answer(request, await play.start(game.id, player, editor.layout))
        if form.do == "shuffle":
            return await answer(request, await play.shuffle(game.id, player))
        if editor.layout != game.view.your_layout:
            game = await play.arrange(game.id, player, editor.layout)
    return await answer(request, game, **editor.fields())


@router.post("/games/{id}/take-device")
async def take_device(request: Request) -> Response:
    version = whole_number((await form_of(request)).get("version")) or 0
    game = await service_of(request).play.take_device(
        request.path_params["id"], await player_of(request), version
    )
    response = await answer(request, game)
    # A changed cookie makes browsers drop the pages kept for Back, and the boats on them.
    set_cookie(request, response, "turn", str(game.version))
    return response
