import asyncio

import pytest

from app.service.games import cache
from tests.support.services import ANN, hop_battle

pytestmark = pytest.mark.anyio


async def test_a_long_record_is_read_whole_and_lets_other_work_in(service, monkeypatch):
    for _ in range(7):
        await hop_battle(service)
    at_once = await service.games.games_of(ANN)
    monkeypatch.setattr(cache, "_LINES_AT_ONCE", 2)
    other_work = asyncio.get_running_loop().create_future()
    asyncio.get_running_loop().call_soon(other_work.set_result, None)
    assert await service.games.games_of(ANN) == at_once
    assert (len(at_once), other_work.done()) == (7, True)
