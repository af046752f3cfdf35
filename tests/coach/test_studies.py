"""Long work on real worker processes."""

import asyncio
import os
import time
from functools import partial

import pytest

from app.coach.trials import Trial, play
from app.engine.presets import PRESETS
from app.hop import Level
from app.service.studies import MOST_RUNNING, Plan, Studies
from app.service.thinker import Thinker
from tests.support.server import PATIENCE
from tests.support.services import refused

pytestmark = pytest.mark.anyio


@pytest.fixture
async def thinker():
    yield (thinker := Thinker())
    thinker.close()


@pytest.fixture
async def studies(thinker):
    yield (studies := Studies(thinker))
    studies.close()


def squares(key, count):
    return Plan(key, lambda: (partial(pow, n, 2) for n in range(count)), urgent=True)


def endless(key):
    return Plan(key, lambda: [partial(time.sleep, 0.05)] * 10_000, urgent=True)


async def test_results_come_in_order_and_are_worked_out_once(studies):
    assert await studies.finish(squares("key", 20)) == tuple(n * n for n in range(20))
    assert (await studies.follow(squares("key", 99), patience=0)).done == 20


async def test_a_job_cut_into_slices_is_carried_on(studies):
    trial = Trial(Level.EASY, PRESETS["lake"], None, "seed")
    sliced = await studies.finish(Plan("game", lambda: [partial(play, trial, 0)]))
    assert sliced == (play(trial, float("inf")),)


async def test_a_long_study_holds_up_neither_a_move_nor_a_short_study(studies, thinker):
    long = endless("long")
    await studies.follow(long, patience=0)
    async with asyncio.timeout(PATIENCE):
        assert await thinker.move(os.getpid) != os.getpid()
        assert await studies.finish(squares("short", 3)) == (0, 1, 4)
    progress = await studies.follow(long, patience=0)
    assert 0 < progress.done < progress.total
    assert progress.results is None


async def test_one_study_too_many_is_refused(studies):
    for number in range(MOST_RUNNING):
        await studies.follow(endless(number), patience=0)
    with refused("solver_busy"):
        await studies.finish(squares("one more", 1))
