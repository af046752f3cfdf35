"""Typed documents in the store, and transactions over any number of them.

A new kind of data is a subclass of `Document`. It needs no code in `app.storage`.
"""

import asyncio
import logging
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from typing import Any, ClassVar, Self, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache
from pydantic import BaseModel, ConfigDict, ValidationError

from app.storage import ABSENT, Check, Delete, Entry, Put, Store, Stored, StoreFailed

log = logging.getLogger(__name__)

# The indexes that the scheduler follows: by the time of day, and by running time.
DUE, DEADLINES = "due", "deadlines"
MOST_ATTEMPTS = 25  # each lost attempt means that another write went through
TURN_SECONDS = 1.0
_BACKOFF_SECONDS = 0.005
_MOST_COPIES = 5_000

Result = TypeVar("Result")


class Document(BaseModel):
    """Stored as JSON under `KIND/ID`. Give a new field a default, so that older ones still open.

    Each subclass's docstring says what it holds, what its id is and when it is deleted.
    """

    model_config = ConfigDict(
        frozen=True, ser_json_bytes="base64", val_json_bytes="base64", hide_input_in_errors=True
    )

    kind: ClassVar[str]
    id: str

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        MODELS[cls.kind] = cls

    @classmethod
    def key(cls, id: str) -> str:
        return f"{cls.kind}/{id}"

    def entries(self) -> Mapping[str, Entry]:
        """Its places in sorted indexes, by the index's name."""
        return {}

    def due(self) -> float | None:
        """When the scheduler should hand it to the handler for its kind."""
        return None

    def deadline(self) -> float | None:
        """Like `due`, in running time: for a limit on a player, which no outage may use up."""
        return None

    def delete_at(self) -> float | None:
        """When the scheduler should delete it. That needs no handler."""
        return None

    def replace(self, **changes: object) -> Self:
        """A changed copy. Unlike `model_copy`, it refuses a wrong name or type."""
        return self.model_validate(dict(self) | changes, extra="forbid")


Doc = TypeVar("Doc", bound=Document)
MODELS: dict[str, type[Document]] = {}  # by kind


class Transaction:
    """Its writes are committed together, and only if nothing that it read has changed.

    Reads by key see its own earlier writes. Scans of an index do not.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[str, Stored | None] = {}
        self._written: dict[str, Stored | None] = {}
        self.changes: list[Put | Delete] = []
        self._effects: list[Callable[[], object]] = []

    async def get(self, model: type[Doc], id: str) -> Doc | None:
        return _parse(model, await self.read(model.key(id)))

    async def get_many(self, model: type[Doc], ids: Iterable[str]) -> list[Doc]:
        """Those that exist, in one trip to the store."""
        ids = list(ids)
        unread = [key for key in map(model.key, ids) if key not in self._read]
        self._read.update(zip(unread, await self._store.get_many(unread), strict=True))
        return [document for id in ids if (document := await self.get(model, id))]

    async def listed(self, model: type[Doc], index: str) -> list[Doc]:
        """The documents in an index, highest score first."""
        hits = await self._store.scan(index, descending=True)
        return await self.get_many(model, (id_in(hit.key) for hit in hits))

    def put(self, document: Document) -> None:
        """One that was not read first is taken to be new."""
        key = document.key(document.id)
        earlier = _parse(type(document), self._written.get(key, self._read.get(key)))
        entries = dict.fromkeys(_entries(earlier) if earlier else ()) | _entries(document)
        self.write(Put(key, self._version(key), document.model_dump_json().encode(), entries))

    def delete(self, document: Document) -> None:
        """It must have been read in this transaction."""
        key = document.key(document.id)
        self.write(Delete(key, self._version(key)))

    async def discard(self, key: str) -> None:
        """Delete whatever is under this key, without parsing it."""
        if stored := await self.read(key):
            self.write(Delete(key, stored.version))

    async def read(self, key: str) -> Stored | None:
        """The raw bytes, for games, which have a codec of their own."""
        if key in self._written:
            return self._written[key]
        if key not in self._read:
            self._read[key] = await self._store.get(key)
        return self._read[key]

    def write(self, change: Put | Delete) -> None:
        self.changes.append(change)
        written = Stored(change.body, change.version) if isinstance(change, Put) else None
        self._written[change.key] = written

    def afterwards(self, effect: Callable[[], object]) -> None:
        """Call this once the writes are committed. Unlike the work, it never runs twice."""
        self._effects.append(effect)

    def scrub_afterwards(self) -> None:
        """Say that this erases a name, so that no old copy of it stays in the store's files."""
        self.afterwards(self._store.scrub_soon)

    async def commit(self) -> bool:
        if not self.changes:
            return True
        checks = [Check(key, self._version(key)) for key in self._read if key not in self._written]
        if await self._store.commit([*checks, *self.changes]) is None:
            return False
        for effect in self._effects:
            effect()
        return True

    async def outdated_key(self) -> str:
        """The first key that someone has written since this read it, or an empty one."""
        keys = list(self._read)
        versions = zip(keys, await self._store.versions(keys), strict=True)
        return next((key for key, version in versions if version != self._version(key)), "")

    def _version(self, key: str) -> int:
        stored = self._read.get(key)
        return stored.version if stored else ABSENT


class Documents:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.scan = store.scan
        self.count = store.count
        self.scrub_soon = store.scrub_soon
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._copies: LRUCache[str, Any] = LRUCache(_MOST_COPIES)  # None for one that is absent
        store.listen(self._drop_copy)

    async def get(self, model: type[Doc], id: str) -> Doc | None:
        """The document, or None. It is cached unless other servers may write it."""
        key = model.key(id)
        if self._store.may_change_unheard(key):
            return _parse(model, await self._store.get(key))
        if key not in self._copies:
            self._copies[key] = _parse(model, await self._store.get(key))
        document: Doc | None = self._copies[key]
        return document

    async def get_many(self, model: type[Doc], ids: Iterable[str]) -> list[Doc]:
        """Those that exist."""
        return await Transaction(self._store).get_many(model, ids)

    async def listed(self, model: type[Doc], index: str) -> list[Doc]:
        """The documents in an index, highest score first."""
        return await Transaction(self._store).listed(model, index)

    async def transact(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """`work` runs again if someone else wrote first. If it raises, nothing is written.

        Those who lose queue up for the document that they lost on. Otherwise a crowd would all
        try again after each sync, and only one of them could win each time.
        """
        async with AsyncExitStack() as turn:
            lost_on = ""
            for attempt in range(MOST_ATTEMPTS):
                transaction = Transaction(self._store)
                result = await work(transaction)
                if await transaction.commit():
                    return result
                if (key := await transaction.outdated_key()) not in ("", lost_on):
                    await turn.aclose()
                    await turn.enter_async_context(self._queue_for(lost_on := key))
                else:  # it lost to another server, or to a first attempt
                    await asyncio.sleep(random.uniform(0, attempt * _BACKOFF_SECONDS))
        raise StoreFailed("too_many_writers")

    async def update(self, blank: Doc, edit: Callable[[Doc], Doc]) -> Doc:
        """Change one document, starting from `blank` if there is none with its id."""

        async def work(transaction: Transaction) -> Doc:
            before = await transaction.get(type(blank), blank.id) or blank
            if (after := edit(before)) != before:
                transaction.put(after)
            return after

        return await self.transact(work)

    async def edit(self, model: type[Doc], id: str, change: Callable[[Doc], Doc | None]) -> None:
        """Change one document if there is one. A change to None deletes it."""

        async def work(transaction: Transaction) -> None:
            if (before := await transaction.get(model, id)) and (after := change(before)) != before:
                if after:
                    transaction.put(after)
                else:
                    transaction.delete(before)

        await self.transact(work)

    async def merge(
        self, model: type[Doc], combine: Callable[[Doc, Doc], Doc], old_id: str, new_id: str
    ) -> None:
        """Give a document a new id. If another has that id, keep `combine(moved, other)`."""

        async def work(transaction: Transaction) -> None:
            if moved := await transaction.get(model, old_id):
                transaction.delete(moved)
                other = await transaction.get(model, new_id)
                transaction.put((combine(moved, other) if other else moved).replace(id=new_id))

        await self.transact(work)

    async def delete(self, model: type[Document], id: str) -> None:
        """Delete a document, even a damaged one."""
        await self.transact(lambda transaction: transaction.discard(model.key(id)))

    @asynccontextmanager
    async def _queue_for(self, key: str) -> AsyncIterator[None]:
        """Wait for a turn at this key. A turn lapses, as its work may wait for one behind it."""
        await (queue := self._queues.setdefault(key, asyncio.Lock())).acquire()
        with ExitStack() as turn:
            turn.callback(queue.release)
            turn.callback(asyncio.get_running_loop().call_later(TURN_SECONDS, turn.close).cancel)
            yield

    def _drop_copy(self, key: str, _version: int) -> None:
        if key in self._copies:
            del self._copies[key]


def id_in(key: str) -> str:
    return key.partition("/")[2]


def _entries(document: Document) -> dict[str, Entry]:
    times = [time for time in (document.due(), document.delete_at()) if time is not None]
    scores = {DUE: min(times, default=None), DEADLINES: document.deadline()}
    timed = {index: Entry(score) for index, score in scores.items() if score is not None}
    return {**document.entries(), **timed}


def _parse(model: type[Doc], stored: Stored | None) -> Doc | None:
    try:
        return model.model_validate_json(stored.body) if stored else None
    except ValidationError:
        log.error("A stored %s is damaged.", model.kind)  # its id or content may be a secret
        raise StoreFailed("store_unreadable") from None
