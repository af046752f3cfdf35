"""The copy itself. test_operating.py runs the command, and restores what it makes."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys

import pytest

from app.storage import ABSENT, Delete, Put, StoreRefused
from app.storage.backup import back_up
from tests.storage.helpers import SQLITE_SAMPLE, put, run_sql
from tests.support.server import ROOT

pytestmark = pytest.mark.anyio


@pytest.fixture
def target(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "copy"


async def test_it_is_one_moment_of_a_store_that_never_rests(url, target, start_store):
    store, keys = await start_store(url), [f"game/{number}" for number in range(200)]
    version = await store.commit([Put(key, ABSENT, b"x" * 50_000) for key in keys])
    script = "import sys; from app.storage.backup import *; back_up(sys.argv[1], Path(sys.argv[2]))"
    first = version
    with subprocess.Popen([sys.executable, "-c", script, url, target], cwd=ROOT) as run:  # noqa: ASYNC220
        while run.poll() is None:
            version = await store.commit([Put(key, version, b"y") for key in (keys[0], keys[-1])])
    assert run.returncode == 0
    assert list(target.parent.iterdir()) == [target]
    assert os.name != "posix" or stat.S_IMODE(target.stat().st_mode) == 0o600
    copied = await (await start_store(f"sqlite:///{target}")).get_many(keys)
    assert first < copied[0].version == copied[-1].version < version
    assert copied[1:-1] == [(b"x" * 50_000, first)] * 198


async def test_it_holds_nothing_that_was_erased(url, target, start_store):
    store = await start_store(url)
    store._database.execute("PRAGMA secure_delete = OFF")  # as most builds have it
    await store.commit([Delete("game/a", await put(store, "game/a", b"erased" * 5000))])
    back_up(url, target)
    assert b"erased" not in target.read_bytes()


def test_a_format_1_file_is_copied_and_left_as_it_is(tmp_path, target):
    source = shutil.copyfile(SQLITE_SAMPLE, tmp_path / "games")
    back_up(f"sqlite:///{source}", target)
    assert source.read_bytes() == SQLITE_SAMPLE.read_bytes()
    assert set(tmp_path.iterdir()) == {source, target.parent}
    for query in "SELECT * FROM games", "PRAGMA user_version", "PRAGMA application_id":
        assert run_sql(target, query) == run_sql(source, query)


async def test_it_overwrites_nothing(url, database, target, start_store):
    await (await start_store(url)).close()
    target.write_text("precious")
    for taken in target, target.parent, database:
        with pytest.raises(StoreRefused, match="never overwrites"):
            back_up(url, taken)
    assert target.read_text() == "precious"
    with pytest.raises(StoreRefused, match="needs the name"):
        back_up(url, database.with_name(f"{database.name}-wal"))


async def test_a_copy_that_fails_leaves_nothing(url, target, start_store, monkeypatch):
    await put(await start_store(url), "game/a", b"x" * 100_000)
    with pytest.raises(StoreRefused, match="No such file or directory"):
        back_up(url, target / "no folder")

    def connect_to_a_small_disk(path, _):
        database = sqlite3.connect(path)
        database.execute("PRAGMA max_page_count = 5")
        return database

    monkeypatch.setattr("app.storage.backup.connect", connect_to_a_small_disk)
    with pytest.raises(StoreRefused, match="disk is full"):
        back_up(url, target)
    assert not any(target.parent.iterdir())


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("memory://", "in memory"),
        ("redis://:hunter2@127.0.0.1", "redis-cli .* --rdb"),
        ("sqlite:///missing", "No games were found"),
        ("sqlite:///notes", "not a Sea Battle database"),
    ],
)
def test_what_cannot_be_copied_is_explained(url, reason, tmp_path, target, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("shopping list")
    with pytest.raises(StoreRefused, match=reason) as refusal:
        back_up(url, target)
    assert "hunter2" not in str(refusal.value)
    assert {file.name for file in tmp_path.rglob("*")} == {"notes", "backups"}
