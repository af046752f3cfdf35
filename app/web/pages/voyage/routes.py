"""The map, a stage's card, and the rewards. A lesson is a stage that is reached by its name."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from starlette.exceptions import HTTPException

from app.coach.voyage.model import Riddle, Stage
from app.coach.voyage.stages import CHAPTERS, REWARDS, STAGES
from app.service.core import Player
from app.service.voyage.logbook import GATES
from app.web.pages.core.forms import Posted, Typed, whole_number
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter, Panel
from app.web.pages.core.visitor import CurrentPlayer
from app.web.pages.game.review.screen import TIMEOUT
from app.web.pages.voyage.panels import outfit_panel
from app.web.pages.voyage.stages import LESSONS, StageCard
from app.web.security.costs import NEW_GAME, THINKING, costs
from app.web.state import service_of

router = PageRouter()


async def _stage(stage: str) -> Stage:
    if not 1 <= (number := whole_number(stage) or 0) <= len(STAGES):
        raise HTTPException(404)
    return STAGES[number - 1]


async def _lesson(name: str) -> Stage:
    if name not in LESSONS:
        raise HTTPException(404)
    return LESSONS[name]


CurrentStage = Annotated[Stage, Depends(_stage)]
Lesson = Annotated[Stage, Depends(_lesson)]


@router.fills_page("doors")
async def _door(request: Request) -> Panel:
    return Panel("voyage/door.html")


@router.get("/voyage")
@costs(THINKING)
async def the_map(request: Request, player: CurrentPlayer) -> Response:
    logbook = await service_of(request).voyages.caught_up(player, TIMEOUT)
    here = STAGES[min(logbook.reached, len(STAGES) - 1)]
    chapters = [(chapter, list(map(StageCard, chapter.stages))) for chapter in CHAPTERS]
    return await _page(request, "map", here, logbook=logbook, chapters=chapters)


@router.get("/voyage/rewards")
async def rewards(request: Request, player: CurrentPlayer) -> Response:
    logbook = await service_of(request).voyages.logbook(player)
    onward = logbook.next_stage and StageCard(logbook.next_stage)
    return await _page(request, "rewards", None, logbook=logbook, rewards=REWARDS, onward=onward)


@router.post("/voyage/rewards")
async def wear(request: Request, player: CurrentPlayer, reward: Posted[Typed]) -> Response:
    kind, _colon, name = reward.partition(":")
    await service_of(request).voyages.wear(player, kind, name)
    return go_to(request, "/voyage/rewards")


@router.get("/voyage/{stage}")
async def show_stage(request: Request, player: CurrentPlayer, stage: CurrentStage) -> Response:
    logbook = await service_of(request).voyages.logbook(player)
    action = StageCard(stage).address if logbook.is_open(stage) else ""
    return await _page(request, "stage", stage, logbook=logbook, action=action)


@router.post("/voyage/{stage}")
@costs(NEW_GAME)
async def begin_stage(request: Request, player: CurrentPlayer, stage: CurrentStage) -> Response:
    return await _begin(request, player, stage)


@router.post("/voyage/{stage}/sail-on")
async def sail_on(request: Request, player: CurrentPlayer, stage: CurrentStage) -> Response:
    await service_of(request).voyages.sail_past(player, stage)
    return go_to(request, "/voyage")


@router.get("/practice/lessons/{name}")
async def show_lesson(request: Request, player: CurrentPlayer, stage: Lesson) -> Response:
    logbook, action = await service_of(request).voyages.logbook(player), request.url.path
    return await _page(request, "stage", stage, logbook=logbook, action=action)


@router.post("/practice/lessons/{name}")
@costs(NEW_GAME)
async def begin_lesson(request: Request, player: CurrentPlayer, stage: Lesson) -> Response:
    return await _begin(request, player, stage, as_lesson=True)


async def _begin(
    request: Request, player: Player, stage: Stage, as_lesson: bool = False
) -> Response:
    key = await service_of(request).voyages.begin(player, stage, as_lesson)
    home = "/solitaire/play" if isinstance(stage.task, Riddle) else "/games"
    return go_to(request, f"{home}/{key}")


async def _page(request: Request, name: str, stage: Stage | None, **values: Any) -> Response:
    """A stage gives the page its chapter's scenery."""
    if stage:
        values["card"] = StageCard(stage)
    slots = {"header": list(filter(None, [outfit_panel(values["logbook"], stage)]))}
    return page(request, f"voyage/{name}.html", slots=slots, gates=GATES, **values)
