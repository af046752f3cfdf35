"""A merge or an erasure that is killed halfway is finished by whichever servers run next."""

import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from app.service.core import keys
from app.service.core.batches import BATCH
from app.service.core.players import Player
from app.service.games.lists import games_of_index
from app.service.service import Service
from tests.pages.devices import link
from tests.pages.visitor import Visitor
from tests.service.devices import give_finished_games, whole_store
from tests.support.forking import Script
from tests.support.server import PATIENCE, Server, wait_until

GAMES = 3 * BATCH
# A server that kills itself in the midst of a job, once its first batch of games is stored.
DOOMED = f"""
import os, signal
from app.cli import main
from app.storage import base, redis

redis.TIMEOUT_SECONDS = {PATIENCE}
tell = base.Store._tell

def tell_or_die(store, key, version):
    if key.startswith("game/"):
        os.kill(os.getpid(), signal.SIGKILL)
    tell(store, key, version)

base.Store._tell = tell_or_die
main()
"""


async def fill(url, player):
    await (service := Service(url)).start()
    await give_finished_games(service, player, GAMES)
    await service.close()


@pytest.mark.parametrize(
    ("shared_store_url", "job"),
    [("sqlite", "merge"), ("redis", "merge"), ("sqlite", "erasure")],
    indirect=["shared_store_url"],
)
def test_a_job_survives_kill_9(shared_store_url, job, request):
    staying, leaving = players = [Player.of(keys.new_secret()) for _ in range(2)]
    redis = request.getfixturevalue("redis_server") if "redis:" in shared_store_url else None

    def games_of(player):
        index = games_of_index(player.id)
        if redis:
            return redis.client.zcard(f"sea-battle:index:{index}")
        return sum(index in row for row in whole_store(request, shared_store_url))

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, fill(shared_store_url, leaving)).result()
    with ExitStack() as running:
        doomed = Server(shared_store_url, command=Script(DOOMED))
        url = running.enter_context(doomed).url
        host, guest = (running.enter_context(Visitor(url, player.secret)) for player in players)
        with suppress(httpx.TransportError):
            link(host, guest) if job == "merge" else guest.post("/devices/erase")
        assert doomed.process.wait(PATIENCE) == -signal.SIGKILL
        assert 0 < games_of(leaving) < GAMES

        heirs = [redis.game_server(), redis.game_server()] if redis else [Server(shared_store_url)]
        for server in heirs:
            running.enter_context(server)
        wait_until(lambda: not games_of(leaving))
        assert games_of(staying) == (GAMES if job == "merge" else 0)
        assert not any("Traceback" in server.output() for server in heirs)
