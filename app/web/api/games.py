"""Making, joining and playing games."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import Depends, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.engine.errors import Refusal
from app.engine.layout import read_layout
from app.engine.presets import PRESETS
from app.hop import Level
from app.service.keys import new_secret
from app.web.api.answers import HostSeat, NewSeat, Rules, View, new_seat_json, rules_json, view_json
from app.web.api.bodies import Boats, NewGame, Volley
from app.web.api.calls import GameId, Token, errors, new_router
from app.web.state import service_of

router = new_router()

_LOOK_ERRORS = errors(401, 404, 422, 503)
_MOVE_ERRORS = errors(401, 403, 404, 409, 422, 503)


@router.post("/games/{id}/fire", responses=_MOVE_ERRORS)
async def fire(request: Request, game_id: GameId, token: Token, volley: Volley) -> View:
    """Fire a volley. The answer has Hop's whole answering turn already played."""
    play = service_of(request).play
    grid = (await play.look(game_id, token)).view.rules.grid
    squares = [grid.parse(typed) for typed in volley.squares]
    return view_json(await play.fire(game_id, token, squares, volley.version))


@router.get("/presets")
async def list_presets() -> dict[str, Rules]:
    """The named rule sets, by id."""
    return {name: rules_json(rules) for name, rules in PRESETS.items()}


@router.post("/games", status_code=201, responses=errors(403, 422, 503))
async def create_game(request: Request, wanted: NewGame | None = None) -> HostSeat | NewSeat:
    """Begin a game in set-up, with your boats shuffled."""
    wanted = wanted or NewGame.model_validate({})
    lobby, rules, token = service_of(request).lobby, wanted.read_rules(), new_secret()
    if wanted.opponent == "friend":
        table = await lobby.invite_friend(token, rules, wanted.first or "coin")
        return HostSeat(**new_seat_json(table, token), invite=table.invite or "")
    table = await lobby.against_hop(token, rules, Level(wanted.opponent), wanted.first or "you")
    return new_seat_json(table, token)


@router.post("/invites/{invite}", status_code=201, responses=errors(403, 404, 409, 422, 503))
async def join_game(request: Request, invite: str) -> NewSeat:
    """Take the second seat of a game between friends."""
    token = new_secret()
    return new_seat_json(await service_of(request).lobby.join(invite, token), token)


@router.get("/games/{id}", responses=_LOOK_ERRORS)
async def view_game(request: Request, game_id: GameId, token: Token) -> View:
    """The game as your seat may know it."""
    return view_json(await service_of(request).play.look(game_id, token))


@router.post("/games/{id}/shuffle", responses=_MOVE_ERRORS)
async def shuffle(request: Request, game_id: GameId, token: Token) -> View:
    """Draw a new layout for your boats."""
    return view_json(await service_of(request).play.shuffle(game_id, token))


@router.put("/games/{id}/layout", responses=_MOVE_ERRORS)
async def arrange(request: Request, game_id: GameId, token: Token, wanted: Boats) -> View:
    """Place your boats yourself."""
    play = service_of(request).play
    layout = read_layout((await play.look(game_id, token)).view.rules, wanted.boats)
    return view_json(await play.arrange(game_id, token, layout))


@router.post("/games/{id}/start", responses=_MOVE_ERRORS)
async def start(request: Request, game_id: GameId, token: Token) -> View:
    """Fix your layout. Between friends the battle begins when both have started."""
    return view_json(await service_of(request).play.start(game_id, token))


@router.post("/games/{id}/resign", responses=_MOVE_ERRORS)
async def resign(request: Request, game_id: GameId, token: Token) -> View:
    """Give up the battle."""
    return view_json(await service_of(request).play.resign(game_id, token))


async def _own_game_id(request: Request, game_id: GameId, token: Token) -> str:
    """A dependency, because a refusal raised inside the stream would go out as 200."""
    return (await service_of(request).play.look(game_id, token)).id


@router.get("/games/{id}/events", response_class=EventSourceResponse, responses=_LOOK_ERRORS)
async def watch(
    request: Request, token: Token, game_id: Annotated[str, Depends(_own_game_id)]
) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events with the data `{"version": 8}`: the current one, then each change."""
    pulses, told = service_of(request).watch(game_id, token), None
    with suppress(Refusal):  # the stream ends, and the next attempt hears the reason
        async with aclosing(pulses):
            async for pulse in pulses:
                if pulse.version != told:
                    told = pulse.version
                    yield ServerSentEvent(raw_data=json.dumps({"version": told}))
