"""Format 1 stores become documents and indexes. tests/durability plays the games in them."""

import shutil
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import closing

import pytest

from app.storage import Delete, Entry, Put, StoreRefused, migrations
from tests.storage.helpers import REDIS_SAMPLE, SQLITE_SAMPLE, failing, keys_in, put, run_sql
from tests.support.server import ROOT

pytestmark = pytest.mark.anyio


@pytest.fixture
def old_file(database):
    database.parent.mkdir()
    return shutil.copyfile(SQLITE_SAMPLE, database)


def format_1_rows(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as old:
        return [old.execute(f"SELECT * FROM {table}").fetchall() for table in ("games", "listings")]


async def assert_holds(store, games, listings):
    found = await store.get_many([f"game/{game_id}" for game_id, *_ in games])
    assert [document.body for document in found] == [record for *_, record in games]
    indexes = defaultdict(set)
    for game_id, updated, started, _ in games:
        index = "games/started" if started else "games/unstarted"
        indexes[index].add((f"game/{game_id}", updated, b""))
    for game_id, owner, at, line in listings:
        indexes[f"games-of/{owner}"].add((f"game/{game_id}", at, line))
    assert len(indexes) >= 3
    for index, hits in indexes.items():
        assert set(await store.scan(index)) == hits


async def test_both_samples_hold_the_same_games(old_file, url, redis_server, start_store):
    rows = format_1_rows(old_file)
    redis_server.load(REDIS_SAMPLE)
    for each in url, redis_server.url:
        await assert_holds(await start_store(each), *rows)
    assert not [key for key in redis_server.dump() if ":list:" in key or key.endswith(":started")]


async def test_an_upgraded_file_is_one_that_format_1_servers_call_newer(old_file, url, start_store):
    await (await start_store(url)).close()
    assert run_sql(old_file, "PRAGMA application_id") == [(int.from_bytes(b"SeaB"),)]
    assert run_sql(old_file, "PRAGMA user_version")[0][0] > 1


async def test_one_more_step_upgrades_a_good_file(url, database, start_store, monkeypatch):
    store = await start_store(url)
    version = await put(store, "game/a")
    await store.close()
    steps = [*migrations.MIGRATIONS, lambda db: db.execute("ALTER TABLE documents ADD extra")]
    for module in "migrations", "sqlite_file":
        monkeypatch.setattr(f"app.storage.{module}.MIGRATIONS", steps)
    for _ in range(2):
        store = await start_store(url)
        assert await store.get("game/a") == (b"one", version)
        await store.close()
    assert run_sql(database, "SELECT extra FROM documents") == [(None,)]


async def test_rows_damaged_by_hand_do_not_stop_an_upgrade(old_file, url, start_store):
    (first, *_), (second, *_), *others = format_1_rows(old_file)[0]
    run_sql(old_file, "DELETE FROM games WHERE id = ?", first)  # which leaves its lines
    run_sql(old_file, "UPDATE games SET record = 7, updated = 'x' WHERE id = ?", second)
    store = await start_store(url)
    assert (await store.get(f"game/{second}")).body == b"7"
    listed = await store.count("games/started") + await store.count("games/unstarted")
    assert listed == len(others) + 1


# It stops at its third report of progress, and waits there to be killed.
_STALLING_UPGRADE = """
import asyncio, sys
from app.storage import migrations, open_store, redis
reports = []
def report(left):
    reports.append(left)
    if len(reports) == 3:
        print(*reports, flush=True)
        sys.stdin.read()
migrations.report_progress = redis.report_progress = report
migrations._GAMES_PER_REPORT, redis._REPORT_SECONDS, redis.PATIENCE_SECONDS = 1000, 0, 60
migrations._CACHE_KB = 100  # so that half-done work reaches the disk
asyncio.run(open_store(sys.argv[1]).start())
"""


def kill_half_way(url):
    command = [sys.executable, "-c", _STALLING_UPGRADE, url]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        reports = [int(word) for word in run.stdout.readline().split()]
        run.kill()
    assert reports[0] > reports[1] > reports[2] > 0


def many_games(count):
    games = [(f"{n:016x}", n + 0.5, n % 2, b"%d " % n * 400) for n in range(count)]
    return games, [(game_id, "ann", at - 0.25, b"line") for game_id, at, *_ in games]


async def test_a_file_survives_kill_9_during_its_upgrade(old_file, url, start_store, caplog):
    games, listings = many_games(3500)
    with closing(sqlite3.connect(old_file)) as old, old:
        old.executemany("INSERT INTO games VALUES (?, ?, ?, ?)", games)
        old.executemany("INSERT INTO listings VALUES (?, ?, ?, ?)", listings)
    rows = format_1_rows(old_file)
    kill_half_way(url)
    assert old_file.with_name(f"{old_file.name}-wal").stat().st_size > 100_000
    assert format_1_rows(old_file) == rows
    await assert_holds(await start_store(url), *rows)
    assert caplog.messages == [f"Upgrading the saved games: {len(rows[0]):,} to go."]


def write_format_1(client, game_id, updated, started, record, lines=None):
    """The commands of a format 1 server's script."""
    client.hset(f"sea-battle:game:{game_id}", mapping={"record": record, "version": 1})
    client.zrem(f"sea-battle:{'unstarted' if started else 'started'}", game_id)
    client.zadd(f"sea-battle:{'started' if started else 'unstarted'}", {game_id: updated})
    for owner, line in (lines or {}).items():
        client.hset(f"sea-battle:game:{game_id}", f"line:{owner}", line)
        client.zadd(f"sea-battle:list:{owner}", {game_id: updated})


async def test_redis_survives_kill_9_during_its_upgrade(redis_server, start_store, caplog):
    games, _ = many_games(1100)
    with redis_server.client.pipeline() as writes:
        for game in games:
            write_format_1(writes, *game, {"ann": b"line"})
        writes.execute()
    kill_half_way(redis_server.url)
    listings = [(game_id, "ann", at, b"line") for game_id, at, *_ in games]
    await assert_holds(await start_store(redis_server.url), games, listings)
    assert caplog.messages[0] == "Upgrading the saved games: 300 to go."


async def test_a_straggling_old_servers_writes_are_picked_up(redis_server, start_store):
    store, old = await start_store(redis_server.url), redis_server.client
    write_format_1(old, "a", 1, False, b"made", {"ann": b"a", "bob": b"b"})
    assert await store.scan("games-of/ann") == [("game/a", 1, b"a")]
    version = (await store.get("game/a")).version
    version = await store.commit([Put("game/a", version, b"made", {"other": Entry(0)})])

    write_format_1(old, "a", 2, True, b"moved")
    assert not await store.commit([Put("game/a", version, b"from a stale copy")])
    assert (await store.get("game/a")).body == b"moved"
    assert await store.scan("games-of/bob") == [("game/a", 1, b"b")]
    assert await store.scan("games/started") == [("game/a", 2, b"")]
    assert await store.count("games/unstarted") == 0

    write_format_1(old, "a", 3, True, b"bob left", {"ann": b"A"})
    assert await store.scan("games-of/bob") == []
    assert await store.scan("games-of/ann") == [("game/a", 3, b"A")]
    assert await keys_in(store, "other") == ["game/a"]

    old.delete("sea-battle:game:a")
    assert await store.get("game/a") is None
    assert await store.scan("games-of/ann") == []


async def test_what_format_1_unlisted_or_damaged_stays_out(redis_server, start_store):
    old = redis_server.client
    for game_id in "abc":
        write_format_1(old, game_id, 1, True, b"one", {"ann": b"line"})
    old.zrem("sea-battle:list:ann", "a")
    old.set("sea-battle:game:b", "rubbish")
    store = await start_store(redis_server.url)
    assert await keys_in(store, "games-of/ann") == ["game/c"]
    assert await store.commit([Delete("game/a", (await store.get("game/a")).version)])


async def test_a_newer_redis_is_left_untouched(redis_server, start_store):
    running = await start_store(redis_server.url)
    redis_server.load(REDIS_SAMPLE)
    redis_server.client.incr("sea-battle:format")
    before = redis_server.dump()
    with pytest.raises(StoreRefused, match="newer version"):
        await start_store(redis_server.url)
    for attempt in put(running, "game/a"), running.check():
        with failing("store_unreachable"):
            await attempt
    assert redis_server.dump() == before
