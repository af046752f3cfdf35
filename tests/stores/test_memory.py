import pytest

from app.service.stores.base import Write
from app.service.stores.memory import MemoryStore

pytestmark = pytest.mark.anyio


async def test_at_its_limit_the_longest_unchanged_game_goes():
    store = MemoryStore(most_games=2)
    first, second, third = (Write(n, b"one", 1, 0, True, {"ann": n.encode()}) for n in "abc")
    await store.save(first, None)
    await store.save(second, None)
    await store.save(first._replace(record=b"two", lines=None), b"one")
    await store.save(third, None)
    assert [await store.load(name) for name in "abc"] == [b"two", None, b"one"]
    assert await store.lines("ann", None) == [b"c", b"a"]
