"""The places where games are kept, and the URLs that choose between them."""

from importlib.util import find_spec
from pathlib import Path

from app.service.errors import StoreRefused
from app.service.stores.base import Store
from app.service.stores.memory import MemoryStore
from app.service.stores.sqlite import SqliteStore

_SQLITE = "sqlite:///"


def open_store(url: str) -> Store:
    """Raises `StoreRefused`. No refusal repeats the URL, which may hold a password."""
    if url == "memory://":
        return MemoryStore()
    if url.startswith(_SQLITE) and url != _SQLITE:
        return SqliteStore(Path(url.removeprefix(_SQLITE)))
    if url.startswith(("redis://", "rediss://")):
        return _open_redis(url)
    raise StoreRefused("The store must be sqlite:///PATH, memory:// or redis://HOST:PORT/DB.")


def _open_redis(url: str) -> Store:
    if find_spec("redis") is None:
        raise StoreRefused("A Redis store needs the redis extra: install 'sea-battle[redis]'.")
    from app.service.stores.redis import RedisStore

    return RedisStore(url)
