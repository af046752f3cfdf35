"""The real command: how it starts, refuses, logs and ends."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest

from app.cli import main
from tests.support.api import Seat, api_client
from tests.support.server import COMMAND, PATIENCE, ROOT, Server, complaint, connect, environment

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals and terminals")


def test_a_port_in_use_is_explained_before_the_store_is_opened(server):
    line = complaint("--port", str(server.port), SEA_BATTLE_STORE="nonsense")
    assert f"Port {server.port} is already in use" in line


def test_a_file_that_another_server_uses_is_refused(tmp_path):
    store = f"sqlite:///{tmp_path / 'games'}"
    with Server(store) as first, api_client(first.url) as api:
        seat = Seat.in_battle(api)
        assert "in use by another server" in complaint(SEA_BATTLE_STORE=store)
        seat.do("fire", squares=["A1"])


def test_a_bad_setting_is_explained():
    assert "SEA_BATTLE_KEEP_DAYS" in complaint(SEA_BATTLE_KEEP_DAYS="soon")


def test_a_bad_store_is_explained_without_its_password():
    line = complaint(SEA_BATTLE_STORE="postgres://hop:lilypad@localhost/games")
    assert "sqlite:///PATH" in line
    assert "lilypad" not in line


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_a_port_must_be_a_port(port, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", f"--port={port}"])
    assert "0 to 65535" in capsys.readouterr().err


def test_the_command_is_light_to_import():
    code = "import sys, app.cli; sys.exit(bool({'fastapi', 'numpy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_the_health_check(server):
    assert httpx.get(f"{server.url}/healthz", trust_env=False).json() == {"status": "ok"}


@posix_only
def test_from_a_terminal_it_opens_the_browser_and_keeps_games_in_the_data_folder(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o755)
    settings = environment(BROWSER=str(browser), HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path))
    screen, terminal = os.openpty()
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, env=settings, cwd=ROOT, stdout=terminal) as process:
        os.close(terminal)
        try:
            shown = read_until(screen, "opened http")
        finally:
            process.terminate()
            os.close(screen)
    assert shown.split("opened ")[1].split()[0] == shown.split("ready at ")[1].split()[0]
    assert list(tmp_path.rglob("sea-battle/games.sqlite3"))


def read_until(descriptor, words):
    from select import select

    shown = ""
    while words not in shown or not shown.endswith("\n"):
        assert select([descriptor], [], [], PATIENCE)[0], shown
        shown += os.read(descriptor, 1024).decode()
    return shown


@posix_only
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
def test_a_signal_ends_open_streams_and_the_server_cleanly(how, tmp_path):
    with Server(f"sqlite:///{tmp_path / 'games'}") as server, api_client(server.url) as api:
        api.post("/advice", json={"level": "easy"}).raise_for_status()  # starts a worker process
        with ExitStack() as stack:
            seats = [Seat.create(api, opponent="friend") for _ in range(3)]
            streams = [stack.enter_context(seat.events()) for seat in seats]
            assert [next(stream) for stream in streams] == [{"version": 1}] * 3
            assert server.stop(how) == 0
            assert [list(stream) for stream in streams] == [[]] * 3  # a cut would raise
    assert server.output().endswith("Press Ctrl-C to stop.\n")


@posix_only
def test_requests_that_outlast_the_grace_get_the_apis_503_and_the_log_stays_quiet():
    head = b"POST /api/v1/odds HTTP/1.1\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n"
    command = (sys.executable, "-m", "tests.hosting.slow_solver")
    with Server("memory://", command=command) as server, ExitStack() as stack:
        clients = [stack.enter_context(connect(server.port)) for _ in range(20)]
        for client in clients:
            client.sendall(head % 2)
            assert b"100 Continue" in client.recv(100)
        for client in clients[1:]:  # the first never sends its body
            client.sendall(b"{}")
        assert server.stop() == 0
        for client in clients:
            answer = client.makefile("rb").read()
            assert answer.startswith(b"HTTP/1.1 503")
            assert b"retry-after: 1" in answer
            assert json.loads(answer.partition(b"\r\n\r\n")[2])["code"] == "solver_busy"
    assert server.output().endswith("Press Ctrl-C to stop.\n")


def test_the_options_of_serve_need_no_command(server, capsys, monkeypatch):
    monkeypatch.setenv("SEA_BATTLE_STORE", "memory://")
    assert main(["--port", str(server.port), "--no-browser"]) == 1
    assert f"Port {server.port} is already in use" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    assert "backup" in capsys.readouterr().out


def test_a_misspelt_setting_is_warned_of_without_its_value():
    with Server("memory://", {"SEA_BATTLE_TRUSTED_PROXY": "192.0.2.7"}) as server:
        [warning] = [line for line in server.output().splitlines() if "WARNING" in line]
    assert warning.endswith(
        "SEA_BATTLE_TRUSTED_PROXY is not a setting, and is ignored."
        " Did you mean SEA_BATTLE_TRUSTED_PROXIES?"
    )


def test_nothing_of_a_game_is_logged():
    with Server("memory://") as server, api_client(server.url) as api:
        host = Seat.create(api, opponent="friend")
        invite = host.first_view["invite"]
        api.get(f"{server.url}/join/{invite}")
        guest = host.join()
        api.post(f"/invites/{invite}")
        guest.send("layout", boats=host.first_view["your_boats"][::-1])
        guest.do("layout", boats=host.first_view["your_boats"])
        with socket.create_connection(("127.0.0.1", server.port)) as cut_short:
            head = f"PUT /api/v1{host.path}/layout HTTP/1.1\r\nContent-Length: 99\r\n"
            cut_short.sendall(f"{head}Authorization: Bearer {host.token}\r\n\r\n{{".encode())
        host.do("start")
    assert server.output() == (
        f"Sea Battle is ready at {server.url}\n"
        "Games are kept in memory, until the server stops\nPress Ctrl-C to stop.\n"
    )
