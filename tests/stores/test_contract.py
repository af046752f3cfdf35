"""What every store promises, checked on all three."""

import asyncio

import pytest

from app.service.stores import open_store
from app.service.stores.base import SWEEP_BATCH, Cutoffs, Write

pytestmark = pytest.mark.anyio


@pytest.fixture
async def store(store_url):
    store = open_store(store_url)
    yield store
    await store.close()


def write(game_id="g", record=b"one", updated=100.0, started=True, lines=None):
    return Write(game_id, record, 1, updated, started, lines)


async def sweep(store, cutoffs):
    return sorted([game_id async for batch in store.sweep(cutoffs) for game_id in batch])


async def test_an_empty_store_is_healthy_and_holds_nothing(store):
    await store.check()
    assert await store.load("g") is None
    assert await store.lines("ann", None) == []


async def test_any_bytes_come_back_as_they_went_in(store):
    record = bytes(range(256)) * 100
    assert await store.save(write(record=record), None)
    assert await store.load("g") == record


async def test_a_new_game_never_overwrites_another(store):
    await store.save(write(lines={"ann": b"first"}), None)
    assert not await store.save(write(record=b"two", lines={"ann": b"second"}), None)
    assert await store.load("g") == b"one"
    assert await store.lines("ann", None) == [b"first"]


async def test_a_write_from_a_stale_copy_changes_nothing(store):
    await store.save(write(), None)
    assert await store.save(write(record=b"two", lines={"ann": b"line"}), b"one")
    assert not await store.save(write(record=b"three"), b"one")
    assert not await store.save(write(record=b"three", lines={"bob": b"line"}), b"one")
    assert not await store.delete("g", b"one")
    assert await store.load("g") == b"two"
    assert (await store.lines("ann", None), await store.lines("bob", None)) == ([b"line"], [])


async def test_one_of_many_racing_writes_wins(store):
    await store.save(write(), None)
    rivals = [write(record=b"rival %d" % number) for number in range(50)]
    won = await asyncio.gather(*(store.save(rival, b"one") for rival in rivals))
    assert sum(won) == 1
    assert await store.load("g") == rivals[won.index(True)].record


async def test_a_deleted_game_leaves_no_lines_and_cannot_be_written_back(store):
    await store.save(write(lines={"ann": b"a", "bob": b"b"}), None)
    await store.save(write(record=b"two"), b"one")
    assert await store.delete("g", b"two")
    assert not await store.save(write(record=b"three"), b"two")
    assert await store.load("g") is None
    assert await store.lines("ann", None) == await store.lines("bob", None) == []


async def test_lines_are_kept_until_replaced_and_a_departed_owner_loses_theirs(store):
    await store.save(write(lines={"ann": b"a", "bob": b"b"}), None)
    await store.save(write(record=b"two"), b"one")
    assert await store.lines("ann", None) == [b"a"]
    await store.save(write(record=b"three", lines={"bob": b"B"}), b"two")
    assert (await store.lines("ann", None), await store.lines("bob", None)) == ([], [b"B"])


async def test_lines_come_newest_first(store):
    for time, name in enumerate("bca"):
        await store.save(write(name, updated=time, lines={"ann": name.encode()}), None)
    await store.save(write("c", b"two", updated=5, lines={"ann": b"C"}), b"one")
    await store.save(write("b", b"two", updated=6), b"one")
    assert await store.lines("ann", None) == [b"C", b"a", b"b"]
    assert await store.lines("ann", 2) == [b"C", b"a"]
    assert await store.lines("ann", 0) == []


async def test_unlisting_touches_one_list_only(store):
    await store.save(write(lines={"ann": b"a", "bob": b"b"}), None)
    await store.unlist("ann", "g")
    await store.unlist("ann", "unknown")
    assert (await store.lines("ann", None), await store.lines("bob", None)) == ([], [b"b"])
    assert await store.delete("g", b"one")


async def test_each_kind_of_game_expires_by_its_own_cutoff(store):
    games = {"a": (5, True), "b": (15, True), "c": (15, False), "d": (25, False)}
    for name, (updated, started) in games.items():
        await store.save(write(name, b"one", updated, started, {"ann": name.encode()}), None)
    assert await sweep(store, Cutoffs(unstarted=20, started=10)) == ["a", "c"]
    assert [name for name in games if await store.load(name)] == ["b", "d"]
    assert await store.lines("ann", None) == [b"d", b"b"]


async def test_starting_or_moving_saves_a_game_from_expiry(store):
    await store.save(write("starts", updated=15, started=False), None)
    await store.save(write("starts", b"two", updated=15), b"one")
    await store.save(write("moves", updated=5), None)
    await store.save(write("moves", b"two", updated=15), b"one")
    assert await sweep(store, Cutoffs(unstarted=20, started=10)) == []


async def test_a_sweep_goes_on_past_its_first_batch(store):
    for number in range(SWEEP_BATCH + 10):
        await store.save(write(str(number)), None)
    assert len(await sweep(store, Cutoffs(200, 200))) == SWEEP_BATCH + 10
