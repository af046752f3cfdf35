"""A game's own page, in whatever phase it is."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import segno
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from app.coach.assistant import Finding
from app.engine.errors import Malformed
from app.engine.grid import Grid, Mask, mask_of
from app.engine.seal import seal_of
from app.service.errors import Unavailable
from app.service.table import Table
from app.web.address import public_base, reachable_by_others
from app.web.pages.dock import Dock
from app.web.pages.pictures import battle
from app.web.pages.pictures.fleet import fleet_in_full_view
from app.web.pages.rendering import go_to, page
from app.web.pages.scene import Scene
from app.web.pages.visitor import Form, is_htmx, secret_of
from app.web.pages.words.players import their_name, your_name
from app.web.pages.words.remarks import remark_on_result
from app.web.state import service_of


async def look(request: Request) -> Table:
    return await service_of(request).play.look(request.path_params["id"], secret_of(request))


async def answer(request: Request, table: Table, **state: str) -> Response:
    """After a form: the new stage for htmx, or else a redirect that carries the page's state."""
    if is_htmx(request):
        return await screen(request, table, state)
    return go_to(request, f"/games/{table.id}", **state)


async def screen(request: Request, table: Table, state: Form) -> Response:
    if table.hand_over:
        return _hand_over(request, table)
    if table.view.phase == "setup":
        return _set_up(request, table, state)
    if table.view.phase == "over":
        return await _result(request, table)
    scene = Scene(
        table,
        await findings_for(request, table),
        notice=state.get("notice", ""),
        aimed=read_aim(table.view.rules.grid, state) & table.view.your_chart.unfired,
        tool=state.get("tool", "aim"),
    )
    return page(request, "battle/battle.html", scene=scene, **_about(table))


async def findings_for(request: Request, table: Table) -> Sequence[Finding]:
    with suppress(Unavailable):  # the game goes on without its assistant
        return await service_of(request).coach.findings(table)
    return ()


def read_aim(grid: Grid, fields: Form) -> Mask:
    with suppress(Malformed):
        return mask_of(map(grid.parse, fields.get("aim", "").split()))
    return 0


def _about(table: Table) -> dict[str, Any]:
    return {"table": table, "you": your_name(table), "them": their_name(table)}


def _hand_over(request: Request, table: Table) -> Response:
    """Both players may see this screen, so its template is given nobody's boats."""
    scene = Scene(table)
    return page(
        request,
        "friends/hand_over.html",
        game_id=table.id,
        version=table.version,
        giver=your_name(table),
        taker=their_name(table),
        in_battle=table.view.phase == "battle",
        news=scene.your_news,
        sounds=scene.sounds,
        lake=battle.their_lake(table.view.your_chart, None),
    )


def _set_up(request: Request, table: Table, state: Form) -> Response:
    link = f"{public_base(request)}/join/{table.invite}" if table.invite else None
    return page(
        request,
        "friends/set_up.html",
        dock=Dock.resumed(table.view.rules, table.view.your_layout, state),
        link=link,
        qr_code=link and _qr_code(link),
        reachable=reachable_by_others(request),
        **_about(table),
    )


@lru_cache(maxsize=64)
def _qr_code(link: str) -> Markup:
    code = segno.make_qr(link)
    return Markup(code.svg_inline(omitsize=True, border=3, light="#fff", svgclass=None))


async def _result(request: Request, table: Table) -> Response:
    view, coach = table.view, service_of(request).coach
    assert view.their_layout and table.seal_text
    coach.prepare_review(table)
    fired = view.your_chart.fired
    return page(
        request,
        "battle/result.html",
        scene=Scene(table),
        their_lake=battle.their_lake_revealed(view),
        their_fleet=fleet_in_full_view("theirs", view.rules, view.their_layout, fired),
        remark=remark_on_result(table),
        praise=await coach.praise(secret_of(request), table),
        seal_matches=seal_of(table.seal_text) == table.seal,
        **_about(table),
    )
