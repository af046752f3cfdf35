"""Two hidden fleets that give the same reports must give the player the same pages and JSON."""

from contextlib import asynccontextmanager
from random import Random

import httpx
import pytest

from app.engine.grid import squares_of
from app.engine.presets import PRESETS
from app.engine.report import announce
from app.engine.shuffle import shuffle
from app.service.service import Service
from app.settings import Settings
from app.web.factory import create_app
from app.web.pages.rule_codes import rules_from
from tests.pages.visitor import HTMX

pytestmark = pytest.mark.anyio

TOKEN = "0123456789abcdef" * 2
HOUSE_RULES = ["8x9_4-3-3_1_announced_touching", "9x9_4-3-2_2_silent_pooled"]


def alike_games(rules, rng):
    """Two fleets, and volleys that both answer alike. The volleys hit as often as they can."""
    fleets = shuffle(rules, rng), shuffle(rules, rng)
    size = rules.volley_size(len(rules.fleet), rules.grid.size)
    fired, volleys, hits = 0, [], 0
    for _ in range(4):
        unfired = squares_of(rules.grid.everywhere & ~fired)
        tries = [rng.sample(unfired, size) for _ in range(300)]
        told = [[announce(rules, fleet, fired, volley) for fleet in fleets] for volley in tries]
        report = max((one for one, other in told if one == other), key=lambda one: one.hits)
        volleys.append([rules.grid.names[square] for square in report.squares])
        fired, hits = fired | report.volley, hits + report.hits
    return (fleets, volleys) if hits >= 2 else alike_games(rules, rng)


@asynccontextmanager
async def seated_against(hidden):
    app = create_app(Settings(store="memory://", rate_limit=False))
    service = app.state.service = Service("memory://", hop_rng=Random(1))

    async def hide(*_):
        return hidden

    service.dealer.hide = hide
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(app),
        base_url="http://127.0.0.1",
        cookies={"sea_battle_player": TOKEN},
        headers={"Authorization": f"Bearer {TOKEN}"},
    ) as client:
        try:
            yield client
        finally:
            await service.close()


async def all_that_is_sent(code, boats, hidden, volleys):
    async with seated_against(hidden) as client:
        started = await client.post("/games", data={"rules": code, "boats": boats})
        path, sent = started.headers["location"], []

        async def tap(**fields):
            form = {"version": view["version"], **fields}
            sent.append(await client.post(f"{path}/tap", data=form, headers=HTMX))
            sent.extend([await client.get(path), await client.get(f"/api/v1{path}")])
            return sent[-1].json()

        view = (await client.get(f"/api/v1{path}")).json()
        view = await tap(do="assistant")
        for volley in volleys:
            if len(volley) == view["shots_allowed"]:  # until a lost boat shrinks the volley
                view = await tap(do="fire", aim=" ".join(volley))
    assert len(view["your_volleys"]) >= 2
    text = "\n".join(answer.text for answer in sent)
    return text.replace(view["id"], "").replace(view["seal"], "").replace(view["seal"][:8], "")


@pytest.mark.parametrize("code", [*PRESETS, *HOUSE_RULES])
async def test_what_is_sent_depends_on_the_reports_alone(code):
    rules, rng = rules_from(code), Random(code)
    (one, other), volleys = alike_games(rules, rng)
    boats = shuffle(rules, rng).text(rules.grid)
    assert one != other
    sent = [await all_that_is_sent(code, boats, hidden, volleys) for hidden in (one, other)]
    assert sent[0].splitlines() == sent[1].splitlines()
