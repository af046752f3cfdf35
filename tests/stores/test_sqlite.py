"""The file: who may open it, what is refused, and what a full disk does."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing, contextmanager

import pytest

from app.service.errors import StoreRefused, Unavailable
from app.service.service import Service
from tests.support.services import ANN, hop_battle, refused

pytestmark = pytest.mark.anyio
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def url(database):
    return f"sqlite:///{database}"


@pytest.fixture
async def games(url):
    """Twenty battles, in a file that is closed again."""
    service = Service(url)
    tables = [await hop_battle(service) for _ in range(20)]
    await service.close()
    return tables


def run_sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement, values)


def assert_refused_untouched(path, reason):
    def contents():
        kept = (file for file in path.parent.iterdir() if not file.name.endswith("-shm"))
        return {file.name: file.read_bytes() for file in kept}

    before = contents()
    with pytest.raises(StoreRefused, match=reason):
        Service(f"sqlite:///{path}")
    assert contents() == before


@posix_only
async def test_the_folder_and_files_are_private(url, database, start_service):
    await hop_battle(await start_service(url))
    assert stat.S_IMODE(database.parent.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in database.parent.iterdir()} == {0o600}


async def test_a_path_may_be_relative_and_hold_odd_letters(tmp_path, monkeypatch, start_service):
    monkeypatch.chdir(tmp_path)
    await hop_battle(await start_service("sqlite:///my games/100% #1 é.db"))
    assert (tmp_path / "my games" / "100% #1 é.db").stat().st_size


async def test_an_empty_file_becomes_a_store(url, database, start_service):
    database.parent.mkdir()
    database.touch()
    await hop_battle(await start_service(url))


async def test_a_newer_file_is_refused(games, database):
    run_sql(database, "PRAGMA user_version = 2")
    assert_refused_untouched(database, "newer version")


async def test_a_newer_file_that_was_never_closed_keeps_its_log(games, database, tmp_path):
    with closing(sqlite3.connect(database)) as newer:
        newer.execute("PRAGMA user_version = 2")
        crashed = shutil.copytree(database.parent, tmp_path / "crashed")
    assert (crashed / f"{database.name}-wal").stat().st_size
    assert_refused_untouched(crashed / database.name, "newer version")


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: data[: len(data) // 2], id="cut short"),
        pytest.param(lambda data: data[:50], id="cut inside the header"),
        pytest.param(lambda data: b"\0" * 100 + data[100:], id="header wiped"),
        pytest.param(lambda data: data[:-4096] + b"\xff" * 4096, id="last page overwritten"),
        pytest.param(lambda data: data.replace(b"record BLOB", b"rekord BLOB"), id="schema"),
    ],
)
async def test_a_damaged_file_is_refused(games, database, damage):
    database.write_bytes(damage(database.read_bytes()))
    assert_refused_untouched(database, "is damaged")


@pytest.mark.parametrize("text", ["x", "shopping list\n", "shopping list\n" * 1000])
def test_a_file_that_is_no_database_is_refused(tmp_path, text):
    (tmp_path / "list").write_text(text)
    assert_refused_untouched(tmp_path / "list", "not a Sea Battle database")


def test_another_programs_database_is_refused(tmp_path):
    run_sql(tmp_path / "other.db", "CREATE TABLE games (title)")
    assert_refused_untouched(tmp_path / "other.db", "not a Sea Battle database")


def test_a_path_that_cannot_hold_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    for path in tmp_path, tmp_path / "file" / "games.db":
        with pytest.raises(StoreRefused, match=r"not a file|cannot be opened"):
            Service(f"sqlite:///{path}")


@posix_only
async def test_a_file_in_use_is_refused_by_any_name(url, database, tmp_path, start_service):
    first = await start_service(url)
    (tmp_path / "link").symlink_to(database)
    for path in database, tmp_path / "link":
        with pytest.raises(StoreRefused, match="in use by another server"):
            Service(f"sqlite:///{path}")
    table = await hop_battle(first)
    await first.close()
    assert await (await start_service(url)).play.look(table.id, ANN) == table


async def test_a_backup_of_a_live_file_can_be_played_on(url, database, tmp_path, start_service):
    service = await start_service(url)
    table = await service.play.fire((await hop_battle(service)).id, ANN, [0])
    with closing(sqlite3.connect(database)) as live:
        live.execute("VACUUM INTO ?", [str(tmp_path / "backup")])
    await service.play.fire(table.id, ANN, [1])
    restored = await start_service(f"sqlite:///{tmp_path / 'backup'}")
    assert await restored.play.look(table.id, ANN) == table
    await restored.play.fire(table.id, ANN, [1])


@pytest.mark.parametrize("record", ["replace(record, ':0,\"seats', ':1,\"seats')", "''", "7"])
async def test_one_damaged_game_leaves_the_others(games, url, database, record, start_service):
    run_sql(database, f"UPDATE games SET record = {record} WHERE id = ?", games[0].id)
    run_sql(database, "UPDATE listings SET line = 'x' WHERE game_id = ?", games[1].id)
    service = await start_service(url)
    with refused("damaged_game"):
        await service.play.fire(games[0].id, ANN, [0])
    await service.play.fire(games[1].id, ANN, [0])
    assert len(await service.lobby.games_of(ANN)) == len(games) - 1


async def test_a_damaged_game_can_still_be_erased_from_the_record(url, database, start_service):
    service = await start_service(url)
    await service.play.resign((await hop_battle(service)).id, ANN)
    await service.close()
    run_sql(database, "UPDATE games SET record = ''")
    service = await start_service(url)
    await service.lobby.erase_record(ANN)
    assert await service.lobby.games_of(ANN) == []


@contextmanager
def no_room_to_write():
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@posix_only
async def test_a_failed_write_is_refused_and_changes_nothing(url, start_service):
    service = await start_service(url)
    table = await hop_battle(service)
    with no_room_to_write():
        for attempt in (
            service.play.fire(table.id, ANN, [0]),
            service.play.resign(table.id, ANN),
            hop_battle(service),
            service.check(),
        ):
            with refused("store_unavailable"):
                await attempt
        assert await service.play.look(table.id, ANN) == table
    await service.check()
    fired = await service.play.fire(table.id, ANN, [0], table.version)
    await service.close()
    service = await start_service(url)
    assert await service.play.look(table.id, ANN) == fired
    assert [line.phase for line in await service.lobby.games_of(ANN)] == ["battle"]


async def test_a_full_disk_is_named_and_leaves_no_half_made_game(url, start_service):
    service, made = await start_service(url), []
    service._store._database.execute("PRAGMA max_page_count = 12")
    with pytest.raises(Unavailable, match="disk is full"):
        for _ in range(100):
            made.append((await hop_battle(service)).id)
    assert [line.game_id for line in await service.lobby.games_of(ANN)] == made[::-1]
