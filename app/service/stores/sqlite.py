"""The default store: one SQLite file, used by one server.

Calls run on the event loop. A write takes less time than handing it to a thread would.
"""

import logging
import sqlite3
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from app.service.errors import Unavailable, store_unavailable
from app.service.stores.base import SWEEP_BATCH, Cutoffs, Write
from app.service.stores.sqlite_file import SCHEMA_VERSION, open_file

log = logging.getLogger(__name__)

# The casts let a record that was edited by hand into text be read and judged like any other.
_LOAD = "SELECT CAST(record AS BLOB) FROM games WHERE id = ?"
_INSERT = "INSERT OR IGNORE INTO games (updated, started, record, id) VALUES (?, ?, ?, ?)"
_UNCHANGED = "WHERE id = ? AND CAST(record AS BLOB) = ?"
_UPDATE = f"UPDATE games SET updated = ?, started = ?, record = ? {_UNCHANGED}"
_LINES = "SELECT CAST(line AS BLOB) FROM listings WHERE owner = ? ORDER BY at DESC LIMIT ?"
_NEXT_ROWS = "SELECT rowid, id, updated < iif(started, ?, ?) FROM games WHERE rowid > ? LIMIT ?"


class SqliteStore:
    copies_stay_fresh = True
    relay = None

    def __init__(self, path: Path) -> None:
        self._database, self._held = open_file(path)
        self._failing = False

    async def load(self, game_id: str) -> bytes | None:
        rows = self._read(_LOAD, game_id)
        return rows[0][0] if rows else None

    async def save(self, write: Write, replaces: bytes | None) -> bool:
        try:
            if write.lines is None:
                saved = self._put(write, replaces)
            else:
                saved = self._put_with_lines(write, replaces)
        except sqlite3.Error as error:
            raise self._failure(error) from error
        self._failing = False
        return saved

    async def delete(self, game_id: str, replaces: bytes) -> bool:
        return self._write(f"DELETE FROM games {_UNCHANGED}", game_id, replaces) == 1

    async def lines(self, owner: str, most: int | None) -> list[bytes]:
        return [line for (line,) in self._read(_LINES, owner, -1 if most is None else most)]

    async def unlist(self, owner: str, game_id: str) -> None:
        self._write("DELETE FROM listings WHERE game_id = ? AND owner = ?", game_id, owner)

    async def sweep(self, cutoffs: Cutoffs) -> AsyncIterator[list[str]]:
        after = 0
        while rows := self._read(
            _NEXT_ROWS, cutoffs.started, cutoffs.unstarted, after, SWEEP_BATCH
        ):
            after = rows[-1][0]
            if expired := [game_id for _, game_id, is_expired in rows if is_expired]:
                places = ",".join("?" * len(expired))
                self._write(f"DELETE FROM games WHERE id IN ({places})", *expired)
            yield expired

    async def check(self) -> None:
        """After a failure, only a write that works shows that the trouble is over."""
        self._read("SELECT 1 FROM games LIMIT 1")
        if self._failing:
            self._write(f"PRAGMA user_version = {SCHEMA_VERSION}")
            self._failing = False

    async def close(self) -> None:
        self._held.close()

    def _put(self, write: Write, replaces: bytes | None) -> bool:
        values = write.updated, int(write.started), write.record, write.game_id
        if replaces is None:
            return self._database.execute(_INSERT, values).rowcount == 1
        return self._database.execute(_UPDATE, (*values, replaces)).rowcount == 1

    def _put_with_lines(self, write: Write, replaces: bytes | None) -> bool:
        lines = (write.lines or {}).items()
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            if not self._put(write, replaces):
                return False
            database.execute("DELETE FROM listings WHERE game_id = ?", (write.game_id,))
            database.executemany(
                "INSERT INTO listings (game_id, owner, at, line) VALUES (?, ?, ?, ?)",
                [(write.game_id, owner, write.updated, line) for owner, line in lines],
            )
        return True

    def _read(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            log.error("The store could not be read: %s", error)
            raise store_unavailable("The saved games cannot be read just now.") from error

    def _write(self, statement: str, *values: object) -> int:
        try:
            return self._database.execute(statement, values).rowcount
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def _failure(self, error: sqlite3.Error) -> Unavailable:
        if not self._failing:
            log.error("The store could not be written: %s", error)
        self._failing = True
        full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        cause = "The server's disk is full" if full else "The server cannot save just now"
        return store_unavailable(f"{cause}, so nothing was changed. Try again later.")
