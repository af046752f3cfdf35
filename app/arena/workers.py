"""Spreading numbered jobs over the cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

# Each worker has a core to itself, so threads inside NumPy would only fight the other workers.
_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_LARGEST_BATCH = 25


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_on_cores(job: Callable[[int], T], count: int, cores: int | None = None) -> list[T]:
    """`job(0)`, `job(1)` and so on, in order."""
    workers = min(cores or usable_cores(), count)
    batch = max(1, min(_LARGEST_BATCH, count // (20 * workers)))
    with _for_workers_to_inherit():
        pool = multiprocessing.get_context("spawn").Pool(workers)
    with pool:
        results = pool.imap(job, range(count), batch)
        return list(progress(results, count))


def progress(games: Iterable[T], count: int | None = None) -> Iterable[T]:
    """Shows a progress bar, on a terminal only."""
    bar: Iterable[T] = tqdm(games, total=count, unit="game", disable=None, leave=False)
    return bar


@contextmanager
def _for_workers_to_inherit() -> Iterator[None]:
    """Workers ignore Ctrl-C from their first instant. The parent takes it, and ends them."""
    added = [name for name in _THREAD_SETTINGS if name not in os.environ]
    os.environ.update(dict.fromkeys(added, "1"))
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        for name in added:
            del os.environ[name]
