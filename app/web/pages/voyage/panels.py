"""What the voyage adds to other screens: a stage's stars, a next goal, and what is worn."""

from contextlib import suppress
from typing import Any

from fastapi import Request

from app.coach.voyage.model import Stage
from app.coach.voyage.stages import REWARDS
from app.coach.voyage.stars import Lapse
from app.engine import Chart, mask_of
from app.i18n import _
from app.service.core import Unavailable
from app.service.games import SeatView
from app.service.games.modes import HOP, STAGE_BATTLE, STAGE_HUNT
from app.service.solitaire.sheets import Sheet
from app.service.voyage.logbook import Logbook
from app.service.voyage.voyages import STAGES_BY_NAME, Landfall
from app.web.pages.core.routing import ModePages, PageRouter, Panel
from app.web.pages.core.visitor import player_of
from app.web.pages.game.review.skill import card_wait
from app.web.pages.parts.charts import lake_before
from app.web.pages.parts.lake import Lake
from app.web.pages.voyage.stages import StageCard
from app.web.state import service_of

router = PageRouter()

_STAGE_MODES = STAGE_HUNT, STAGE_BATTLE
for _mode in _STAGE_MODES:
    router.modes[_mode] = ModePages(
        title=lambda name: StageCard(STAGES_BY_NAME[name]).heading,
        brief=lambda name: _(STAGES_BY_NAME[name].idea),
    )
router.shows("review_next", "voyage/way_back.html", *_STAGE_MODES)


async def _logbook(request: Request) -> Logbook:
    with suppress(Unavailable):  # the game goes on in its plain clothes
        return await service_of(request).voyages.logbook(await player_of(request))
    return Logbook(id="")


def outfit_panel(logbook: Logbook, stage: Stage | None = None) -> Panel | None:
    """On a stage, its chapter's scenery stands in for the player's own."""
    looks = logbook.outfit | (StageCard(stage).looks if stage else {})
    assets = ("voyage",) if stage else ("outfit",)
    return Panel("voyage/outfit.html", {"looks": looks}, assets, looks=looks) if looks else None


@router.fills_page("header")
async def _outfit_on_a_page(request: Request) -> Panel | None:
    return outfit_panel(await _logbook(request))


@router.fills("header")
async def _outfit_in_a_game(request: Request, game: SeatView) -> Panel | None:
    stage = STAGES_BY_NAME[game.origin_id] if game.mode in _STAGE_MODES else None
    return outfit_panel(await _logbook(request), stage)


@router.fills("result_card", *_STAGE_MODES)
async def _stars_of_a_game(request: Request, game: SeatView) -> Panel:
    voyages, player = service_of(request).voyages, await player_of(request)
    landfall = await voyages.after_game(player, game, card_wait(request))
    lapse = landfall.award.lapse if landfall.award else None
    lake = _as_it_stood(game.view.your_chart, lapse) if lapse else None
    return Panel("voyage/landfall.html", _shown(landfall) | {"lake": lake})


def _as_it_stood(chart: Chart, lapse: Lapse) -> Lake | None:
    """Before the slip, with its squares ringed and the better ones starred."""
    if lapse.volley is None:
        return None
    return lake_before(chart, lapse.volley)._replace(hinted=mask_of(lapse.better))


@router.fills_page("puzzle_card")
async def _stars_of_a_puzzle(request: Request) -> Panel | None:
    """Until it is over, this only brings the styles and the scenery."""
    service, player = service_of(request), await player_of(request)
    logbook = await _logbook(request)
    if not (attempt := logbook.try_of(request.path_params.get("key", ""))):
        return None
    stage = STAGES_BY_NAME[attempt.stage]
    progress = await service.solitaires.progress(player, Sheet.read(attempt.key))
    values: dict[str, Any] = {"lake": None}
    if progress.is_over:
        values |= _shown(await service.voyages.after_puzzle(player, stage, progress))
    card = StageCard(stage)
    return Panel("voyage/landfall.html", values, ("voyage",), card.heading, card.looks)


def _shown(landfall: Landfall) -> dict[str, Any]:
    entered = landfall.logbook.try_of(landfall.key)
    unlocked = [reward for reward in REWARDS if entered and reward.name in entered.unlocked]
    shown = {"landfall": landfall, "card": StageCard(landfall.stage), "unlocked": unlocked}
    return shown | _aim(landfall.logbook)


def _aim(logbook: Logbook) -> dict[str, Any]:
    return {"next_card": StageCard(logbook.next_stage) if logbook.next_stage else None}


@router.fills("result_note")
async def _goal_after_a_game(request: Request, game: SeatView) -> Panel | None:
    """A stage and a game against Hop name goals of their own."""
    return None if game.mode in (HOP, *_STAGE_MODES) else await _next_goal(request)


@router.fills_page("puzzle_note")
async def _next_goal(request: Request) -> Panel:
    return Panel("voyage/next_goal.html", _aim(await _logbook(request)))
