import asyncio

import pytest

from app.hop import Level
from app.service.lobby import LONGEST_NAME, tidy_name
from tests.support.services import ANN, BOB, EVE, LAKE, friends_battle, hop_battle, refused

pytestmark = pytest.mark.anyio


@pytest.fixture
async def service(store_url, start_service):
    return await start_service(store_url)


async def listed(service, secret):
    return [(line.game_id, line.phase) for line in await service.lobby.games_of(secret)]


async def test_start_battle_uses_the_layout_shown_and_hop_may_open(service):
    layout = await service.dealer.shuffle(LAKE)
    table = await service.lobby.against_hop(ANN, LAKE, Level.MEDIUM, "opponent", layout)
    assert (table.view.your_layout, table.view.turn) == (layout, "you")
    assert table.view.their_chart.reports


async def test_looking_at_an_invitation_takes_no_seat(service):
    table = await service.lobby.invite_friend(ANN, LAKE, "you", "Ann", assistant=False)
    seen = await service.lobby.invitation(table.invite, EVE)
    assert (seen.host_name, seen.full, seen.seated) == ("Ann", False, False)
    assert not seen.assistant_allowed
    assert await service.lobby.join(table.invite, ANN) == table
    assert (await service.lobby.join(table.invite, BOB)).seat == 1
    assert (await service.lobby.invitation(table.invite, EVE)).full


async def test_a_wrong_invitation_opens_nothing(service):
    table = await service.lobby.invite_friend(ANN, LAKE, "you")
    for invite in table.id, table.id + "0" * 32, table.invite + "0", "", "\ud800":
        with refused("unknown_invite"):
            await service.lobby.join(invite, EVE)


async def test_one_of_many_racing_guests_gets_the_seat(service):
    table = await service.lobby.invite_friend(ANN, LAKE, "you")
    guests = [service.lobby.join(table.invite, f"guest {number}") for number in range(10)]
    answers = await asyncio.gather(*guests, return_exceptions=True)
    assert [each.code for each in answers if isinstance(each, Exception)] == ["seat_taken"] * 9


async def test_the_list_follows_joining_and_each_phase(service):
    table = await service.lobby.invite_friend(ANN, LAKE, "you", "Ann")
    other = await hop_battle(service)
    assert await listed(service, ANN) == [(other.id, "battle"), (table.id, "setup")]
    await service.lobby.join(table.invite, BOB, "Bob")
    assert [line.their_name for line in await service.lobby.games_of(ANN, most=1)] == ["Bob"]
    await service.play.start(table.id, ANN)
    await service.play.start(table.id, BOB)
    assert await listed(service, BOB) == [(table.id, "battle")]
    await service.play.fire(table.id, ANN, [0])
    await service.play.resign(table.id, BOB)
    line = (await service.lobby.games_of(ANN))[0]
    assert (line.phase, line.won, line.resigned, line.shots) == ("over", True, True, 1)
    assert await listed(service, EVE) == []


async def test_both_friends_get_the_same_rematch_with_the_score_and_the_other_first(service):
    table = await friends_battle(service)
    with refused("no_rematch"):
        await service.lobby.rematch(table.id, ANN)
    for round_number, first in enumerate(["opponent", "you"], start=1):
        await service.play.resign(table.id, BOB)
        with refused("unknown_game"):
            await service.lobby.rematch(table.id, EVE)
        table, bobs = await asyncio.gather(
            *(service.lobby.rematch(table.id, s) for s in (ANN, BOB))
        )
        assert (table.id, table.view.first, table.their_name) == (bobs.id, first, "Bob")
        assert (table.score, bobs.score) == ((round_number, 0), (0, round_number))
        await service.play.start(table.id, ANN)
        await service.play.start(table.id, BOB)


async def test_only_a_game_that_has_not_begun_can_be_called_off(service):
    battle = await friends_battle(service)
    waiting = await service.lobby.invite_friend(ANN, LAKE, "you")
    with refused("wrong_phase"):
        await service.lobby.call_off(battle.id, ANN)
    with refused("unknown_game"):
        await service.lobby.call_off(waiting.id, EVE)
    await service.lobby.call_off(waiting.id, ANN)
    with refused("unknown_invite"):
        await service.lobby.join(waiting.invite, BOB)
    assert await listed(service, ANN) == [(battle.id, "battle")]


async def test_erasing_keeps_unfinished_games_and_the_friends_side(service):
    unfinished, finished = await hop_battle(service), await friends_battle(service)
    await service.play.resign(finished.id, ANN)
    await service.lobby.erase_record(ANN)
    assert await listed(service, ANN) == [(unfinished.id, "battle")]
    with refused("unknown_game"):
        await service.play.look(finished.id, ANN)
    bobs = await service.play.look(finished.id, BOB)
    assert (bobs.view.winner, bobs.their_name) == ("you", "")
    with refused("no_rematch"):
        await service.lobby.rematch(finished.id, BOB)
    await service.lobby.erase_record(BOB)
    assert await service._store.load(finished.id) is None


@pytest.mark.parametrize(
    ("typed", "name"),
    [(" Ann \n Lee ", "Ann Lee"), ("李\u202e\0雷", "李雷"), ("Zoe\u0308\ud800", "Zoë"), ("", "")],
)
def test_a_name_is_one_tidy_line(typed, name):
    assert tidy_name(typed) == name


def test_a_long_name_is_refused():
    assert tidy_name("я" * LONGEST_NAME)
    with refused("name_too_long"):
        tidy_name("я" * (LONGEST_NAME + 1))
