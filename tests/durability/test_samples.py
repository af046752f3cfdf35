"""Every release opens the files of every earlier one. If this fails, mend the code."""

import json
import shutil
from random import Random

import pytest

from app.service.records import FORMAT
from tests.durability.sample import SAMPLES, describe_games, fire_somewhere
from tests.support.services import ANN, BOB

pytestmark = pytest.mark.anyio


@pytest.fixture(params=range(1, FORMAT + 1), ids="format-{}".format)
def sample(request):
    return SAMPLES / f"format-{request.param}.sqlite3"


@pytest.fixture
def url(sample, tmp_path):
    return f"sqlite:///{shutil.copy(sample, tmp_path)}"


async def test_every_game_reads_as_it_did_when_it_was_saved(sample, url, start_service):
    saved = json.loads(sample.with_suffix(".json").read_text())
    found = await describe_games(await start_service(url))
    assert found.keys() == saved.keys()
    for seat, fields in saved.items():
        assert {name: found[seat][name] for name in fields} == fields  # new fields are welcome


async def test_every_battle_and_invitation_can_be_taken_up_and_saved_again(url, start_service):
    service = await start_service(url)
    tables = [await service.play.look(g.game_id, ANN) for g in await service.lobby.games_of(ANN)]
    battles = [table for table in tables if table.view.turn == "you"]
    assert len(battles) >= 10
    for table in battles:
        await fire_somewhere(service, table, ANN, Random(0))
    [invite] = [table.invite for table in tables if table.invite]
    assert (await service.lobby.join(invite, BOB)).their_name == "Zoë 🐸"

    played = await describe_games(service)
    await service.close()
    assert await describe_games(await start_service(url)) == played
