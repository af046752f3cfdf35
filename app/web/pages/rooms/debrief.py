"""After a race: where the room fired first beside the true odds, and the winner's game."""

from contextlib import nullcontext
from math import ceil
from statistics import fmean

from fastapi import Request, Response

from app.engine import Chart
from app.engine.symmetry import symmetries
from app.i18n.squares import on_axes
from app.service.coaching.analysis import BoardQuestion
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import Panel
from app.web.pages.core.visitor import CurrentPlayer
from app.web.pages.game.review.routes import review_router
from app.web.pages.game.review.screen import Reviewed
from app.web.pages.parts.heat import SHADES, heat_map
from app.web.pages.parts.players import isolated
from app.web.pages.rooms.routes import CurrentVisit
from app.web.security.costs import THINKING, costs
from app.web.state import service_of


async def _winners_game(
    request: Request, visit: CurrentVisit, player: CurrentPlayer
) -> Reviewed | None:
    code = visit.room.code
    if not visit.belongs or not (winner := await service_of(request).rooms.winner(code, player)):
        return None
    name, shooter = winner
    slots = {
        "review_next": [Panel("rooms/back.html", {"code": code})],
        "review_live": [Panel("rooms/next.html", {"code": code}, ("live",))],
    }
    return Reviewed(f"/r/{code}", {"you": shooter}, {"you": isolated(name)}, slots=slots)


router = review_router("/r/{code}", _winners_game)


@router.get("/r/{code}/first-shots")
@costs(THINKING)
async def first_shots(request: Request, visit: CurrentVisit, player: CurrentPlayer) -> Response:
    service, room = service_of(request), visit.room
    if not visit.belongs or not (debrief := await service.rooms.debrief(room.code, player)):
        return go_to(request, f"/r/{room.code}")
    rules, fleet, counts = debrief
    chances = (await service.analyst.board(BoardQuestion(rules, (), 1, None, 0))).chances
    most = max(counts.values(), default=1)
    winner = await service.rooms.winner(room.code, player)
    with on_axes(rules.grid) if room.played.call_shots == "axes" else nullcontext():
        return page(
            request,
            "rooms/first_shots.html",
            room=room,
            grid=rules.grid,
            fleet=fleet,
            were_turned=len(symmetries(rules.grid, rules.land)) > 1,
            counts=[(counts[s], ceil(SHADES * counts[s] / most)) for s in range(rules.grid.size)],
            odds=heat_map("odds", Chart(rules), chances, (), ()),
            fired=counts.total(),
            hits=sum(count for square, count in counts.items() if fleet.occupied >> square & 1),
            usual_chance=fmean(chances[square] for square in counts.elements()) if counts else 0,
            best_chance=max(chances),
            winner=winner and isolated(winner[0]),
        )
