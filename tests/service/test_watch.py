import asyncio

import pytest

from app.service import watch
from app.service.table import WATER, Pulse
from tests.support.services import (
    ANN,
    BOB,
    EVE,
    LAKE,
    friends_battle,
    hop_battle,
    next_pulse,
    refused,
)

pytestmark = pytest.mark.anyio


@pytest.fixture
async def service(store_url, start_service):
    return await start_service(store_url)


async def opened(service, table, secret=ANN):
    pulses = service.watch(table.id, secret)
    await next_pulse(pulses)
    return pulses


async def waiting_on(pulses):
    """A reader that is already asleep in the watch."""
    reader = asyncio.create_task(next_pulse(pulses))
    await asyncio.sleep(0)
    return reader


async def test_a_watch_gives_the_present_and_then_each_change(service):
    table = await hop_battle(service)
    pulses = service.watch(table.id, ANN)
    assert await next_pulse(pulses) == Pulse(table.version, False)
    for square in range(3):
        reader = await waiting_on(pulses)
        table = await service.play.fire(table.id, ANN, [square])
        assert await reader == Pulse(table.version, False)


async def test_a_stranger_cannot_watch(service):
    table = await hop_battle(service)
    for game_id in table.id, "0" * 16, "nonsense":
        with refused("unknown_game"):
            await next_pulse(service.watch(game_id, EVE))


async def test_a_slow_reader_skips_to_the_latest(start_service):
    service = await start_service("memory://")
    table = await hop_battle(service)
    pulses = await opened(service, table)
    for square in range(10):
        table = await service.play.fire(table.id, ANN, [square])
    assert (await next_pulse(pulses)).version == table.version


async def test_a_private_note_tells_the_friend_nothing(service):
    table = await friends_battle(service)
    reader = await waiting_on(await opened(service, table, BOB))
    await service.play.pencil(table.id, ANN, 0, WATER)
    await asyncio.sleep(0)
    await service.play.fire(table.id, ANN, [0])
    assert (await reader).version == table.version + 1


async def test_a_friend_is_connected_until_their_last_watch_closes(service):
    table = await friends_battle(service)
    anns = await opened(service, table)
    first, second = await opened(service, table, BOB), await opened(service, table, BOB)
    assert (await next_pulse(anns)).friend_connected
    await first.aclose()
    await service.play.fire(table.id, ANN, [0])
    assert await next_pulse(anns) == Pulse(table.version + 1, True)
    await next_pulse(second)
    (await waiting_on(second)).cancel()
    assert await next_pulse(anns) == Pulse(table.version + 1, False)


async def test_deleting_the_game_ends_its_watches(service):
    table = await service.lobby.invite_friend(ANN, LAKE, "you")
    reader = await waiting_on(await opened(service, table))
    await service.lobby.call_off(table.id, ANN)
    assert await reader is None


async def test_shutdown_ends_waiting_stalled_and_late_watches(service):
    table = await hop_battle(service)
    reader, stalled = await waiting_on(await opened(service, table)), await opened(service, table)
    service.end_watches()
    late = await opened(service, table)
    assert [await reader, await next_pulse(stalled), await next_pulse(late)] == [None] * 3


async def test_a_seats_oldest_watch_makes_way_for_one_too_many(service):
    table = await friends_battle(service)
    bobs = await opened(service, table, BOB)
    oldest, *rest = [await opened(service, table) for _ in range(watch.MOST_WATCHES_PER_SEAT + 1)]
    assert await next_pulse(oldest) is None
    await service.play.fire(table.id, ANN, [0])
    for pulses in [bobs, *rest]:
        assert await next_pulse(pulses)


async def test_a_crowded_server_answers_once_until_there_is_room(service, monkeypatch):
    monkeypatch.setattr(watch, "MOST_WATCHES", 1)
    table = await hop_battle(service)
    first, one_too_many = await opened(service, table), await opened(service, table)
    assert await next_pulse(one_too_many) is None
    await first.aclose()
    later = await opened(service, table)
    await service.play.fire(table.id, ANN, [0])
    assert await next_pulse(later)
