"""This browser's record: what its finished games add up to, and each of them."""

import time
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.coach.record import Tally, tally
from app.engine.rules import Rules
from app.hop import Level
from app.service.table import Listing
from app.web.pages.rendering import go_to, page
from app.web.pages.visitor import secret_of, whole_number
from app.web.pages.words import past_games
from app.web.state import service_of

GAMES_PER_PAGE = 10
_MOST_CHARTED = 20


class Score(NamedTuple):
    """The record under one rule set."""

    rules: Rules
    rows: list[tuple[str, Tally]]  # by opponent
    charted: list[Listing]  # oldest first


async def record(request: Request) -> Response:
    listings = await service_of(request).lobby.games_of(secret_of(request))
    finished = [game for game in listings if game.phase == "over"]
    own = [game for game in finished if not game.one_device]  # there, both players are this browser
    pages = ceil(len(finished) / GAMES_PER_PAGE)
    number = min(whole_number(request.query_params.get("page")) or 1, pages)
    return page(
        request,
        "record/record.html",
        total=tally(own),
        scores=_scores(own),
        games=finished[(number - 1) * GAMES_PER_PAGE : number * GAMES_PER_PAGE],
        page_number=number,
        pages=pages,
        erased="erased" in request.query_params,
        now=time.time(),
        words=past_games,
    )


async def erase(request: Request) -> Response:
    await service_of(request).lobby.erase_record(secret_of(request))
    return go_to(request, "/record", erased="yes")


def _scores(games: Sequence[Listing]) -> list[Score]:
    """The rules last played come first."""
    by_rules: defaultdict[Rules, list[Listing]] = defaultdict(list)
    for game in games:
        by_rules[game.rules].append(game)
    return [_score(rules, alike) for rules, alike in by_rules.items()]


def _score(rules: Rules, games: Sequence[Listing]) -> Score:
    rows = [
        (level.title() if level else "Friends", tally(against))
        for level in (*Level, None)
        if (against := [game for game in games if game.level == level])
    ]
    # A game given up after one lucky shot would tower over all the others.
    played_out = [game for game in games if game.shots and not game.resigned]
    return Score(rules, rows, played_out[:_MOST_CHARTED][::-1])


routes = [Route("/record", record), Route("/record/erase", erase, methods=["POST"])]
