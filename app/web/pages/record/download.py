"""Download my games: one JSON file, written a game at a time. docs/api.md describes it."""

import json
from collections.abc import AsyncIterator

from fastapi import Request, Response
from starlette.responses import StreamingResponse

from app.coach.record import Tally
from app.i18n.nicknames import name_in_words
from app.service.core import Player
from app.service.games import SeatView
from app.service.service import Service
from app.web.api.answers import rules_json, view_json
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import CurrentPlayer
from app.web.security.costs import DOWNLOAD, costs
from app.web.state import service_of

router = PageRouter()

_HEADERS = {"Content-Disposition": 'attachment; filename="sea-battle-games.json"'}
_ALL = 1_000_000  # rule sets, on one page
_json = json.JSONEncoder(separators=(",", ":")).encode


@router.get("/games.json")
@costs(DOWNLOAD)
async def download(request: Request, player: CurrentPlayer) -> Response:
    service = service_of(request)
    record = await service.records.page(player, 1, _ALL)  # first, so that an outage is a 503
    rule_sets = [
        {
            "rules": rules_json(rules),
            "opponents": {o: _tally(t) for o, t in summary.tallies.items()},
        }
        for rules, summary in record.rule_sets
    ]
    totals = _tally(record.total) | {"rule_sets": rule_sets}
    parts = _parts(service, player, totals) if request.method == "GET" else ()
    return StreamingResponse(parts, 200, _HEADERS, "application/json")


async def _parts(service: Service, player: Player, record: dict[str, object]) -> AsyncIterator[str]:
    """The record comes last, with a short line on each game that a View has no room for."""
    lines, damaged = list[str](), list[str]()
    yield '{"games":['
    async for game_id, game in service.export.games(player):
        if game:
            yield f"{',' * bool(lines)}\n{_json(view_json(game))}"
            lines.append(_json(_line(game)))
        else:
            damaged.append(game_id)
    yield f'\n],"damaged":{_json(damaged)},"record":{_json(record)},"details":[\n'
    yield ",\n".join(lines) + "\n]}\n"


def _line(game: SeatView) -> dict[str, object]:
    return {
        "id": game.id,
        "kind": game.kind,
        "mode": game.mode.feature or None,
        "level": game.level,
        "their_name": name_in_words(game.their_name) or None,
        "began": game.created,
        "moved": game.moved,
        "hints": game.notebook.hints_taken,
        "skill": game.skill if game.earns_skill else None,
    }


def _tally(tally: Tally) -> dict[str, object]:
    figures = {"wins": tally.wins, "losses": tally.losses, "shots": tally.shots, "hits": tally.hits}
    return {**figures, "fewest_volleys": tally.best.volleys} if tally.best else {**figures}
