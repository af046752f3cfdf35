"""The event stream that keeps a friend's page up to date."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response

from app.service.players import Player
from app.service.service import Service
from app.service.views import Kind, SeatView
from app.web.pages.battle.scene import Scene, changes
from app.web.pages.friends.clock import seconds_left
from app.web.pages.friends.company import Company
from app.web.pages.friends.reactions import reaction_markup
from app.web.pages.live import News, live_stream
from app.web.pages.parts.players import their_name
from app.web.pages.visitor import CurrentGame, CurrentPlayer
from app.web.security.costs import STREAM, costs
from app.web.state import service_of

router = APIRouter(include_in_schema=False)


@router.get("/games/{id}/stream")
@costs(STREAM)
async def stream(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    return live_stream(news_of_game(service_of(request), Company.of(request, game), player))


async def news_of_game(
    service: Service, company: Company, player: Player
) -> AsyncGenerator[News, None]:
    game_id, told, reaction_told = company.game.id, None, None
    async with aclosing(service.watch(game_id, player)) as updates:
        async for update in updates:
            game = await service.play.look(game_id, player)
            company = company._replace(game=game)
            friend = "here" if update.friend_connected else "away"
            news = News(version=game.version, stamp=company.stamp, flags={"friend": friend})
            if (left := seconds_left(game)) is not None:
                news["notes"] = {"left": left}
            if told and _only_the_friend_fired(told, game):
                before = Scene(game._replace(view=told.view))
                news |= {"since": told.version, "changes": changes(before, Scene(game))}
            told = game
            yield news
            if (reaction := company.reaction) and reaction != reaction_told:
                face, at = reaction_told = reaction
                words = company.phrases[face]
                yield News(changes=reaction_markup(face, their_name(game), words, at))


def _only_the_friend_fired(before: SeatView, after: SeatView) -> bool:
    fresh = after.view.shooters[len(before.view.shooters) :]
    in_battle = before.view.phase == after.view.phase == "battle"
    return after.kind is Kind.LINK and in_battle and bool(fresh) and not any(fresh)
