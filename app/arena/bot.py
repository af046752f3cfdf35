"""Someone else's program as a contestant: one line of JSON in, and one out, for each move."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from queue import Empty, SimpleQueue
from random import Random
from threading import Thread
from typing import IO, Any, Self, cast

from app.engine import Chart, Grid, Layout, Malformed, Report, Rules, Square
from app.engine.shuffle import shuffle
from app.hop import Shooter

SECONDS_FOR_A_MOVE = 10
_SECONDS_TO_EXIT = 1
_LONGEST_ANSWER = 65_536  # bytes


class BotFault(Exception):
    """The message finishes the sentence "The bot ..."."""


class Bot:
    """Runs the command in a shell until the `with` block ends. Its stderr is left as ours."""

    name = "bot"

    def __init__(self, command: str, seconds_for_a_move: float = SECONDS_FOR_A_MOVE) -> None:
        self.move = 0  # the number of the one that it was last asked for, within its game
        self._seconds = seconds_for_a_move
        self._process = subprocess.Popen(
            command,
            shell=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # so that its children can be ended with it
        )
        self._questions: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._relay, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._questions.put(b"")
        self._exit_status()
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def shooter(self, rng: Random) -> Shooter:
        return self._volley

    def hide(self, rules: Rules, rng: Random) -> Layout:
        return shuffle(rules, rng)

    def _volley(self, chart: Chart, size: int) -> list[Square]:
        self.move = len(chart.reports) + 1
        self._questions.put(json.dumps(question(chart, size)).encode() + b"\n")
        try:
            line = self._answers.get(timeout=self._seconds)
        except Empty:
            raise BotFault(
                f"gave no answer in {self._seconds:g} seconds. Does it flush each line?"
            ) from None
        if line:
            return _legal_volley(chart, size, _square_names(line))
        status = self._exit_status()
        raise BotFault("closed its pipes." if status is None else f"exited with status {status}.")

    def _relay(self) -> None:
        """On a thread, as pipes have no timeouts. An empty message, either way, is the end."""
        pipes = cast(tuple[IO[bytes], IO[bytes]], (self._process.stdin, self._process.stdout))
        with suppress(OSError), pipes[0] as to_bot, pipes[1] as from_bot:
            while line := self._questions.get():
                to_bot.write(line)
                to_bot.flush()
                self._answers.put(from_bot.readline(_LONGEST_ANSWER))
        self._answers.put(b"")

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_SECONDS_TO_EXIT)
        return None


def question(chart: Chart, size: int) -> dict[str, Any]:
    """The body of `POST /advice` for this move."""
    volleys = [_report_json(chart.rules.grid, report) for report in chart.reports]
    return {"rules": chart.rules.all_axes(), "volleys": volleys, "shots": size}


def _report_json(grid: Grid, report: Report) -> dict[str, Any]:
    shots = [{**shot._asdict(), "square": grid.names[shot.square]} for shot in report.shots]
    sunk = [
        {"boat": boat, "squares": wreck and grid.names_of(wreck)} for boat, wreck in report.sunk
    ]
    return {**report._asdict(), "shots": shots, "sunk": sunk}


def _square_names(line: bytes) -> list[str]:
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case {"squares": list(names)} if all(isinstance(name, str) for name in names):
                return names
    answer = line.strip()[:60].decode(errors="replace")
    raise BotFault(f'answered {answer!a}, which is not like {{"squares": ["B2"]}}.')


def _legal_volley(chart: Chart, size: int, names: list[str]) -> list[Square]:
    grid = chart.rules.grid
    if len(names) != size:
        raise BotFault(f"fired a volley of {len(names)}, where the rules ask for {size}.")
    volley: list[Square] = []
    for name in names:
        try:
            square = grid.parse(name)
        except Malformed:
            lake = f"A1 to {grid.names[-1]}"
            raise BotFault(f"fired at {name[:12]!a}, which is not a square from {lake}.") from None
        if square in volley or chart.fired >> square & 1:
            raise BotFault(f"fired at {grid.names[square]} a second time.")
        volley.append(square)
    return volley
