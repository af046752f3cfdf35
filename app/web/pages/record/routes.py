"""My games: those under way, what the finished ones add up to, and each of them."""

import time
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Annotated, NamedTuple

from fastapi import Form, Query
from starlette.requests import Request
from starlette.responses import Response

from app.coach.record import Tally, tally
from app.engine.rules import Rules
from app.engine.view import Ending
from app.hop import Level
from app.i18n import _
from app.i18n.levels import level_name
from app.service.views import Listing
from app.web.pages.forms import whole_number
from app.web.pages.record import words
from app.web.pages.record.habits import habit_maps
from app.web.pages.record.my_games import open_games
from app.web.pages.rendering import go_to, page
from app.web.pages.routing import page_router
from app.web.pages.visitor import CurrentPlayer
from app.web.security.costs import NEW_GAME, costs
from app.web.state import service_of

router = page_router()

GAMES_PER_PAGE = 10
_MOST_OPEN = 50
_MOST_CHARTED = 20


class Score(NamedTuple):
    """The record under one rule set."""

    rules: Rules
    rows: list[tuple[str, Tally]]  # by opponent
    charted: list[Listing]  # oldest first


@router.get("/games")
@router.get("/record")
async def my_games(
    request: Request,
    player: CurrentPlayer,
    wanted_page: Annotated[str, Query(alias="page")] = "",
    erased: str = "",
) -> Response:
    service = service_of(request)
    listings = await service.games.games_of(player)
    habits = await service.habits.of(player.id)
    still_open = [game for game in listings if game.phase != "over" or game.unseen]
    past = [game for game in listings if game.phase == "over" and not game.unseen]
    contests = [game for game in listings if words.is_a_contest(game)]
    pages = ceil(len(past) / GAMES_PER_PAGE)
    number = min(whole_number(wanted_page) or 1, pages)
    return page(
        request,
        "record/record.html",
        open_games=await open_games(service.play, player, still_open[:_MOST_OPEN]),
        older=len(still_open[_MOST_OPEN:]),
        finished=[game for game in listings if game.counts],
        total=tally(contests),
        scores=_scores(contests),
        past=past[(number - 1) * GAMES_PER_PAGE : number * GAMES_PER_PAGE],
        page_number=number,
        pages=pages,
        diary=await service.daily.diary(player),
        challenges=await service.challenges.made_by(player),
        habits=habits,
        habit_maps=[habit_maps(memory) for memory in habits.recalled()],
        erased=bool(erased),
        now=time.time(),
        words=words,
    )


@router.post("/record/erase")
async def erase(request: Request, player: CurrentPlayer) -> Response:
    await service_of(request).games.erase_record(player)
    return go_to(request, "/record", erased="yes")


@router.post("/record/habits")
@costs(NEW_GAME)
async def switch_memory(
    request: Request, player: CurrentPlayer, remember: Annotated[bool, Form()]
) -> Response:
    await service_of(request).habits.switch(player, remember)
    return go_to(request, "/record#habits")


def _scores(games: Sequence[Listing]) -> list[Score]:
    """The rules last played come first."""
    by_rules: defaultdict[Rules, list[Listing]] = defaultdict(list)
    for game in games:
        by_rules[game.rules].append(game)
    return [_score(rules, alike) for rules, alike in by_rules.items()]


def _score(rules: Rules, games: Sequence[Listing]) -> Score:
    rows = [
        (level_name(level) if level else _("Friends"), tally(against))
        for level in (*Level, None)
        if (against := [game for game in games if game.level == level])
    ]
    # A game given up after one lucky shot would tower over all the others.
    played_out = [game for game in games if game.ended_by is Ending.SUNK and game.shots]
    return Score(rules, rows, played_out[:_MOST_CHARTED][::-1])
