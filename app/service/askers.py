"""Whose work is being done, so that the workers can be shared fairly and spared needless work."""

import asyncio
from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple
from weakref import ref

from app.service.errors import Unavailable


class Asker(NamedTuple):
    """The default is the server itself."""

    address: str = ""
    player: int = 0  # anything that tells players at one address apart
    has_gone: Callable[[], bool] = lambda: False


class AskerGone(Unavailable):
    """Nobody is waiting for the answer any longer."""

    def __init__(self, *_: object) -> None:
        super().__init__("solver_busy")


# A task holds its context. Were the task held in turn, every request would be left to the garbage
# collector, whose pauses a crowd feels.
_current: ContextVar[tuple[Asker, Callable[[], object]]] = ContextVar("asker")


def work_for(asker: Asker) -> None:
    """From now on, in this task."""
    _current.set((asker, ref(asyncio.current_task())))


def current_asker() -> Asker:
    """A task that a request starts is charged to it, but may outlive it: others may be waiting."""
    asker, task = _current.get((Asker(), lambda: None))
    return asker if task() is asyncio.current_task() else Asker(asker.address, asker.player)
