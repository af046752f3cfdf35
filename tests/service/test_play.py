import asyncio
from hashlib import sha256

import pytest

from app.engine.grid import first_square
from app.engine.presets import PRESETS
from app.hop import Level
from app.service.table import WATER, Hint
from tests.support.services import (
    ANN,
    BOB,
    EVE,
    LAKE,
    boat_squares,
    friends_battle,
    hop_battle,
    refused,
    water_squares,
)

pytestmark = pytest.mark.anyio
HINT = Hint((5,), "It is the likeliest square.")


async def test_a_whole_game_against_hop_ends_with_the_seal_opened(service):
    table = await hop_battle(service)
    seal = table.seal
    while table.view.phase == "battle":
        assert (table.view.turn, table.seal, table.seal_text) == ("you", seal, None)
        square = first_square(table.view.your_chart.unfired)
        table = await service.play.fire(table.id, ANN, [square], table.version)
    assert sha256(table.seal_text.encode()).hexdigest() == seal
    assert table.seal_text.endswith(table.view.their_layout.text(LAKE.grid))


async def test_a_stranger_can_neither_read_nor_touch(service):
    table, play = await hop_battle(service), service.play
    for attempt in (
        play.look(table.id, EVE),
        play.shuffle(table.id, EVE),
        play.arrange(table.id, EVE, table.view.your_layout),
        play.start(table.id, EVE),
        play.fire(table.id, EVE, [0]),
        play.resign(table.id, EVE),
        play.take_device(table.id, EVE, table.version),
        play.pencil(table.id, EVE, 0, WATER),
        play.switch_assistant(table.id, EVE, False),
        play.take_hint(table.id, EVE, HINT, table.version),
    ):
        with refused("unknown_game"):
            await attempt
    assert await play.look(table.id, ANN) == table


async def test_boats_move_until_the_start_and_not_after(service):
    table = await service.lobby.against_hop(ANN, LAKE, Level.EASY, "you")
    shuffled = await service.play.shuffle(table.id, ANN)
    assert shuffled.view.your_layout != table.view.your_layout
    started = await service.play.start(table.id, ANN, table.view.your_layout)
    assert started.view.your_layout == table.view.your_layout
    with refused("wrong_phase"):
        await service.play.shuffle(table.id, ANN)


async def test_of_racing_shots_from_one_version_only_one_lands(service):
    table = await hop_battle(service)
    shots = [service.play.fire(table.id, ANN, [square], table.version) for square in range(5)]
    _, *losers = await asyncio.gather(*shots, return_exceptions=True)
    assert [loser.code for loser in losers] == ["stale_version"] * 4


async def test_if_hop_cannot_answer_the_shot_is_not_stored(service, monkeypatch):
    rules = PRESETS["boxed"]
    layout = await service.dealer.shuffle(rules)
    table = await service.lobby.against_hop(ANN, rules, Level.MASTER, "you", layout)
    with monkeypatch.context() as busy, refused("solver_busy"):
        busy.setattr(service.thinker._moves, "_room", 0)
        await service.play.fire(table.id, ANN, [0])
    assert await service.play.look(table.id, ANN) == table
    assert len((await service.play.fire(table.id, ANN, [0])).view.their_chart.reports) == 1


async def test_one_device_shows_a_seat_only_once_it_is_handed_over(service):
    play = service.play
    anns = await service.lobby.on_one_device(ANN, LAKE, "you", ("Ann", "Bob"), True)
    table = await play.start(anns.id, ANN)
    assert table.hand_over
    assert (await play.take_device(table.id, ANN, table.version - 1)).hand_over
    bobs = await play.take_device(table.id, ANN, table.version)
    assert (bobs.your_name, bobs.hand_over) == ("Bob", False)
    table = await play.start(table.id, ANN)
    with refused("not_your_turn"):
        await play.fire(table.id, ANN, [0])
    await play.take_device(table.id, ANN, table.version)
    assert not (await play.fire(table.id, ANN, boat_squares(bobs)[:1])).hand_over
    table = await play.fire(table.id, ANN, water_squares(bobs)[:1])
    assert (table.hand_over, table.your_name) == (True, "Ann")
    assert len(await service.lobby.games_of(ANN)) == 1


async def test_pencil_marks_are_private_and_rub_out(service):
    table = await friends_battle(service, PRESETS["salvo"])
    for square, guess in (3, 1), (4, WATER), (5, 2), (3, 0), (4, WATER), (5, None):
        marked = await service.play.pencil(table.id, ANN, square, guess)
    assert (marked.notebook.guesses, marked.version) == (((3, 0),), table.version)
    assert (await service.play.look(table.id, BOB)).notebook.guesses == ()


async def test_the_assistant_needs_the_hosts_leave(service):
    allowed, forbidden = [
        await service.lobby.invite_friend(ANN, PRESETS["salvo"], "you", assistant=choice)
        for choice in (True, False)
    ]
    assert (await service.play.switch_assistant(allowed.id, ANN, True)).notebook.assistant
    with refused("no_assistant"):
        await service.play.switch_assistant(forbidden.id, ANN, True)


async def test_a_hint_counts_once_and_lasts_for_one_volley(service):
    table = await hop_battle(service)
    for _ in range(2):
        hinted = await service.play.take_hint(table.id, ANN, HINT, table.version)
    assert (hinted.notebook.hint, hinted.notebook.hints_taken) == (HINT, 1)
    await service.play.fire(table.id, ANN, [5])
    late = await service.play.take_hint(table.id, ANN, HINT, table.version)
    assert (late.notebook.hint, late.notebook.hints_taken) == (None, 1)


async def test_there_are_no_hints_between_friends(service):
    table = await friends_battle(service)
    with refused("no_hints"):
        await service.play.take_hint(table.id, ANN, HINT, table.version)
