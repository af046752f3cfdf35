"""Opening a SQLite file: making it, refusing one that is not ours to use, and claiming it."""

import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from app.service.errors import StoreRefused

APPLICATION_ID = int.from_bytes(b"SeaB")
SCHEMA_VERSION = 1
_BUSY_SECONDS = 0.2  # only an operator's own write can keep the server waiting
_NOT_OURS = "is damaged, or is not a Sea Battle database"

# `updated` has no index: it would double the pages written by every move, to speed up a sweep.
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    id TEXT NOT NULL UNIQUE,
    updated REAL NOT NULL,
    started INTEGER NOT NULL,
    record BLOB NOT NULL
);
CREATE TABLE listings (
    game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
    owner TEXT NOT NULL,
    at REAL NOT NULL,
    line BLOB NOT NULL,
    UNIQUE (game_id, owner)
);
CREATE INDEX listings_by_owner ON listings (owner, at);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_EXPECTED_COLUMNS = """
SELECT id, updated, started, record, game_id, owner, at, line FROM games, listings LIMIT 0
"""


def open_file(path: Path) -> tuple[sqlite3.Connection, ExitStack]:
    """The connection, and what to close when done with it. Raises `StoreRefused`."""
    try:
        path = path.expanduser().resolve()  # so that every name for the file shares one lock
        with ExitStack() as held:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _create_private(path)
            _inspect(path)
            held.enter_context(closing(_claim(path)))
            database = held.enter_context(closing(_connect(path, "mode=rw", _BUSY_SECONDS)))
            _prepare(database)
            return database, held.pop_all()
    except (OSError, ValueError, RuntimeError, sqlite3.Error) as error:
        raise _refusal(path, _reason(error)) from error


def _create_private(path: Path) -> None:
    """SQLite gives its side files the permissions of the main one."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


def _connect(path: Path, options: str, timeout: float = 0) -> sqlite3.Connection:
    # The app may be built on one thread and then run on another.
    return sqlite3.connect(
        f"{path.as_uri()}?{options}",
        uri=True,
        timeout=timeout,
        isolation_level=None,
        check_same_thread=False,
    )


def _inspect(path: Path) -> None:
    """Read only, since closing a writable connection would fold the log into a refused file."""
    if not path.is_file():
        raise _refusal(path, "is not a file")
    has_log = path.with_name(f"{path.name}-wal").exists()
    with closing(_connect(path, "mode=ro" if has_log else "immutable=1", 1)) as database:
        if _is_blank(database) and path.stat().st_size != 1:  # SQLite reads one byte as none
            return
        if _pragma(database, "application_id") != APPLICATION_ID:
            raise _refusal(path, _NOT_OURS)
        if (version := _pragma(database, "user_version")) != SCHEMA_VERSION:
            newer = isinstance(version, int) and version > SCHEMA_VERSION
            raise _refusal(path, "is from a newer version of Sea Battle" if newer else "is damaged")
        if _pragma(database, "quick_check(1)") != "ok" or not _has_our_tables(database):
            raise _refusal(path, "is damaged")


def _is_blank(database: sqlite3.Connection) -> bool:
    marks = "application_id", "user_version", "schema_version"
    return not any(_pragma(database, mark) for mark in marks)


def _has_our_tables(database: sqlite3.Connection) -> bool:
    try:
        database.execute(_EXPECTED_COLUMNS)
    except sqlite3.OperationalError:
        return False
    return True


def _claim(path: Path) -> sqlite3.Connection:
    """Lock an empty side file, which leaves the real one open to backups.

    SQLite's own locking works on every system, and ends with the process however that ends.
    """
    lock_path = path.with_name(f"{path.name}-lock")
    _create_private(lock_path)
    lock = _connect(lock_path, "mode=rw")
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        lock.close()
        raise
    return lock


def _prepare(database: sqlite3.Connection) -> None:
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA foreign_keys = ON")
    database.execute("PRAGMA journal_size_limit = 67108864")  # the log swells during a backup
    if _is_blank(database):
        database.executescript(_SCHEMA)
    database.executescript("BEGIN IMMEDIATE; ROLLBACK")  # fails now if the file is read-only


def _pragma(database: sqlite3.Connection, name: str) -> object:
    return database.execute(f"PRAGMA {name}").fetchone()[0]


def _reason(error: Exception) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            return "is in use by another server"
        case sqlite3.SQLITE_NOTADB:
            return _NOT_OURS
        case sqlite3.SQLITE_CORRUPT:
            return "is damaged"
    return f"cannot be opened ({getattr(error, 'strerror', None) or error})"


def _refusal(path: Path, reason: str) -> StoreRefused:
    return StoreRefused(f"{path} {reason}. It was left untouched.")
