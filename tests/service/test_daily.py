"""The daily lake on one SQLite server, and on two that share a Redis."""

import asyncio
from datetime import UTC, date, datetime

import pytest

from app.engine.grid import squares_of
from app.engine.presets import PRESETS
from app.service.coaching.review import Reviews
from app.service.contests import daily, days
from app.service.contests.daily import GAVE_UP, DailyLake, Histogram
from app.service.contests.days import ONE_DAY, Streak
from app.service.contests.model import Encounter
from app.service.core import DAY
from app.service.core.players import Player
from tests.support.services import ANN, BOB, EVE, eventually, hop_battle, refused

pytestmark = pytest.mark.anyio

MONDAY = date(2027, 1, 4)
TUESDAY, WEDNESDAY, THURSDAY = (MONDAY + n * ONE_DAY for n in (1, 2, 3))


@pytest.fixture(autouse=True)
def set_clock(clock):
    """It starts at noon on Monday in UTC, and keeps running."""

    def set_clock(day, hour=12, second=0):
        clock.set(datetime(day.year, day.month, day.day, hour, tzinfo=UTC).timestamp() + second)

    set_clock(MONDAY)
    return set_clock


@pytest.fixture(autouse=True)
def masters_means(monkeypatch):
    """Master's real games are played in the pages' test. Here each reckoning gives another par."""
    given = []

    async def par(self, rules, fleet):
        given.append(40.0 + len(given))
        return given[-1]

    monkeypatch.setattr(Reviews, "par", par)
    return given


async def fleet_of(service, day):
    return (await service.core.documents.get(DailyLake, str(day))).fleet


async def finish(service, player, game_id, day=MONDAY, misses=0):
    fleet = await fleet_of(service, day)
    water = squares_of(fleet.rules.grid.everywhere & ~fleet.layout.occupied)
    for square in water[:misses] + squares_of(fleet.layout.occupied):
        game = await service.play.fire(game_id, player, [square])
    return await service.daily.result(player, game)


async def sink(service, player, day=MONDAY, misses=0):
    return await finish(service, player, await service.daily.play(player, day), day, misses)


async def histogram(service, day=MONDAY):
    found = await service.core.documents.get(Histogram, str(day))
    return found.players if found else {}


async def merge(service, leaving, staying):
    await service.core.players.merge(leaving.id, staying.id)


async def test_first_presses_at_once_make_one_fleet_and_one_game_each(two_servers, set_clock):
    presses = [(server, player) for server in two_servers * 2 for player in (ANN, BOB)]
    ids = await asyncio.gather(*(server.daily.play(player, MONDAY) for server, player in presses))
    assert len(set(ids[::2])) == len(set(ids[1::2])) == 1
    assert len(await two_servers[1].games.games_of(ANN)) == 1
    set_clock(WEDNESDAY)
    anns = await two_servers[0].play.resign(ids[0], ANN)
    bobs = await two_servers[1].play.resign(ids[1], BOB)
    assert anns.view.their_layout == bobs.view.their_layout is not None
    assert anns.seal != bobs.seal
    pars = await asyncio.gather(*(server.daily.par(MONDAY) for server in two_servers * 2))
    assert len(set(pars)) == 1


async def test_fleets_differ_by_site_and_by_day(service, start_service):
    other = await start_service("memory://")
    lakes = [(service, MONDAY), (other, MONDAY), (service, MONDAY - 7 * ONE_DAY)]
    for site, day in lakes:
        await site.daily.play(ANN, day)
    assert len({(await fleet_of(site, day)).boats for site, day in lakes}) == 3


async def test_a_lake_outlives_a_change_of_the_code(
    shared_store_url, start_service, monkeypatch, set_clock
):
    before = await start_service(shared_store_url)
    game_id = await before.daily.play(ANN, MONDAY)
    set_clock(WEDNESDAY)
    first = await before.play.resign(game_id, ANN)

    async def par_unasked():
        return (await before.core.documents.get(DailyLake, str(MONDAY))).par

    par = await eventually(par_unasked)
    await before.close()
    monkeypatch.setattr(daily, "WEEK", ("little-pond",) * 7)
    monkeypatch.setattr(daily, "shuffle", None)
    after = await start_service(shared_store_url)
    second = await after.play.resign(await after.daily.play(BOB, MONDAY), BOB)
    assert second.view.their_layout == first.view.their_layout is not None
    assert await after.daily.rules(MONDAY) == PRESETS["lake"]
    assert await after.daily.par(MONDAY) == par


async def test_looking_stores_nothing(service):
    written = []
    service.core.store.listen(lambda key, version: written.append(key))
    await service.daily.rules(MONDAY)
    await service.daily.diary(ANN)
    assert written == []
    await service.daily.play(ANN, MONDAY)
    assert written


async def test_there_is_no_help(service):
    game_id = await service.daily.play(ANN, MONDAY - 2 * ONE_DAY)
    assert (await service.play.look(game_id, ANN)).view.rules.salvo
    with refused("no_hints"):
        await service.coach.hint(game_id, ANN)
    with refused("no_assistant"):
        await service.play.switch_assistant(game_id, ANN, True)


async def test_a_day_runs_from_the_first_midnight_to_the_last(service, set_clock):
    set_clock(MONDAY, 10, -60)
    with refused("day_not_begun"):
        await service.daily.play(ANN, TUESDAY)
    set_clock(MONDAY, 10)
    assert (await sink(service, ANN, TUESDAY)).counts
    set_clock(WEDNESDAY, 12, -60)
    assert (await sink(service, BOB, TUESDAY)).streak == Streak(1, 1)
    eves = await service.daily.play(EVE, TUESDAY)
    set_clock(WEDNESDAY, 12)
    late = await finish(service, EVE, eves, TUESDAY, misses=1)
    assert (late.counts, late.first_try, late.streak) == (False, True, Streak())
    assert late.others == await histogram(service, TUESDAY) == {17: 2}


async def test_a_game_is_private_until_its_day_has_ended_everywhere(service, set_clock):
    game = await service.play.resign(await service.daily.play(ANN, MONDAY), ANN)
    set_clock(TUESDAY, 12, -60)
    with refused("still_private"):
        await service.spectating.share(game.id, ANN)
    with refused("still_private"):
        await service.challenges.of_game(ANN, game.id, "", "1")
    await service.daily.play(BOB, MONDAY)
    set_clock(TUESDAY, 12)
    await service.spectating.share(game.id, ANN)
    challenge = await service.challenges.of_game(ANN, game.id, "", "1")
    with refused("fleet_is_known"):
        await service.challenges.take(challenge, BOB)
    await service.challenges.take(challenge, EVE)


async def test_a_streak_grows_waits_for_the_last_midnight_and_keeps_its_best(service, set_clock):
    await sink(service, ANN)
    assert (await sink(service, ANN, TUESDAY)).streak == Streak(2, 2)
    set_clock(THURSDAY, 12, -60)
    assert (await service.daily.diary(ANN)).streak == Streak(2, 2)
    set_clock(THURSDAY, 12)
    assert (await service.daily.diary(ANN)).streak == Streak(0, 2)
    await sink(service, ANN, WEDNESDAY)
    assert (await sink(service, ANN, THURSDAY)).streak == Streak(1, 2)


async def test_giving_up_is_the_days_attempt(service):
    await sink(service, ANN)
    game = await service.play.resign(await service.daily.play(ANN, TUESDAY), ANN)
    standing = await service.daily.result(ANN, game)
    # The day's puzzle can still keep the streak.
    assert (standing.volleys, standing.streak, standing.others) == (GAVE_UP, Streak(1, 1), {})
    assert await service.daily.play(ANN, TUESDAY) == game.id
    assert await histogram(service, TUESDAY) == {GAVE_UP: 1}


async def test_a_crowd_that_ends_at_once_is_counted_once_each(two_servers):
    crowd = [(two_servers[n % 2], Player.of(f"player-{n}")) for n in range(40)]
    games = [await server.daily.play(player, MONDAY) for server, player in crowd]
    endings = (s.play.resign(game, player) for (s, player), game in zip(crowd, games, strict=True))
    await asyncio.gather(*endings)

    async def all_are_heard():
        due = await two_servers[0].core.documents.scan("due", high=0)
        return not due

    await eventually(all_are_heard)
    assert await histogram(two_servers[1]) == {GAVE_UP: 40}


async def test_erasing_gives_no_second_attempt_that_counts(two_servers):
    one, other = two_servers
    await sink(one, ANN, MONDAY - 7 * ONE_DAY)
    await sink(one, ANN, misses=5)
    under_way = await one.daily.play(ANN, TUESDAY)
    for _ in range(2):
        await one.games.erase_record(ANN)
        again = await sink(other, ANN)
        assert (again.counts, again.first_try, again.streak) == (False, False, Streak())
    assert await histogram(one) == {22: 1}
    assert await other.daily.play(ANN, TUESDAY) == under_way
    assert set((await one.daily.diary(ANN)).attacks) == {TUESDAY}
    assert not (await sink(one, ANN, MONDAY - 7 * ONE_DAY)).first_try


@pytest.mark.parametrize(("leaving", "staying"), [(ANN, BOB), (BOB, ANN)])
async def test_on_merging_the_earlier_attempt_counts(two_servers, leaving, staying):
    one, other = two_servers
    earlier = await one.daily.play(ANN, MONDAY)
    await sink(other, BOB)
    await sink(other, BOB, TUESDAY)
    await finish(one, ANN, earlier, misses=9)
    await asyncio.gather(merge(one, leaving, staying), merge(other, leaving, staying))
    diary = await other.daily.diary(staying)
    assert (diary.attacks[MONDAY].game_id, diary.streak) == (earlier, Streak(2, 2))
    assert (await other.daily.diary(leaving)).attacks == {}
    assert (await histogram(one), await histogram(one, TUESDAY)) == ({26: 1}, {17: 1})


async def test_an_erased_attempt_still_comes_first_in_a_merge(service):
    await sink(service, ANN, misses=9)
    await service.games.erase_record(ANN)
    await sink(service, BOB)
    await merge(service, ANN, BOB)
    assert (await service.daily.diary(BOB)).streak == Streak()
    assert await histogram(service) == {26: 1}


async def test_an_attempt_outlives_its_game_until_its_player_stays_away(service, set_clock):
    await sink(service, ANN)
    anns = await service.lists.finished(ANN.id, 1)
    await service.records.leave(ANN.id, anns)  # as expiry would
    await sink(service, BOB)
    assert (await service.daily.diary(ANN)).streak == Streak(1, 1)
    set_clock(MONDAY + 401 * ONE_DAY)
    for player in (ANN, BOB):
        await service.core.scheduler.handle_now(Encounter.key(f"{player.id}.daily.{MONDAY}"))
    assert (await service.daily.diary(ANN)).streak == Streak()
    assert (await service.daily.diary(BOB)).streak == Streak(0, 1)


def test_hops_lake_has_most_days():
    week = [daily.usual_rules(MONDAY + n * days.ONE_DAY) for n in range(7)]
    assert week.count(PRESETS["lake"]) > 3
    assert len(set(week)) > 2


async def test_a_streak_stays_while_its_player_comes_for_games_that_expire(start_service, clock):
    service = await start_service("memory://", keep_days=1)
    clock.set(days.begins(MONDAY) + DAY)
    await sink(service, ANN)
    clock.advance(300 * DAY)
    await hop_battle(service)
    clock.advance(101 * DAY)
    await service.expiry.run()
    await service.core.scheduler.handle_now(Encounter.key(f"{ANN.id}.daily.{MONDAY}"))
    assert await service.games.games_of(ANN) == []
    assert (await service.daily.diary(ANN)).streak == Streak(0, 1)
