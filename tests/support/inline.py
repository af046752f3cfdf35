"""The service's clock, workers and server, inside the test's own process."""

import asyncio
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from app.service.core.workers import WorkerPool
from app.settings import Settings
from app.web.factory import create_app, service_for
from app.web.server import GameServer, listen
from tests.support.server import PATIENCE


class Clock:
    """The time of day. It keeps running from wherever it is set, until it is stopped."""

    def __init__(self):
        self._ahead, self._source = 0.0, time.time

    def __call__(self):
        return self._source() + self._ahead

    def set(self, moment):
        self._ahead = moment - self._source()

    def advance(self, seconds):
        self._ahead += seconds

    def stop_at(self, moment):
        self._ahead, self._source = moment, lambda: 0.0


class _Thread(ThreadPoolExecutor):
    """Jobs and their outcomes are pickled, as they are for a process."""

    def __init__(self, _niceness):
        super().__init__(1)

    def submit(self, job):
        return super().submit(_run, pickle.dumps(job))


def _run(pickled):
    job = pickle.loads(pickled)
    try:
        return pickle.loads(pickle.dumps(job()))
    except Exception as error:
        raise pickle.loads(pickle.dumps(error)) from error


def inline_workers():
    return WorkerPool(_Thread)


class Site:
    """The real server on a thread, at a free loopback port, with a clock that can be set."""

    def __init__(self, store_url="memory://", clock=None, **settings):
        self.clock = clock or Clock()
        settings = Settings(store=store_url, **{"rate_limit": False} | settings)
        self.service = service_for(settings, self.clock, inline_workers())
        self.app = create_app(settings, self.service)
        self._ready = threading.Event()

    def __enter__(self):
        listener = listen("127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._server = GameServer(self.app, self._note_the_loop)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        assert self._ready.wait(PATIENCE)
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join(PATIENCE)

    def call(self, coroutine):
        """Run something of the service's on its own loop."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    def player(self, visitor):
        return self.call(self.service.identify(visitor.secret))

    def _note_the_loop(self):
        self._loop = asyncio.get_running_loop()
        self._ready.set()
