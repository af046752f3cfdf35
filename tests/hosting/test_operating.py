"""Broken set-ups, backups and restores, with the real command and the manual's own lines."""

import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from app.storage.restore import restore
from tests.hosting.unprivileged import USER
from tests.storage.helpers import SQLITE_SAMPLE
from tests.support.api import Seat, api_client, refusal
from tests.support.forking import module
from tests.support.manual import documented
from tests.support.redis import RedisServer
from tests.support.server import COMMAND, PATIENCE, ROOT, Server, complaint, environment, wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX permissions and a shell")

UNPRIVILEGED = (sys.executable, "-m", "tests.hosting.unprivileged")
FORKED_UNPRIVILEGED = module(UNPRIVILEGED[-1])
IN_DOCKER = documented("docs/backups.md", "docker")
[REDIS_BACKUP] = documented("docs/backups.md", "(umask")


def as_dockers_user():
    return {"user": USER, "group": USER, "extra_groups": []} if os.getuid() == 0 else {}


@pytest.fixture
def volume():
    """A folder of Docker's user. Pytest's own are closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, as_dockers_user().get("user", -1), -1)
        yield Path(folder).resolve()


def store_in(folder):
    return f"sqlite:///{folder}/games.sqlite3"


def run(*command, settings=None, **options):
    env = environment(**settings or {})
    return subprocess.run(
        command, env=env, capture_output=True, text=True, timeout=PATIENCE, **options
    )


def health(api, server):
    return api.get(f"{server.url}/healthz")


def test_read_only_files_are_named_and_the_advice_works(volume):
    store, database = store_in(volume), volume / "games.sqlite3"
    with Server(store, command=FORKED_UNPRIVILEGED) as server, api_client(server.url) as api:
        seat = Seat.create(api)
        server.kill()  # leaves the side files
        for file in volume.iterdir():
            file.chmod(0o400)
        assert f"{database} or" in complaint(command=FORKED_UNPRIVILEGED, SEA_BATTLE_STORE=store)
        database.chmod(0o600)
        line = complaint(command=FORKED_UNPRIVILEGED, SEA_BATTLE_STORE=store)
        assert f"{database}-shm" in line
        for name in re.findall(rf"{database}-\w+", line):
            Path(name).chmod(0o600)
        server.start()
        assert seat.do("start")["phase"] == "battle"


def test_a_deleted_data_folder_fails_the_health_check_and_takes_no_move(tmp_path):
    with Server(store_in(tmp_path / "data")) as server, api_client(server.url) as api:
        assert f"Games are kept in {tmp_path.resolve()}/data/games.sqlite3\n" in server.output()
        seat = Seat.in_battle(api)
        assert health(api, server).status_code == 200
        shutil.rmtree(tmp_path / "data")
        assert refusal(health(api, server)) == (503, "store_unavailable")
        assert refusal(seat.send("fire", squares=["A1"])) == (503, "store_unavailable")
    assert len([line for line in server.output().splitlines() if "ERROR" in line]) == 1


def test_sqlites_own_name_for_memory_is_warned_of(tmp_path):
    with Server("sqlite:///:memory:", {"PYTHONPATH": str(ROOT)}, folder=tmp_path) as server:
        assert re.search("WARNING .* use memory://", server.output())
    assert (tmp_path / ":memory:").exists()


def test_a_redis_that_will_never_let_us_in_ends_the_start(tmp_path):
    with RedisServer(tmp_path, "--requirepass", "lilypad", password="lilypad") as redis:
        address = f"127.0.0.1:{redis.port}"
        wrong_password = complaint(SEA_BATTLE_STORE=f"redis://:hunter2@{address}")
        assert "password" in wrong_password
        assert "hunter2" not in wrong_password
        assert "no database" in complaint(SEA_BATTLE_STORE=f"redis://:lilypad@{address}/99")


def test_a_redis_that_may_evict_games_is_unhealthy_and_ends_the_next_start(redis_server):
    with redis_server.game_server() as server, api_client(server.url) as api:
        seat = Seat.in_battle(api)
        redis_server.client.config_set("maxmemory", "1gb")
        redis_server.client.config_set("maxmemory-policy", "allkeys-lru")
        assert refusal(health(api, server)) == (503, "store_unavailable")
        assert refusal(seat.send("fire", squares=["A1"])) == (503, "store_unavailable")
        line = complaint(SEA_BATTLE_STORE=redis_server.url)
        assert line.endswith("is allkeys-lru. Set maxmemory-policy to noeviction.")
        assert line.removeprefix("sea-battle: ") in server.output()
        redis_server.client.config_set("maxmemory-policy", "noeviction")
        assert seat.do("fire", squares=["A1"])["your_volleys"]
        assert health(api, server).status_code == 200


def test_a_redis_user_without_channel_rights_can_play(redis_server):
    redis_server.client.execute_command(
        "ACL", "SETUSER", "hop", "on", ">lilypad", "~sea-battle:*", "resetchannels", "+@all"
    )
    redis_server.url = redis_server.url.replace("//", "//hop:lilypad@")
    with redis_server.game_server() as server, api_client(server.url) as api:
        assert Seat.in_battle(api).do("fire", squares=["A1"])["your_volleys"]
        assert health(api, server).status_code == 200
    assert "lilypad" not in server.output()


def back_up_in_mid_battle(server, api, store, copy):
    """Gives the seat and its view at that moment. Play then goes on, and the server is killed."""
    seat = Seat.in_battle(api, rules="paper")
    saved = seat.fire_next(seat.view())
    made = run(*COMMAND, "backup", copy, settings={"SEA_BATTLE_STORE": store}, cwd=ROOT, umask=0)
    assert (made.returncode, made.stderr) == (0, "")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    seat.fire_next(saved)
    server.kill()  # leaves a log that the restore must not apply
    return seat, saved


def assert_private(folder):
    assert {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()} == {0o600}


def test_a_restore_keeps_the_old_store(tmp_path):
    data, copy = tmp_path / ".local/share/sea-battle", tmp_path / "games-backup.sqlite3"
    with Server(store_in(data)) as server, api_client(server.url) as api:
        seat, saved = back_up_in_mid_battle(server, api, store_in(data), copy)
        settings = {"SEA_BATTLE_STORE": store_in(data), "PYTHONPATH": str(ROOT)}
        line = shlex.join([*COMMAND, "restore", copy.name])
        said = run("sh", "-c", line, settings=settings, cwd=tmp_path, umask=0, check=True).stdout
        server.start()
        assert seat.view() == saved
        assert "in use" in complaint("restore", copy, **settings)
        assert_private(data)
        server.stop()
        restore(store_in(data), said.split()[-1])  # the old store has the move that came later
        server.start()
        assert len(seat.view()["your_volleys"]) == len(saved["your_volleys"]) + 1


def test_the_documented_commands_as_dockers_user(volume, tmp_path):
    """The test does Docker's part. The container's /tmp is a folder in its volume."""
    *backing_up, stop, restoring, start, prefix = IN_DOCKER
    settings = {"SEA_BATTLE_STORE": store_in(volume), "PYTHONPATH": str(ROOT)}

    def in_the_container(line):
        line = line.replace("/tmp/", f"{volume}/").replace("docker cp sea-battle:", "cp ")
        line = re.sub("^docker (exec|run --rm -i -v sea-battle:/data) sea-battle ", "", line)
        line = re.sub("^sea-battle", shlex.join(UNPRIVILEGED), line)
        return run("sh", "-c", line, settings=settings, cwd=tmp_path, umask=0, check=True).stdout

    assert (stop, start) == ("docker stop sea-battle", "docker start sea-battle")
    with (
        Server(store_in(volume), command=FORKED_UNPRIVILEGED) as server,
        api_client(server.url) as api,
    ):
        seat = Seat.in_battle(api, rules="paper")
        saved = seat.fire_next(seat.view())
        for line in backing_up:
            in_the_container(line)
        seat.fire_next(saved)
        server.kill()  # leaves a log that the restore must not apply
        in_the_container(restoring)
        server.start()
        assert seat.view() == saved
        seat.fire_next(saved)
        assert_private(volume)
        assert "Last visit" in in_the_container(f"{prefix} sea-battle recover")


def test_a_restore_by_root_leaves_the_files_to_the_servers_user(volume):
    for _ in range(2):
        restore(store_in(volume), str(SQLITE_SAMPLE))
    assert [file.stat().st_uid for file in volume.iterdir()] == [volume.stat().st_uid] * 3


def test_a_backup_never_overwrites(tmp_path):
    with Server(store_in(tmp_path)):
        (copy := tmp_path / "copy").write_text("precious")
        line = complaint("backup", copy, SEA_BATTLE_STORE=store_in(tmp_path))
    assert "never overwrites" in line
    assert copy.read_text() == "precious"


def test_with_redis_the_backup_says_what_to_run_and_the_documented_restore_works(
    redis_server, tmp_path
):
    (restored := tmp_path / "restored").mkdir()
    with redis_server.game_server() as server, api_client(server.url) as api:
        seat = Seat.in_battle(api)
        line = complaint("backup", restored / "unused", SEA_BATTLE_STORE=redis_server.url)
        assert line.partition("run: ")[2] == REDIS_BACKUP.replace("games-backup.rdb", "FILE")
        advice = line.partition("run: ")[2].replace("HOST", "127.0.0.1")
        advice = advice.replace("PORT", str(redis_server.port)).replace("FILE", "dump.rdb")
        redis_server.client.config_set("repl-diskless-sync-delay", 0)
        run("sh", "-c", advice, cwd=restored, umask=0, check=True)
        saved = seat.view()
    assert_private(restored)
    with RedisServer(restored, "--appendonly", "no") as redis:
        redis.client.config_set("appendonly", "yes")
        wait_until(lambda: not redis.client.info("persistence")["aof_rewrite_in_progress"])
    (restored / "dump.rdb").unlink()
    with (
        RedisServer(restored) as redis,
        redis.game_server() as server,
        api_client(server.url) as seat.client,
    ):
        assert seat.view() == saved
