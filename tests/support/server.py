"""The real `sea-battle serve`, in a process of its own, on a free loopback port."""

import os
import re
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from tests.support.forking import Script, start

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "app")
FORKED = Script("from app.cli import main; raise SystemExit(main())")  # the same, started sooner
PATIENCE = 60  # seconds; only a hang should ever use them up

_GREETING = re.compile(r"ready at (http://127\.0\.0\.1:(\d+))\s")


def environment(**settings: str) -> dict[str, str]:
    """This process's environment, without the developer's own Sea Battle settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("SEA_BATTLE_")}
    return inherited | settings


def outcome(*arguments: object, command: Sequence[str] = FORKED, **settings: str) -> tuple:
    """The command's exit status, what it printed and what it logged."""
    with tempfile.TemporaryDirectory() as folder:
        out, err, words = Path(folder, "out"), Path(folder, "err"), list(map(str, arguments))
        process = start(command, words, environment(**settings), ROOT, out, err)
        try:
            return process.wait(PATIENCE), out.read_text(), err.read_text()
        finally:
            process.kill()


def complaint(*arguments: object, command: Sequence[str] = FORKED, **settings: str) -> str:
    """The one line with which the command gives up. By default it is asked to serve."""
    settings = {"SEA_BATTLE_STORE": "memory://", **settings}
    status, out, err = outcome(*arguments or ("serve", "--port", 0), command=command, **settings)
    assert (status, out) == (1, "")
    [line] = err.splitlines()
    return line


def connect(port: int) -> socket.socket:
    return socket.create_connection(("127.0.0.1", port), PATIENCE)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.02)


class Server:
    """Rate limits are off unless `env` says `SEA_BATTLE_RATE_LIMIT=on`."""

    def __init__(
        self,
        store_url: str,
        env: Mapping[str, str] | None = None,
        command: Sequence[str] = FORKED,
        folder: Path = ROOT,
    ) -> None:
        settings = {"SEA_BATTLE_STORE": store_url, "SEA_BATTLE_RATE_LIMIT": "off", **(env or {})}
        self._environment = environment(**settings)
        self._command = command
        self._folder = folder
        self._log: Path | None = None
        self._earlier_output = ""
        self.process = None
        self.port = 0  # the system picks one at the first start
        self.url = ""

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> Self:
        """Returns once the server answers."""
        descriptor, name = tempfile.mkstemp(prefix="sea-battle-", suffix=".log")
        self._log = Path(name)
        os.close(descriptor)
        arguments = ["serve", "--port", str(self.port), "--no-browser"]
        logs = self._log, self._log
        self.process = start(self._command, arguments, self._environment, self._folder, *logs)
        deadline = time.monotonic() + PATIENCE
        while not (greeting := _GREETING.search(self._latest_output())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.output()}")
            time.sleep(0.02)
        self.url, self.port = greeting[1], int(greeting[2])
        return self

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int | None:
        """Ask the server to end, and return its exit status."""
        if self.process is None:
            return None
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self) -> None:
        """`kill -9`."""
        if self.process:
            self.process.kill()
            self.process.wait()
        if self._log:
            self._earlier_output = self.output()
            self._log.unlink()
            self._log = None

    def restart(self) -> Self:
        """On the same port and store, whether it is running or was killed."""
        self.stop()
        return self.start()

    def output(self) -> str:
        """All that it has printed and logged, over every start."""
        return self._earlier_output + self._latest_output()

    def _latest_output(self) -> str:
        return self._log.read_text(errors="replace") if self._log else ""
