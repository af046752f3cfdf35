"""Every release opens the files of every earlier one. If this fails, mend the code."""

import asyncio
import json
import shutil
from random import Random

import pytest

from app.service.core import DAY
from app.service.games.codec import FORMAT
from app.service.games.modes import FRIEND
from app.service.games.totals import totals_index
from app.service.upgrade import Upgraded
from app.service.upgrade_records import RecordsUpgrade
from tests.durability.sample import SAMPLES, YEAR_2200, describe_games, fire_somewhere
from tests.service.recount import check_record
from tests.support.services import ANN, BOB, eventually

pytestmark = pytest.mark.anyio


@pytest.fixture(params=range(1, FORMAT + 1), ids="format-{}".format)
def sample(request):
    return SAMPLES / f"format-{request.param}.sqlite3"


@pytest.fixture(params=["sqlite", "redis"])
def url(request, sample, tmp_path):
    if request.param == "redis":
        redis_server = request.getfixturevalue("redis_server")
        redis_server.load(sample.with_suffix(".redis.json"))
        return redis_server.url
    return f"sqlite:///{shutil.copy(sample, tmp_path)}"


async def test_every_game_reads_as_it_did_when_it_was_saved(sample, url, start_service):
    saved = json.loads(sample.with_suffix(".json").read_text())
    found = await describe_games(await start_service(url))
    assert found.keys() == saved.keys()
    for seat, fields in saved.items():
        if sample.stem == "format-2":
            del fields["kind"][2]  # `private_until`, whose work the contests do
        fields["rules"] = {"shapes": None, "islands": []} | fields["rules"]  # the API's newer axes
        assert {name: found[seat][name] for name in fields} == fields  # new fields are welcome


async def test_the_friends_of_old_games_are_listed_once(url, start_service):
    for _ in range(2):
        service = await start_service(url)
        games = [g for g in await service.games.games_of(BOB) if g.mode is FRIEND and g.counts]
        [friend] = await service.friendships.of(BOB)
        assert friend.score == (sum(g.won for g in games), sum(not g.won for g in games)) != (0, 0)
        await service.core.documents.delete(Upgraded, "friendships")  # as after a crash
        await service.close()


async def test_every_battle_and_invitation_can_be_taken_up_and_saved_again(url, start_service):
    service = await start_service(url)
    tables = [await service.play.look(g.game_id, ANN) for g in await service.games.games_of(ANN)]
    battles = [game for game in tables if game.view.turn == "you"]
    assert len(battles) >= 10
    for game in battles:
        await fire_somewhere(service, game, ANN, Random(0))
    [invite] = [game.invite for game in tables if game.invite]
    assert (await service.games.join(invite, BOB)).their_name == "Zoë 🐸"

    played = await describe_games(service)
    await service.close()
    assert await describe_games(await start_service(url)) == played


async def test_every_players_record_is_whole(url, start_service):
    servers = await asyncio.gather(*(start_service(url) for _ in range(1 + ("redis:" in url))))
    assert all([await check_record(servers[0], player) for player in (ANN, BOB)])


async def test_games_are_counted_before_the_first_expiry(sample, url, start_service, clock):
    lines = json.loads(sample.with_suffix(".json").read_text()).items()
    finished = [seat["listed"] for key, seat in lines if key.endswith(ANN.secret)]
    results = [line[5] for line in finished if line[4] == "over"]
    clock.set(YEAR_2200 + 10 * DAY)
    service = await start_service(url, keep_days=1)

    async def all_have_expired():
        return not await service.games.games_of(ANN)

    await eventually(all_have_expired)
    total = (await service.records.page(ANN, 1, 1)).total
    assert (total.wins, total.losses) == (results.count(True), results.count(False)) != (0, 0)


async def test_an_upgrade_that_is_repeated_or_late_counts_nothing_twice(url, start_service):
    service = await start_service(url)
    store, done = service.core.store, Upgraded.key(Upgraded().id)
    await RecordsUpgrade(store, "upgraded/never").run()
    await check_record(service, ANN)
    keys = [hit.key for hit in await store.scan(totals_index(ANN.id))]
    versions = await store.versions(keys)
    await RecordsUpgrade(store, done).run()
    assert await store.versions(keys) == versions
