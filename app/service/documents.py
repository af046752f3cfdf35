"""Typed documents in the store, and transactions over any number of them.

A new kind of data is a subclass of `Document`. It needs no code in `app.storage`.
"""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from app import storage
from app.service.errors import store_unavailable
from app.storage import ABSENT, Change, Check, Delete, Entry, Put, Store

log = logging.getLogger(__name__)

DUE = "due"  # the index that the scheduler follows
MOST_ATTEMPTS = 25  # each lost attempt means that another write went through
_BACKOFF_SECONDS = 0.005
_MOST_COPIES = 5_000

Result = TypeVar("Result")


class Document(BaseModel):
    """Stored as JSON under `KIND/ID`. Give a new field a default, so that older ones still open."""

    model_config = ConfigDict(
        frozen=True, ser_json_bytes="base64", val_json_bytes="base64", hide_input_in_errors=True
    )

    kind: ClassVar[str]
    id: str

    @classmethod
    def key(cls, id: str) -> str:
        return f"{cls.kind}/{id}"

    def entries(self) -> Mapping[str, Entry]:
        """Its places in sorted indexes, by the index's name."""
        return {}

    def due(self) -> float | None:
        """When the scheduler should hand it to the handler for its kind."""
        return None

    def but(self, **changes: object) -> Self:
        """A changed copy. Unlike `model_copy`, it refuses a wrong name or type."""
        return self.model_validate(dict(self) | changes, extra="forbid")


Doc = TypeVar("Doc", bound=Document)


class Transaction:
    """Its writes are committed together, and only if nothing that it read has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[str, storage.Document | None] = {}
        self._writes: dict[str, Change] = {}

    async def get(self, model: type[Doc], id: str) -> Doc | None:
        """As this transaction has left it so far."""
        key = model.key(id)
        if written := self._writes.get(key):
            return model.model_validate_json(written.body) if isinstance(written, Put) else None
        return _parse(model, await self.read(key))

    async def get_many(self, model: type[Doc], ids: Iterable[str]) -> list[Doc]:
        """Those that exist, in one trip to the store."""
        ids = list(ids)
        unread = [key for key in map(model.key, ids) if key not in self._read]
        self._read.update(zip(unread, await self._store.get_many(unread), strict=True))
        return [document for id in ids if (document := await self.get(model, id))]

    def put(self, document: Document) -> None:
        """One that was not read first is taken to be new."""
        key = document.key(document.id)
        earlier = _parse(type(document), self._read.get(key))
        entries = dict.fromkeys(_entries(earlier) if earlier else ()) | _entries(document)
        self.write(Put(key, self._version(key), document.model_dump_json().encode(), entries))

    def delete(self, document: Document) -> None:
        """It must have been read in this transaction."""
        key = document.key(document.id)
        self.write(Delete(key, self._version(key)))

    async def read(self, key: str) -> storage.Document | None:
        """Bytes, for games, which have a codec of their own."""
        if key not in self._read:
            self._read[key] = await self._store.get(key)
        return self._read[key]

    def write(self, change: Change) -> None:
        self._writes[change.key] = change

    async def commit(self) -> bool:
        if not self._writes:
            return True
        checks = [Check(key, self._version(key)) for key in self._read if key not in self._writes]
        return await self._store.commit([*checks, *self._writes.values()]) is not None

    def _version(self, key: str) -> int:
        stored = self._read.get(key)
        return stored.version if stored else ABSENT


class Documents:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.scan = store.scan
        self.count = store.count
        self._copies: dict[str, Any] = {}  # by key, oldest first; None for one that is absent
        store.listen(self._drop_copy)

    async def get(self, model: type[Doc], id: str) -> Doc | None:
        """Where no other server writes, a copy stays true until it is written here."""
        key = model.key(id)
        if self._store.shared:
            return _parse(model, await self._store.get(key))
        if key not in self._copies:
            if len(self._copies) >= _MOST_COPIES:
                del self._copies[next(iter(self._copies))]
            self._copies[key] = _parse(model, await self._store.get(key))
        document: Doc | None = self._copies[key]
        return document

    async def get_many(self, model: type[Doc], ids: Iterable[str]) -> list[Doc]:
        """Those that exist."""
        return await Transaction(self._store).get_many(model, ids)

    async def transact(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """`work` runs again if someone else wrote first. If it raises, nothing is written."""
        for attempt in range(MOST_ATTEMPTS):
            transaction = Transaction(self._store)
            result = await work(transaction)
            if await transaction.commit():
                return result
            await asyncio.sleep(random.uniform(0, attempt * _BACKOFF_SECONDS))
        raise store_unavailable("too_many_writers")

    async def update(self, blank: Doc, edit: Callable[[Doc], Doc]) -> Doc:
        """Change one document, starting from `blank` if there is none with its id."""

        async def work(transaction: Transaction) -> Doc:
            before = await transaction.get(type(blank), blank.id) or blank
            if (after := edit(before)) != before:
                transaction.put(after)
            return after

        return await self.transact(work)

    async def delete(self, model: type[Document], id: str) -> None:
        """Even if it is damaged."""

        async def work(transaction: Transaction) -> None:
            if stored := await transaction.read(model.key(id)):
                transaction.write(Delete(model.key(id), stored.version))

        await self.transact(work)

    def _drop_copy(self, key: str, _version: int) -> None:
        self._copies.pop(key, None)


def id_in(key: str) -> str:
    return key.partition("/")[2]


def _entries(document: Document) -> dict[str, Entry]:
    due = document.due()
    return {**document.entries(), **({} if due is None else {DUE: Entry(due)})}


def _parse(model: type[Doc], stored: storage.Document | None) -> Doc | None:
    try:
        return model.model_validate_json(stored.body) if stored else None
    except ValidationError:
        log.error("A stored %s is damaged.", model.kind)  # its id or content may be a secret
        raise store_unavailable("store_unreadable") from None
