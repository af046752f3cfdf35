"""Alerts across `kill -9`, a backup and several servers, with real processes."""

import re
import subprocess

import pytest

from tests.pages.friends import battle, miss
from tests.pages.visitor import Visitor
from tests.support.push import PushService
from tests.support.redis import PATIENT_COMMAND
from tests.support.server import COMMAND, ROOT, Server, environment, wait_until


@pytest.fixture
def push():
    with PushService() as service:
        yield service


def key_at(url):
    with Visitor(url, "a" * 32) as visitor:
        return re.search(r'data-key="([^"]+)"', visitor.get("/games").text)[1]


def test_a_queued_alert_and_one_on_its_way_outlive_a_kill(push, database, tmp_path):
    phone, store, copy = push.phone(), f"sqlite:///{database}", tmp_path / "copy.sqlite3"
    with Server(store, {"SEA_BATTLE_PUSH_SERVICES": push.origin}) as server:
        backup = [*COMMAND, "backup", copy]
        subprocess.run(backup, cwd=ROOT, env=environment(SEA_BATTLE_STORE=store), check=True)
        with Visitor(server.url) as ann, Visitor(server.url) as ben:
            ben.post("/alerts", data=phone.fields)
            phone.may_answer.clear()
            miss(battle(ann, ben), ann, ben)
        server.kill()
        server.start()
        phone.wait_for(1)
        server.kill()
        phone.may_answer.set()
        server.start()
        again = phone.wait_for(2)
    assert phone.titles == ["Ann has moved"] * 2
    assert again.headers["topic"] == phone.pushes[0].headers["topic"]  # so only one is shown
    with Server(f"sqlite:///{copy}") as restored:
        assert key_at(restored.url) == again.signed()[1]


def test_two_servers_share_a_key_and_send_each_alert_once(push, redis_server):
    settings, phone = {"SEA_BATTLE_PUSH_SERVICES": push.origin}, push.phone()
    with (
        Server(redis_server.url, settings, PATIENT_COMMAND) as one,
        Server(redis_server.url, settings, PATIENT_COMMAND) as other,
        Visitor(one.url) as ann,
        Visitor(other.url) as ben,
    ):
        ben.post("/alerts", data=phone.fields)
        watched, *paths = (battle(ann, ben) for _ in range(9))
        with (
            ben.stream("GET", f"{watched}/stream") as his,
            ann.stream("GET", f"{watched}/stream") as hers,
        ):
            lines = his.iter_lines(), hers.iter_lines()
            next(line for line in lines[1] if '"friend":"here"' in line)
            for path in watched, *paths:
                miss(path, ann, ben)
            wait_until(lambda: not redis_server.client.keys("sea-battle:document:alert/*"))
        assert sorted(each.message["url"] for each in phone.pushes) == sorted(paths)
        assert {each.signed()[1] for each in phone.pushes} == {key_at(one.url), key_at(other.url)}
        assert key_at(one.url) == key_at(other.url)
