"""A real redis-server on a free loopback port, with its append-only file on."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import psutil
import pytest
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.forking import Script
from tests.support.server import PATIENCE, Server, free_port

_PATIENT_SCRIPT = f"""
from app.cli import main
from app.storage import redis
redis.TIMEOUT_SECONDS = {PATIENCE}
raise SystemExit(main())
"""
PATIENT_COMMAND = Script(_PATIENT_SCRIPT)


class RedisServer:
    """Skips the test where there is no redis-server, which under CI=true is a failure."""

    def __init__(self, folder: Path, *options: str, password: str | None = None) -> None:
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if not program:
            pytest.skip("redis-server is not installed")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis(
            "127.0.0.1", self.port, password=password, retry=Retry(NoBackoff(), 0)
        )
        self.folder = folder
        self._command = [program, "--bind", "127.0.0.1", "--port", str(self.port)]
        self._command += ["--save", "", "--appendonly", "yes", "--dir", str(folder)]
        # Each write reaches the system before its answer, and a busy disk delays nothing.
        self._command += ["--appendfsync", "no", *options]

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> Self:
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(redis.ConnectionError):
                self.client.dbsize()  # refused until the saved data is loaded
                return self
            time.sleep(0.01)
        self.kill()
        raise RuntimeError("redis-server did not start")

    def kill(self) -> None:
        self.client.close()
        self.process.kill()
        self.process.wait()

    def game_server(self) -> Server:
        """It never takes a Redis that a busy machine holds up for one that is away."""
        return Server(self.url, command=PATIENT_COMMAND)

    def load(self, sample: Path) -> None:
        """Write the keys of a sample, such as tests/data/stores/format-1.redis.json, at once."""
        with self.client.pipeline() as writes:
            for key, content in json.loads(sample.read_text()).items():
                if "hash" in content:
                    writes.hset(key, mapping=content["hash"])
                elif "zset" in content:
                    writes.zadd(key, content["zset"])
                else:
                    writes.set(key, content["string"])
            writes.execute()

    def dump(self) -> dict:
        """Every key, in the form of a sample. Bytes are read as UTF-8."""
        with redis.Redis("127.0.0.1", self.port, decode_responses=True) as client:
            readers = {
                "hash": client.hgetall,
                "zset": lambda key: dict(client.zrange(key, 0, -1, withscores=True)),
                "string": client.get,
            }
            kinds = {key: client.type(key) for key in sorted(client.keys())}
            return {key: {kind: readers[kind](key)} for key, kind in kinds.items()}

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Connections stay open, and nothing is answered."""
        process = psutil.Process(self.process.pid)
        process.suspend()
        try:
            yield
        finally:
            process.resume()


_KEPT = pytest.StashKey[tuple[RedisServer, tuple]]()


def empty_redis(config: pytest.Config, folders: pytest.TempPathFactory) -> RedisServer:
    """This test worker's Redis. It is replaced if a test has changed more than its data."""
    if _KEPT in config.stash:
        server, as_new = config.stash[_KEPT]
        with suppress(redis.RedisError):
            if _condition(server) == as_new:
                server.client.flushall()
                server.client.script_flush()
                return server
        server.kill()
    server = RedisServer(folders.mktemp("redis")).start()
    config.add_cleanup(server.kill)
    config.stash[_KEPT] = server, _condition(server)
    return server


def _condition(server: RedisServer) -> tuple:
    """Includes the number of clients, since one that is left over could write at any moment."""
    client = server.client
    return server.url, client.config_get(), client.acl_list(), len(client.client_list())
