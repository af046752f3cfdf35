"""After a race: where the room fired first beside the true odds, and the winner's game."""

from contextlib import nullcontext
from math import ceil
from statistics import fmean

from starlette.requests import Request
from starlette.responses import Response

from app.engine.chart import Chart
from app.i18n.squares import on_axes
from app.service.analysis import BoardQuestion, answer_board
from app.web.pages.parts.players import isolated
from app.web.pages.rendering import go_to, page
from app.web.pages.review.heat import SHADES, heat_map
from app.web.pages.review.routes import review_router
from app.web.pages.review.screen import Reviewed
from app.web.pages.rooms.visiting import CurrentVisit
from app.web.security.costs import THINKING, costs
from app.web.state import service_of


async def _winners_game(request: Request, visit: CurrentVisit) -> Reviewed | None:
    if not visit.belongs or not (winner := await service_of(request).rooms.winner(visit.room)):
        return None
    name, shooter = winner
    code = visit.room.code
    return Reviewed(f"/r/{code}", {"you": shooter}, {"you": isolated(name)}, room=code)


router = review_router("/r/{code}", _winners_game)


@router.get("/r/{code}/first-shots")
@costs(THINKING)
async def first_shots(request: Request, visit: CurrentVisit) -> Response:
    service, room = service_of(request), visit.room
    if not visit.belongs or not (debrief := await service.rooms.debrief(room.code)):
        return go_to(request, f"/r/{room.code}")
    rules, fleet, counts = debrief
    chances = (await answer_board(service.workers, BoardQuestion(rules, (), 1, None, 0))).chances
    most = max(counts.values(), default=1)
    winner = await service.rooms.winner(room)
    with on_axes(rules.grid) if room.played.call_shots == "axes" else nullcontext():
        return page(
            request,
            "rooms/first_shots.html",
            room=room,
            grid=rules.grid,
            fleet=fleet,
            counts=[(counts[s], ceil(SHADES * counts[s] / most)) for s in range(rules.grid.size)],
            odds=heat_map("odds", Chart(rules), chances, (), ()),
            fired=counts.total(),
            hits=sum(count for square, count in counts.items() if fleet.occupied >> square & 1),
            usual_chance=fmean(chances[square] for square in counts.elements()) if counts else 0,
            best_chance=max(chances),
            winner=winner and isolated(winner[0]),
        )
