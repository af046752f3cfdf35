"""Two services on one real Redis."""

import asyncio

import pytest

from app.engine.errors import Unavailable
from app.service.core import subscriptions as watching
from app.service.games.views import GameUpdate
from app.storage import redis as redis_store
from tests.support.services import (
    ANN,
    BOB,
    LAKE,
    eventually,
    friends_battle,
    hop_battle,
    next_update,
    refused,
    refused_saying,
)

pytestmark = pytest.mark.anyio


@pytest.fixture
async def pair(redis_server, start_service):
    return await start_service(redis_server.url), await start_service(redis_server.url)


@pytest.fixture
def quick_beat(monkeypatch):
    monkeypatch.setattr(watching, "BEAT_SECONDS", 0.05)


@pytest.fixture
def no_beat(monkeypatch):
    monkeypatch.setattr(watching, "BEAT_SECONDS", 1e6)
    monkeypatch.setattr(watching, "LEASE_SECONDS", 1e6)


async def until_both_listen(redis_server):
    async def both_listen():
        return redis_server.client.pubsub_numsub("sea-battle:news:0")[0][1] == 2

    await eventually(both_listen)


async def until_connected(updates):
    while not (await next_update(updates)).friend_connected:
        pass


async def test_neither_answers_from_a_stale_copy(pair):
    game = await hop_battle(pair[0])
    for square in range(12):
        mover, other = pair[square % 2], pair[1 - square % 2]
        game = await mover.play.fire(game.id, ANN, [square], game.version)
        assert await other.play.look(game.id, ANN) == game
    await pair[0].play.resign(game.id, ANN)
    await pair[0].games.erase_record(ANN)
    with refused("unknown_game"):
        await pair[1].play.look(game.id, ANN)


async def test_a_copy_from_a_history_that_redis_lost_is_not_trusted(pair, redis_server):
    game = await hop_battle(pair[0])
    key = f"sea-battle:game:{game.id}"
    earlier = redis_server.client.hgetall(key)
    await pair[0].play.fire(game.id, ANN, [1])
    redis_server.client.hset(key, mapping=earlier)
    other_history = await pair[1].play.fire(game.id, ANN, [2])
    assert await pair[0].play.look(game.id, ANN) == other_history


async def test_racing_moves_all_land_exactly_once(pair):
    game = await hop_battle(pair[0])
    shots = [each.play.fire(game.id, ANN, [square]) for square in range(10) for each in pair]
    answers = await asyncio.gather(*shots, return_exceptions=True)
    refusals = [answer.code for answer in answers if isinstance(answer, Exception)]
    assert refusals == ["already_fired"] * 10
    final = await pair[1].play.look(game.id, ANN)
    assert (final.view.your_chart.fired, final.version) == (2**10 - 1, game.version + 10)


async def test_moves_presence_and_deletion_cross_at_once(no_beat, pair, redis_server):
    await until_both_listen(redis_server)
    game = await pair[0].games.invite_friend(ANN, LAKE, "you")
    anns = pair[0].play.watch(game.id, ANN)
    assert await next_update(anns) == GameUpdate(1, False)
    await pair[1].games.join(game.invite, BOB)
    assert await next_update(anns) == GameUpdate(2, False)
    bobs = pair[1].play.watch(game.id, BOB)
    assert await next_update(bobs) == await next_update(anns) == GameUpdate(2, True)
    await bobs.aclose()
    assert await next_update(anns) == GameUpdate(2, False)
    await pair[1].rematches.call_off(game.id, BOB)
    assert await next_update(anns) is None


async def test_a_server_that_closes_takes_its_watchers_with_it(no_beat, pair, redis_server):
    await until_both_listen(redis_server)
    game = await friends_battle(pair[0])
    anns, bobs = pair[0].play.watch(game.id, ANN), pair[1].play.watch(game.id, BOB)
    await next_update(bobs)
    await until_connected(anns)
    await pair[1].close()
    assert not (await next_update(anns)).friend_connected


async def test_the_watchers_of_a_killed_server_lapse(quick_beat, pair, redis_server, monkeypatch):
    monkeypatch.setattr(watching, "LEASE_SECONDS", 1.0)
    monkeypatch.setattr(watching, "_TIDY_SECONDS", 0.1)
    game = await friends_battle(pair[0])
    anns, bobs = pair[0].play.watch(game.id, ANN), pair[1].play.watch(game.id, BOB)
    await next_update(bobs)
    await until_connected(anns)
    await pair[1].core.scheduler.close()  # it falls silent, with no goodbye
    assert not (await next_update(anns)).friend_connected
    await anns.aclose()

    async def nothing_is_left():
        return not redis_server.client.keys("*present*")

    await eventually(nothing_is_left)


async def test_a_missed_event_is_made_up_for(quick_beat, pair, redis_server):
    game = await hop_battle(pair[0])
    anns = pair[0].play.watch(game.id, ANN)
    await next_update(anns)
    redis_server.client.execute_command("ACL", "SETUSER", "default", "-subscribe")
    redis_server.client.client_kill_filter(_type="pubsub")
    fired = await pair[1].play.fire(game.id, ANN, [0])
    assert (await next_update(anns)).version == fired.version


async def test_play_and_watches_resume_after_redis_is_killed(no_beat, pair, redis_server):
    game = await hop_battle(pair[0])
    anns = pair[0].play.watch(game.id, ANN)
    await next_update(anns)
    redis_server.kill()
    for attempt in pair[0].play.look(game.id, ANN), hop_battle(pair[1]), pair[0].check():
        with refused("store_unavailable"):
            await attempt
    redis_server.start()
    await until_both_listen(redis_server)
    fired = await pair[1].play.fire(game.id, ANN, [0], game.version)
    assert (await next_update(anns)).version == fired.version


async def test_a_silent_redis_is_given_up_on_once_not_by_each_request(pair, redis_server, caplog):
    game = await hop_battle(pair[0])
    with redis_server.frozen(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(redis_store, "TIMEOUT_SECONDS", 0.5)
        shots = [pair[0].play.fire(game.id, ANN, [square]) for square in range(100)]
        async with asyncio.timeout(40):
            answers = await asyncio.gather(*shots, return_exceptions=True)
    assert all(isinstance(answer, Unavailable) for answer in answers)
    assert 1 <= caplog.text.count("Redis cannot be used") <= 4
    after = await eventually(lambda: pair[0].play.look(game.id, ANN))
    assert after.view.your_chart.fired in (0, 1)  # the first had been sent, and may yet land


async def test_a_full_redis_refuses_the_move_and_keeps_the_game(pair, redis_server):
    game = await hop_battle(pair[0])
    redis_server.client.config_set("maxmemory", 1)
    for attempt in pair[0].play.fire(game.id, ANN, [0]), pair[0].check():
        with refused("store_unavailable"):
            await attempt
    assert await pair[0].play.look(game.id, ANN) == game


async def test_one_damaged_game_leaves_the_others(pair, redis_server):
    damaged, sound = await hop_battle(pair[0]), await hop_battle(pair[0])
    redis_server.client.hset(
        f"sea-battle:game:{damaged.id}", mapping={"record": "rubbish", "stamp": 2}
    )
    with refused("damaged_game"):
        await pair[0].play.look(damaged.id, ANN)
    await pair[0].play.fire(sound.id, ANN, [0])
    assert len(await pair[0].games.games_of(ANN)) == 2


async def test_a_game_from_a_newer_server_is_left_for_that_server(pair, redis_server):
    game = await hop_battle(pair[0])
    key = f"sea-battle:game:{game.id}"
    newer = b"9" + redis_server.client.hget(key, "record")[1:]
    redis_server.client.hset(key, mapping={"record": newer, "stamp": 2})
    with refused_saying(Unavailable, "newer version"):
        await pair[0].play.resign(game.id, ANN)
    assert redis_server.client.hget(key, "record") == newer


async def test_a_deleted_game_leaves_no_keys(pair, redis_server):
    game = await hop_battle(pair[0])
    await pair[0].play.resign(game.id, ANN)
    await pair[0].games.erase_record(ANN)
    assert set(redis_server.client.keys()) == {
        b"sea-battle:format",
        b"sea-battle:document:push-key/site",
        b"sea-battle:document:upgraded/documents",
        b"sea-battle:document:upgraded/friendships",
    }
