"""What the set-up, the battle and the result have in common."""

from typing import Any

from fastapi import Request, Response

from app.i18n import _
from app.service.games import SeatView
from app.web.pages.core.rendering import page
from app.web.pages.core.routing import GameSlot, game_slots, mode_pages
from app.web.pages.game.opponent import OpponentPanel
from app.web.pages.parts.players import their_lake_name, their_name, your_lake_name, your_name
from app.web.pages.parts.rule_sets import RuleSet

_SLOTS_BY_PHASE: dict[str, tuple[GameSlot, ...]] = {
    "setup": ("setup_notice", "decline"),
    "battle": ("give_up", "battle_tools", "battle_links", "battle_note"),
    "over": ("result_card", "result_praise", "result_next", "result_note", "result_share"),
}


async def game_page(request: Request, game: SeatView, template: str, **context: Any) -> Response:
    pages, slots = mode_pages(request, game.mode), _SLOTS_BY_PHASE[game.view.phase]
    return page(
        request,
        template,
        slots=await game_slots(request, game, "head", "header", "menu", "live", *slots),
        opponent=OpponentPanel(request, game),
        game=game,
        scenery=RuleSet(game.view.rules).scenery,
        brief=pages.brief(game.origin_id) if pages.brief else "",
        you=your_name(game),
        them=their_name(game),
        lake_names={
            "yours": your_lake_name(game),
            "theirs": _(pages.lake_name) if pages.lake_name else their_lake_name(game),
        },
        **context,
    )
