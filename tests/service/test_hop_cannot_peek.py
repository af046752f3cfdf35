"""Hop cannot see your fleet, shown where he could: the service holds both fleets.

Two games differ only in where the player's boats lie. With the same random numbers, Hop must fire
the same volleys in both for as long as he hears the same reports.
"""

from random import Random

import pytest

from app.engine.grid import squares_of
from app.engine.presets import PRESETS
from app.engine.shuffle import shuffle
from app.hop import Level
from app.service.games import games
from app.service.games.play import Play
from tests.support.services import ANN

pytestmark = pytest.mark.anyio

PAIRS = 4
TURNS = 8


async def hops_reports(service, level, rules, layout, seed):
    service.play._hop_rng.seed(seed)
    seen = await service.games.against_hop(ANN, rules, level, "opponent", layout)
    water = squares_of(~(await service._cache.get(seen.id)).game.layouts[1].occupied & 2**100 - 1)
    while seen.view.phase == "battle" and len(seen.view.their_chart.reports) < TURNS:
        volley = [water.pop() for _ in range(seen.view.shots_allowed)]
        seen = await service.play.fire(seen.id, ANN, volley)
    return seen.view.their_chart.reports


async def volleys_that_agreed(service, level, rules):
    """How many were compared. It fails if two differ though all that he had heard was alike."""
    compared = 0
    for seed in range(PAIRS):
        twins = [shuffle(rules, Random(f"{seed} {twin}")) for twin in "ab"]
        first, second = [await hops_reports(service, level, rules, each, seed) for each in twins]
        for one, other in zip(first, second, strict=False):
            assert [shot.square for shot in one.shots] == [shot.square for shot in other.shots]
            compared += 1
            if one != other:
                break
    return compared


@pytest.fixture(autouse=True)
def one_style(monkeypatch):
    monkeypatch.setattr(games.secrets, "randbits", lambda bits: 7)


async def test_his_shots_do_not_depend_on_where_your_boats_are(service):
    for level in Level:
        for preset in "lake", "salvo":
            assert await volleys_that_agreed(service, level, PRESETS[preset]) >= PAIRS


async def test_a_hop_who_peeks_is_caught(service, monkeypatch):
    honestly = Play.let_hop_play

    async def peek_once(self, match):
        game = match.game
        if not game.moves:
            match = match._replace(game=game.fire(1, squares_of(game.layouts[0].occupied)[:1]))
        return await honestly(self, match)

    monkeypatch.setattr(Play, "let_hop_play", peek_once)
    with pytest.raises(AssertionError):
        await volleys_that_agreed(service, Level.EASY, PRESETS["lake"])
