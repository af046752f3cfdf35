"""The daily lake's page. Looking at it stores nothing."""

import unicodedata
from contextlib import suppress
from datetime import date
from typing import Annotated

from fastapi import Form, Query
from starlette.requests import Request
from starlette.responses import Response

from app.engine.errors import Malformed
from app.service import days
from app.service.daily import FIRST_DAY, require_served, usual_rules
from app.web.pages.daily.card import daily_card, length_of
from app.web.pages.daily.month import Month
from app.web.pages.rendering import go_to, page
from app.web.pages.review.screen import PATIENCE
from app.web.pages.routing import page_router
from app.web.pages.visitor import CurrentGame, CurrentPlayer, is_htmx
from app.web.security.costs import NEW_GAME, THINKING, costs
from app.web.state import service_of

router = page_router()


@router.get("/daily")
async def daily_page(
    request: Request,
    player: CurrentPlayer,
    asked: Annotated[str, Query(alias="date")] = "",
    month: str = "",
    browsers_day: Annotated[str, Query(alias="today")] = "",
) -> Response:
    daily, today = service_of(request).daily, _today(browsers_day)
    day = _read_day(asked) or today
    require_served(day)
    rules = await daily.rules(day)
    return page(
        request,
        "daily/daily.html",
        day=day,
        today=today,
        rules=rules,
        still_counts=days.is_today_somewhere(day),
        tomorrows_rules=usual_rules(today + days.ONE_DAY),
        diary=await daily.diary(player),
        month=_month(month, day, today),
        length_of=length_of,
    )


@router.post("/daily")
@costs(NEW_GAME)
async def play_daily(
    request: Request, player: CurrentPlayer, asked: Annotated[str, Form(alias="date")] = ""
) -> Response:
    game_id = await service_of(request).daily.play(player, _read_day(asked) or days.utc_today())
    return go_to(request, f"/games/{game_id}")


@router.get("/games/{id}/daily")
@costs(THINKING)
async def rest_of_the_daily_card(request: Request, game: CurrentGame) -> Response:
    is_wanted = is_htmx(request) and game.view.phase == "over"
    if is_wanted and (card := await daily_card(request, game, PATIENCE)):
        return page(request, "daily/card.html", game=game, daily=card)
    return go_to(request, f"/games/{game.id}")


def _read_day(typed: str) -> date | None:
    text = unicodedata.normalize("NFKC", typed).strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise Malformed("not_a_date") from None


def _today(browsers_day: str) -> date:
    """The browser's word is taken if that date is today anywhere."""
    with suppress(Malformed):
        if (day := _read_day(browsers_day)) and days.is_today_somewhere(day):
            return day
    return days.utc_today()


def _month(asked: str, day: date, today: date) -> Month:
    with suppress(Malformed):
        day = _read_day(f"{asked}-01") or day
    return Month(max(FIRST_DAY, min(day, today)).replace(day=1), today)
