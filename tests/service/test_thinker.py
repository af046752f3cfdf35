"""Real worker processes. A job is held up by making it read from a socket."""

import asyncio
import os
import socket

import psutil
import pytest

from app.engine.layout import checked_layout
from app.engine.rules import Rules
from app.hop import Level
from app.service import thinker as thinker_module
from app.service.dealer import Dealer
from app.service.thinker import Thinker
from tests.support.services import LAKE, refused

pytestmark = pytest.mark.anyio


@pytest.fixture
def thinker(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    monkeypatch.setattr(thinker_module, "MOST_STUDIES_WAITING", 2)
    thinker = Thinker()
    yield thinker
    thinker.close()


@pytest.fixture
def dealer(thinker):
    dealer = Dealer(thinker)
    yield dealer
    dealer.close()


async def test_a_full_queue_refuses_studies_and_still_lets_moves_by(thinker):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        studies = [asyncio.create_task(thinker.study(socket.socket.recv, theirs, 1)) for _ in "abc"]
        await asyncio.sleep(0)
        with refused("solver_busy"):
            await thinker.study(os.getpid)
        assert await thinker.move(os.getpid) != os.getpid()
        studies.pop().cancel()
        await asyncio.sleep(0)
        studies.append(asyncio.create_task(thinker.study(abs, -3)))
        await asyncio.sleep(0)
        ours.sendall(b"ab")
        assert await asyncio.gather(*studies) == [b"a", b"b", 3]


async def test_a_dead_worker_costs_one_refusal(thinker):
    with refused("solver_busy"):
        await thinker.move(os._exit, 1)
    assert await thinker.move(abs, -1) == 1


async def test_closing_waits_until_the_workers_have_gone(thinker):
    worker = await thinker.move(os.getpid)
    thinker.close()
    assert not psutil.pid_exists(worker)


async def test_a_crowded_fleet_is_dealt_and_an_impossible_one_refused(dealer):
    crowded = Rules(width=7, height=7, fleet=(1,) * 15)
    checked_layout(crowded, (await dealer.shuffle(crowded)).boats)
    with refused("impossible_rules"):
        await dealer.shuffle(Rules(width=4, height=4, fleet=(4, 4, 4)))


async def test_masters_prepared_hiding_place_is_used_once(dealer):
    dealer.prepare(Level.MASTER, LAKE)
    prepared = await dealer._hideouts[LAKE]
    layouts = await asyncio.gather(*(dealer.hide(Level.MASTER, LAKE) for _ in range(3)))
    assert prepared in layouts
    assert len(set(layouts)) == 3
