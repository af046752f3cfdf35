"""Ann and Bob share one SQLite server, or have a server each on Redis."""

import asyncio

import pytest

from app.service.friends.rematches import CalledOff, Rematch
from app.service.games.games import new_seat
from app.service.games.modes import Origin
from tests.support.services import ANN, BOB, EVE, LAKE, friends_battle, next_update, refused

pytestmark = pytest.mark.anyio


@pytest.fixture
async def ended(two_servers):
    """The id of a game that Ann has won."""
    game = await friends_battle(two_servers[0])
    return (await two_servers[1].play.resign(game.id, BOB)).id


async def states(servers, game_id):
    return [
        await server.rematches.state(await server.play.look(game_id, player))
        for server, player in zip(servers, (ANN, BOB), strict=True)
    ]


async def test_an_offer_is_accepted_and_played(two_servers, ended):
    anns, bobs = two_servers
    assert await states(two_servers, ended) == [Rematch.POSSIBLE] * 2
    offer = await anns.rematches.ask(ended, ANN)
    assert await anns.rematches.ask(ended, ANN) == offer
    await anns.rematches.decline(ended, ANN)  # not hers to decline
    assert await states(two_servers, ended) == [Rematch.YOU_OFFERED, Rematch.THEY_OFFERED]
    assert (await anns.play.look(offer, ANN)).offered_by_you
    assert await bobs.rematches.ask(ended, BOB) == offer
    await bobs.rematches.decline(ended, BOB)  # from an older tab
    assert await states(two_servers, ended) == [Rematch.AGREED] * 2
    assert not (await anns.play.start(offer, ANN)).offered_by_you
    await bobs.play.start(offer, BOB)
    await bobs.play.resign(offer, BOB)
    assert await states(two_servers, ended) == [Rematch.PLAYED] * 2
    with refused("no_rematch"):
        await bobs.rematches.ask(ended, BOB)


async def test_asking_at_once_makes_one_game_with_the_score_and_the_other_first(two_servers):
    anns, bobs = two_servers
    game_id = (await friends_battle(anns)).id
    with refused("no_rematch"):
        await anns.rematches.ask(game_id, ANN)
    for wins, first in enumerate(["opponent", "you"], start=1):
        await bobs.play.resign(game_id, BOB)
        with refused("unknown_game"):
            await anns.rematches.ask(game_id, EVE)
        asks = anns.rematches.ask(game_id, ANN), bobs.rematches.ask(game_id, BOB)
        (game_id,) = set(await asyncio.gather(*asks))
        hers, his = await anns.play.start(game_id, ANN), await bobs.play.start(game_id, BOB)
        assert (hers.view.first, hers.their_name) == (first, "Bob")
        assert (hers.score, his.score) == ((wins, 0), (0, wins))
    assert len(await anns.games.games_of(ANN)) == 3


@pytest.mark.parametrize("how", ["declined", "declined in set-up", "withdrawn"])
async def test_a_closed_offer_is_never_revived(two_servers, ended, how):
    anns, bobs = two_servers
    offer = await anns.rematches.ask(ended, ANN)
    if how == "declined":
        await bobs.rematches.decline(ended, BOB)
    else:
        await bobs.rematches.call_off(offer, ANN if how == "withdrawn" else BOB)
    declined = [Rematch.THEY_DECLINED, Rematch.YOU_DECLINED]
    told = [Rematch.CALLED_OFF] * 2 if how == "withdrawn" else declined
    assert await states(two_servers, ended) == told
    for player in (ANN, BOB):
        with refused("no_rematch"):
            await anns.rematches.ask(ended, player)
        assert len(await anns.games.games_of(player)) == 1
    assert await anns.rematches.game_before(offer, ANN) == ended
    assert await anns.rematches.game_before(offer, EVE) is None


async def test_erasing_a_record_closes_its_offers(two_servers, ended):
    anns, bobs = two_servers
    offer = await anns.rematches.ask(ended, ANN)
    await bobs.games.erase_record(BOB)
    assert await bobs.games.games_of(BOB) == []
    assert await anns.rematches.state(await anns.play.look(ended, ANN)) is Rematch.FRIEND_GONE
    assert await anns.rematches.game_before(offer, ANN) == ended


async def test_a_friend_on_the_end_screen_is_not_away(two_servers, ended):
    anns, bobs = two_servers
    end_screen = bobs.play.watch(ended, BOB)
    await next_update(end_screen)
    set_up = anns.play.watch(await anns.rematches.ask(ended, ANN), ANN)
    while not (await next_update(set_up)).friend_connected:
        pass
    await end_screen.aclose()
    assert not (await next_update(set_up)).friend_connected


async def test_a_closed_offer_is_forgotten_and_stays_closed(service, clock):
    ended = await service.play.resign((await friends_battle(service)).id, ANN)
    offer = await service.rematches.ask(ended.id, ANN)
    await service.rematches.decline(ended.id, BOB)
    clock.advance(31 * 24 * 3600)
    await service.core.scheduler.handle_now(CalledOff.key(offer))
    assert await service.core.documents.get(CalledOff, offer) is None
    assert await states([service] * 2, ended.id) == [Rematch.CALLED_OFF] * 2


async def test_on_one_device_a_rematch_begins_with_a_hand_over_and_can_be_asked_again(service):
    game = await service.games.on_one_device(ANN, LAKE, "you", ("", ""), True)
    game = await service.play.start(game.id, ANN)
    await service.play.take_device(game.id, ANN, game.version)
    await service.play.start(game.id, ANN)
    await service.play.resign(game.id, ANN)
    await service.rematches.call_off(await service.rematches.ask(game.id, ANN), ANN)
    assert (await service.play.look(await service.rematches.ask(game.id, ANN), ANN)).hand_over


async def test_strangers_have_no_rematch(service):
    seats = new_seat(ANN.id), new_seat(BOB.id)
    match = await service.games.two_player_match(seats, LAKE, 0, origin=Origin("stranger", ""))
    await service._cache.add(match.started_by(0).started_by(1))
    assert await service.rematches.state(await service.play.resign(match.id, ANN)) is Rematch.NONE
    with refused("no_rematch"):
        await service.rematches.ask(match.id, ANN)
