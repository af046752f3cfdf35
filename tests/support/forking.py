"""Running Python in a fork of a process that has the game loaded, which spares two seconds a start.

The fork is a process like any other: it has its own id, settings, sockets and signals.
"""

import multiprocessing
import os
import sys
from contextlib import suppress
from subprocess import Popen, TimeoutExpired

CAN_FORK = sys.platform == "linux"


class Script(str):
    """Python source, in place of a command."""


def module(name):
    return Script(f"import runpy; runpy.run_module({name!r}, run_name='__main__')")


def start(command, arguments, settings, folder, out, err):
    """Like `Popen`, with its output added to the files at these paths."""
    if isinstance(command, Script) and CAN_FORK:
        return _Fork(str(command), arguments, settings, folder, out, err)
    program = (sys.executable, "-c", command) if isinstance(command, Script) else command
    with out.open("ab") as stdout, err.open("ab") as stderr, open(os.devnull) as stdin:  # noqa: PTH123
        streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
        return Popen([*program, *arguments], cwd=folder, env=settings, **streams)


class _Fork:
    """As much of `Popen` as the tests use."""

    def __init__(self, *job):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.support.preloaded"])
        self._process = context.Process(target=_run, args=job)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise TimeoutExpired("a fork", timeout)
        return self.poll()

    def send_signal(self, signal):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal)

    def kill(self):
        self._process.kill()


def _run(script, arguments, settings, folder, out, err):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(settings)
    for number, path in enumerate((out, err), 1):
        with path.open("ab") as file:
            os.dup2(file.fileno(), number)
    sys.argv[1:] = arguments
    exec(script, {"__name__": "__main__"})
