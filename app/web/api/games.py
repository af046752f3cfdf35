"""Making, joining and playing games."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import Depends, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.engine import PRESETS, Malformed, Refusal
from app.engine.layout import read_layout
from app.hop import Level
from app.service.core import Player
from app.service.core.keys import new_secret
from app.service.games import SeatView
from app.web.api.answers import HostSeat, NewPlayer, NewSeat, Rules, View, rules_json, view_json
from app.web.api.bodies import Boats, NewGame, Volley
from app.web.api.calls import Caller, GameId, RegisteredPlayer, errors, new_router
from app.web.security.costs import MOVE, NEW_GAME, STREAM, THINKING, costs
from app.web.state import service_of

router = new_router()

_LOOK_ERRORS = errors(401, 404, 422, 503)
_MOVE_ERRORS = errors(401, 403, 404, 409, 422, 503)


@router.post("/games/{id}/fire", responses=_MOVE_ERRORS)
@costs(MOVE)
async def fire(request: Request, game_id: GameId, player: Caller, volley: Volley) -> View:
    """Fire a volley. The answer has Hop's whole answering turn already played."""
    play = service_of(request).play
    grid = (await play.look(game_id, player)).view.rules.grid
    squares = [grid.parse(typed) for typed in volley.squares]
    return view_json(await play.fire(game_id, player, squares, volley.version))


@router.get("/presets")
async def list_presets() -> dict[str, Rules]:
    """The named rule sets, by id."""
    return {name: rules_json(rules) for name, rules in PRESETS.items()}


@router.post("/players", status_code=201, responses=errors(403, 503))
@costs(NEW_GAME)
async def create_player(request: Request) -> NewPlayer:
    """Send this token when you create or join a game, and Master can remember you."""
    return {"token": await service_of(request).core.players.new_token()}


@router.post("/games", status_code=201, responses=errors(403, 422, 503))
@costs(NEW_GAME)
async def create_game(
    request: Request, known: RegisteredPlayer, wanted: NewGame | None = None
) -> HostSeat | NewSeat:
    """Begin a game in set-up, with your boats shuffled. A solo game begins at once."""
    wanted = wanted or NewGame.model_validate({})
    games, rules, token = service_of(request).games, wanted.read_rules(), new_secret()
    player, seconds = known or Player.of(token), wanted.turn_seconds
    if wanted.opponent == "friend":
        first = wanted.first or "coin"
        game = await games.invite_friend(player, rules, first, turn_seconds=seconds, token=token)
        return HostSeat(**_new_seat_json(game, token), invite=game.invite or "")
    if seconds is not None:
        raise Malformed("malformed_request", "clock_is_for_friends")
    if wanted.opponent == "none":
        return _new_seat_json(await games.solo(player, rules, token=token), token)
    level, first = Level(wanted.opponent), wanted.first or "you"
    return _new_seat_json(await games.against_hop(player, rules, level, first, token=token), token)


@router.post("/invites/{invite}", status_code=201, responses=errors(403, 404, 409, 422, 503))
async def join_game(request: Request, known: RegisteredPlayer, invite: str) -> NewSeat:
    """Take the second seat of a game between friends."""
    token = new_secret()
    game = await service_of(request).games.join(invite, known or Player.of(token), token=token)
    return _new_seat_json(game, token)


@router.get("/games/{id}", responses=_LOOK_ERRORS)
async def view_game(request: Request, game_id: GameId, player: Caller) -> View:
    """The game as your seat may know it."""
    return view_json(await service_of(request).play.look(game_id, player))


@router.post("/games/{id}/shuffle", responses=_MOVE_ERRORS)
@costs(THINKING)
async def shuffle(request: Request, game_id: GameId, player: Caller) -> View:
    """Draw a new layout for your boats."""
    return view_json(await service_of(request).play.shuffle(game_id, player))


@router.put("/games/{id}/layout", responses=_MOVE_ERRORS)
async def arrange(request: Request, game_id: GameId, player: Caller, wanted: Boats) -> View:
    """Place your boats yourself."""
    play = service_of(request).play
    layout = read_layout((await play.look(game_id, player)).view.rules, wanted.boats)
    return view_json(await play.arrange(game_id, player, layout))


@router.post("/games/{id}/start", responses=_MOVE_ERRORS)
async def start(request: Request, game_id: GameId, player: Caller) -> View:
    """Fix your layout. Between friends the battle begins when both have started."""
    return view_json(await service_of(request).play.start(game_id, player))


@router.post("/games/{id}/resign", responses=_MOVE_ERRORS)
async def resign(request: Request, game_id: GameId, player: Caller) -> View:
    """Give up the battle."""
    return view_json(await service_of(request).play.resign(game_id, player))


async def _own_game_id(request: Request, game_id: GameId, player: Caller) -> str:
    """A dependency, because a refusal raised inside the stream would go out as 200."""
    return (await service_of(request).play.look(game_id, player)).id


@router.get("/games/{id}/events", response_class=EventSourceResponse, responses=_LOOK_ERRORS)
@costs(STREAM)
async def watch(
    request: Request, player: Caller, game_id: Annotated[str, Depends(_own_game_id)]
) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events with the data `{"version": 8}`: the current one, then each change."""
    service = service_of(request)
    updates, told = service.play.watch(game_id, player), None
    with suppress(Refusal):  # the stream ends, and the next attempt hears the reason
        async with aclosing(updates):
            async for update in updates:
                if update.version != told:
                    told = update.version
                    await service.alerts.note_seen(player, game_id, told)
                    yield ServerSentEvent(raw_data=json.dumps({"version": told}))


def _new_seat_json(game: SeatView, token: str) -> NewSeat:
    return {**view_json(game), "token": token}
