"""Skill on the result card and in the record. It takes a review, so those pages fetch it."""

from starlette.requests import Request
from starlette.responses import Response

from app.service.coaching import charted
from app.service.review import score_of
from app.service.views import Kind
from app.web.pages.rendering import go_to, page, templates
from app.web.pages.review.screen import PATIENCE, Reviewed, skill_title
from app.web.pages.routing import page_router
from app.web.pages.visitor import CurrentGame, CurrentPlayer, is_htmx
from app.web.security.costs import THINKING, costs
from app.web.state import service_of

router = page_router()
templates.globals.update(charted=charted, skill_title=skill_title)  # for other screens' includes


@router.get("/games/{id}/review/skill")
@costs(THINKING)
async def skill_card(request: Request, player: CurrentPlayer, game: CurrentGame) -> Response:
    """On one device it gives both players'."""
    coach, reviewed = service_of(request).coach, Reviewed.by_player(game)
    if not is_htmx(request):
        return go_to(request, f"{reviewed.home}/review")
    skills = []
    for side, shooter in reviewed.shooters.items():
        if side == "opponent" and game.kind is not Kind.ONE_DEVICE:
            continue
        verdicts = (await coach.reviews.verdicts_so_far(shooter, PATIENCE)).results
        if verdicts is None:
            return page(request, "review/skill_card.html", game=game)
        await coach.learn_from(player, game, verdicts)
        skills.append((reviewed.names[side], score_of(shooter, verdicts).skill))
    return page(request, "review/skill_card.html", game=game, skills=skills)


@router.get("/record/skill")
@costs(THINKING)
async def skill_chart(request: Request, player: CurrentPlayer) -> Response:
    if not is_htmx(request):
        return go_to(request, "/record")
    service = service_of(request)
    caught_up = await service.coach.catch_up(player, PATIENCE)
    finished = [game for game in await service.games.games_of(player) if game.counts]
    return page(request, "review/skill_chart.html", finished=finished, caught_up=caught_up)
