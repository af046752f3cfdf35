"""Memory in front of each store: eviction, races and retention."""

import asyncio
import time
from operator import is_

import pytest

from app.hop import Level
from app.service import service as service_module
from app.service.clock import Clock
from app.service.documents import Documents
from app.service.games import interning
from app.service.games.cache import GameCache
from app.service.games.expiry import DAY, expire_games
from app.storage import open_store
from tests.service.matches import new_match
from tests.support.services import ANN, LAKE, eventually, hop_battle, next_update, refused

pytestmark = pytest.mark.anyio


@pytest.fixture
async def live(store_url):
    store = open_store(store_url)
    yield GameCache(store, Clock(Documents(store), store.shared), most_games=3)
    await store.close()


async def count_up(match):
    await asyncio.sleep(0)  # as when Hop thinks in another process
    return match._replace(version=match.version + 1)


async def test_games_beyond_the_limit_leave_memory_and_come_back(live):
    matches = [await live.add(new_match()) for _ in range(5)]
    assert len(live) == 3
    assert [await live.get(match.id) for match in matches] == matches
    assert len(live) == 3


async def test_the_game_in_use_is_the_one_that_stays(live):
    busy = await live.add(new_match())
    for _ in range(5):
        await live.add(new_match())
        assert await live.get(busy.id) is busy


async def test_games_share_one_copy_of_a_move_whether_played_or_loaded(live):
    async def fire(match):
        return match.with_game(match.game.fire(match.game.turn, [len(match.game.moves)]))

    twins = [await live.add(new_match().started_by(0).started_by(1)) for _ in range(2)]
    for _ in range(2 * interning.BATCH):
        played, other = [(await live.change(twin.id, fire)).game for twin in twins]
    live.evict_idle(0)
    for game in other, (await live.get(twins[1].id)).game:
        assert game == played
        assert all(map(is_, game.moves, played.moves))
        assert all(map(is_, game.charts[1].reports, played.charts[1].reports))


async def test_idle_games_leave_memory_and_come_back(live):
    match = await live.add(new_match())
    live.evict_idle(3600)
    assert len(live) == 1
    live.evict_idle(0)
    assert len(live) == 0
    assert await live.get(match.id) == match


async def test_racing_edits_each_see_the_one_before(live):
    match = await live.add(new_match())
    results = await asyncio.gather(*(live.change(match.id, count_up) for _ in range(40)))
    assert [result.version for result in results] == list(range(2, 42))
    assert results[-1].revision == 41


async def test_an_edit_survives_its_game_leaving_memory_meanwhile(live):
    async def edit(match):
        live.evict_idle(0)
        return await count_up(match)

    match = await live.add(new_match())
    await live.change(match.id, edit)
    assert (await live.get(match.id)).version == 2


async def test_an_edit_that_fails_or_changes_nothing_writes_nothing(live):
    async def fail(_):
        raise ZeroDivisionError

    async def leave_alone(match):
        return match

    match = await live.add(new_match())
    with pytest.raises(ZeroDivisionError):
        await live.change(match.id, fail)
    await live.change(match.id, leave_alone)
    live.evict_idle(0)
    assert await live.get(match.id) == match


async def test_adding_a_taken_id_gives_the_match_that_has_it(live):
    match = await live.add(new_match())
    assert await live.add(new_match()._replace(id=match.id)) == match


@pytest.mark.parametrize("game_id", ["0" * 16, "", "*", "\ud800", "\0", "A" * 16])
async def test_an_unknown_id_is_not_found(live, game_id):
    with refused("unknown_game"):
        await live.change(game_id, count_up)


async def test_the_service_clears_idle_games_by_itself(start_service, monkeypatch):
    monkeypatch.setattr(service_module, "_EVICT_EVERY", 0.01)
    monkeypatch.setattr(service_module, "IDLE_SECONDS", 0)
    service = await start_service("memory://")
    seen = await hop_battle(service)

    async def memory_is_empty():
        return len(service._cache) == 0

    await eventually(memory_is_empty)
    assert await service.play.look(seen.id, ANN) == seen


@pytest.mark.parametrize(
    ("keep_days", "kept"),
    [
        (None, {("setup", 10), ("battle", 10), ("battle", 40), ("battle", 4000)}),
        (365, {("setup", 10), ("battle", 10), ("battle", 40)}),
        (5, set()),
    ],
)
async def test_old_games_expire(store_url, monkeypatch, keep_days, kept):
    service, now, games = service_module.Service(store_url, keep_days), time.time(), {}
    for age in 4000, 40, 10:
        with monkeypatch.context() as past:
            past.setattr(time, "time", lambda age=age: now - age * DAY)
            games["battle", age] = await hop_battle(service)
            games["setup", age] = await service.games.against_hop(ANN, LAKE, Level.EASY, "you")
    await service.start()

    async def only_the_kept_are_listed():
        listed = {line.game_id for line in await service.games.games_of(ANN)}
        return listed == {games[kind].id for kind in kept}

    await eventually(only_the_kept_are_listed)
    with refused("unknown_game"):
        await next_update(service.watch(games["setup", 40].id, ANN))
    await service.close()


async def test_a_game_that_began_long_ago_is_kept_for_its_last_move(store_url, monkeypatch):
    service, now = service_module.Service(store_url, 5), time.time()
    with monkeypatch.context() as past:
        past.setattr(time, "time", lambda: now - 40 * DAY)
        played, forgotten = await hop_battle(service), await hop_battle(service)
    await service.play.fire(played.id, ANN, [0])
    await expire_games(service._store, keep_days=5)
    assert [line.game_id for line in await service.games.games_of(ANN)] == [played.id]
    with refused("unknown_game"):
        await service.play.look(forgotten.id, ANN)
    await service.close()
