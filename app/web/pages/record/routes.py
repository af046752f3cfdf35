"""My games, which lists them, and My record, which is what the finished ones add up to."""

from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from fastapi import Query, Request, Response

from app.coach.record import FRIENDS, Played, Summary, Tally
from app.coach.voyage.stages import STAGES
from app.engine import Rules
from app.hop import Level
from app.i18n import _
from app.i18n.levels import level_name
from app.i18n.voyage import WEAKNESSES
from app.service.core import Player, Unavailable
from app.service.games import SeatView
from app.service.games.modes import HOP
from app.web.pages.core.crew import SAME_SAILOR
from app.web.pages.core.forms import Posted, whole_number
from app.web.pages.core.keeping import how_long_games_are_kept
from app.web.pages.core.rendering import fragment, go_to, page
from app.web.pages.core.routing import PageRouter, Panel, page_slots
from app.web.pages.core.visitor import CurrentPlayer, is_htmx, player_of
from app.web.pages.game.review.screen import TIMEOUT
from app.web.pages.record import words
from app.web.pages.record.goals import next_goal
from app.web.pages.record.habits import habit_maps, habit_remark
from app.web.pages.record.my_games import open_games
from app.web.security.costs import NEW_GAME, THINKING, costs
from app.web.state import service_of

router = PageRouter()

GAMES_PER_PAGE = 10
OPEN_PER_PAGE = 50
RULE_SETS_PER_PAGE = 10
_LOOKED_THROUGH = 3  # of the most urgent games, for one that wants the player

PageNumber = Annotated[str, Query(alias="page")]


class RulesRecord(NamedTuple):
    """The record under one rule set."""

    rules: Rules
    rows: list[tuple[str, Tally]]  # by opponent
    charted: tuple[Played, ...]  # oldest first


@router.get("/games")
async def my_games(
    request: Request,
    player: CurrentPlayer,
    past_page: PageNumber = "",
    open_page: Annotated[str, Query(alias="open")] = "",
) -> Response:
    lists = service_of(request).lists
    still_open = await lists.open_page(player.id, whole_number(open_page) or 1, OPEN_PER_PAGE)
    rows = await open_games(request, player, still_open.games)
    return page(
        request,
        "record/my_games.html",
        slots=await page_slots(request, "my_games"),
        still_open=still_open,
        open_games=rows,
        unreadable=len(still_open.games) - len(rows),
        past=await lists.past_page(player.id, whole_number(past_page) or 1, GAMES_PER_PAGE),
        keeping=how_long_games_are_kept(request),
        words=words,
    )


@router.fills_page("awaits")
async def _what_awaits(request: Request) -> Panel | None:
    with suppress(Unavailable):  # the first screen needs no store
        player = await player_of(request)
        first = await service_of(request).lists.open_page(player.id, 1, _LOOKED_THROUGH)
        for row in await open_games(request, player, first.games):
            if row.wants_you:
                return Panel("record/awaits.html", {"row": row})
    return None


@router.get("/awaits")
async def awaits(request: Request) -> Response:
    """For waiting.js, when a friend moves while the first screen is open."""
    if not is_htmx(request):
        return go_to(request, "/games")
    panel = await _what_awaits(request)
    return page(request, panel.template, 200, **panel.values) if panel else fragment("")


@router.get("/record")
async def my_record(
    request: Request, player: CurrentPlayer, erased: str = "", wanted_page: PageNumber = ""
) -> Response:
    service = service_of(request)
    record = await service.records.page(player, whole_number(wanted_page) or 1, RULE_SETS_PER_PAGE)
    habits = await service.habits.of(player.id)
    return page(
        request,
        "record/record.html",
        slots=await page_slots(request, "record"),
        record=record,
        total=record.total,
        scores=[_score(*rule_set) for rule_set in record.rule_sets],
        **await _skill(request, player),
        habits=habits,
        habit_maps=[habit_maps(memory) for memory in habits.recalled()],
        erased=bool(erased),
        keeping=how_long_games_are_kept(request),
        words=words,
    )


@router.get("/record/skill")
@costs(THINKING)
async def skill_chart(request: Request, player: CurrentPlayer) -> Response:
    if not is_htmx(request):
        return go_to(request, "/record")
    caught_up = await service_of(request).coach.catch_up(player, TIMEOUT)
    skill = await _skill(request, player)
    return page(request, "record/skill_chart.html", **skill, caught_up=caught_up)


async def _skill(request: Request, player: Player) -> dict[str, Any]:
    """The chart of Skill, and what costs the player most, with the lesson for that."""
    service = service_of(request)
    charted, slips = await service.records.skills(player), await service.coach.slips(player)
    weakness = slips.weakness(charted)
    lessons = {stage.practises: stage.name for stage in STAGES}  # the latest for each
    return {
        "charted": charted,
        "is_judged": not any(game.skill is None or slips.lacks(game) for game in charted),
        "weakness": weakness and (_(WEAKNESSES[weakness.slip]), weakness.games),
        "lesson": weakness and lessons[weakness.slip],
    }


@router.fills("result_praise", HOP)
async def _goal(request: Request, game: SeatView) -> Panel | None:
    tallies = await service_of(request).records.tallies(await player_of(request), game.view.rules)
    goal = next_goal(game, game.level, tallies) if game.level else None
    return Panel("record/goal.html", {"goal": goal})


@router.fills("result_praise", HOP)
async def _noticed(request: Request, game: SeatView) -> Panel | None:
    habit = await service_of(request).habits.remark(await player_of(request), game)
    return Panel("record/noticed.html", {"noticed": habit_remark(habit)}) if habit else None


@router.post("/record/erase", dependencies=SAME_SAILOR)
async def erase(request: Request, player: CurrentPlayer) -> Response:
    await service_of(request).games.erase_record(player)
    return go_to(request, "/record", erased="yes")


@router.get("/record/habits")
async def masters_memory(request: Request, player: CurrentPlayer) -> Response:
    habits = await service_of(request).habits.of(player.id)
    maps = [habit_maps(memory) for memory in habits.recalled()]
    return page(request, "record/memory.html", habits=habits, habit_maps=maps)


@router.post("/record/habits")
@costs(NEW_GAME)
async def switch_memory(
    request: Request, player: CurrentPlayer, remember: Posted[bool]
) -> Response:
    await service_of(request).habits.switch(player, remember)
    return go_to(request, "/record/habits")


def _score(rules: Rules, summary: Summary) -> RulesRecord:
    rows = [
        (level_name(level) if level else _("Friends"), tally)
        for level in (*Level, None)
        if (tally := summary.tallies.get(level or FRIENDS))
    ]
    return RulesRecord(rules, rows, summary.charted)
