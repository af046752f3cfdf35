"""The whole battle screen."""

from collections.abc import Sequence
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response

from app.coach.assistant import Finding
from app.engine.errors import Malformed
from app.engine.grid import Grid, Mask, mask_of
from app.service.errors import Unavailable
from app.service.views import SeatView
from app.web.pages.battle.notices import NOTICES
from app.web.pages.battle.scene import Scene
from app.web.pages.forms import Form
from app.web.pages.parts.players import about
from app.web.pages.rendering import page
from app.web.state import service_of


async def battle_screen(request: Request, game: SeatView, state: Form) -> Response:
    scene = Scene(
        game,
        await findings_for(request, game),
        notice=state.get("notice", ""),
        aimed=read_aim(game.view.rules.grid, state) & game.view.your_chart.unfired,
        tool=state.get("tool") or "aim",
        asked=state.get("asked", ""),
        call=state.get("call", ""),
    )
    return page(request, "battle/battle.html", scene=scene, notices=NOTICES, **about(game))


async def findings_for(request: Request, game: SeatView) -> Sequence[Finding]:
    with suppress(Unavailable):  # the game goes on without its assistant
        return await service_of(request).coach.findings(game)
    return ()


def read_aim(grid: Grid, fields: Form) -> Mask:
    with suppress(Malformed):
        return mask_of(map(grid.parse, fields.get("aim", "").split()))
    return 0
