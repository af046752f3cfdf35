"""Fixtures and helpers for the tests of the service and its stores."""

import asyncio
from contextlib import contextmanager

import pytest

from app.engine.errors import Refusal
from app.engine.grid import squares_of
from app.engine.presets import PRESETS
from app.hop import Level
from app.service.service import Service
from tests.support.redis import RedisServer
from tests.support.server import PATIENCE

LAKE = PRESETS["lake"]
ANN, BOB, EVE = "secret-of-ann", "secret-of-bob", "secret-of-eve"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def redis_server(tmp_path_factory, monkeypatch):
    """Stores wait long for it, so that a busy machine does not pass for an outage."""
    monkeypatch.setattr("app.service.stores.redis.PATIENCE_SECONDS", PATIENCE)
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture
def database(tmp_path):
    return tmp_path / "store" / "games.sqlite3"


@pytest.fixture(params=["memory", "sqlite", "redis"])
def store_url(request, database):
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return "memory://" if request.param == "memory" else f"sqlite:///{database}"


@pytest.fixture
async def start_service():
    """Starts services, and closes them after the test."""
    started = []

    async def start(url, **options):
        started.append(service := Service(url, **options))
        await service.start()
        return service

    yield start
    for service in started:
        await service.close()


@pytest.fixture
async def service(start_service):
    return await start_service("memory://")


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.code == code


async def hop_battle(service, secret=ANN, rules=LAKE):
    layout = await service.dealer.shuffle(rules)
    return await service.lobby.against_hop(secret, rules, Level.EASY, "you", layout)


async def friends_battle(service, rules=LAKE):
    """Ann's table, with Ann to fire at Bob."""
    table = await service.lobby.invite_friend(ANN, rules, "you", "Ann")
    await service.lobby.join(table.invite, BOB, "Bob")
    await service.play.start(table.id, BOB)
    return await service.play.start(table.id, ANN)


def boat_squares(table):
    return squares_of(table.view.your_layout.occupied)


def water_squares(table):
    return squares_of(table.view.rules.grid.everywhere & ~table.view.your_layout.occupied)


async def eventually(condition):
    """Wait until the coroutine function gives something true. A refusal means not yet."""
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                if answer := await condition():
                    return answer
            except Refusal:
                pass
            await asyncio.sleep(0.02)


async def next_pulse(watch):
    """None once the watch has ended."""
    async with asyncio.timeout(PATIENCE):
        return await anext(watch, None)
