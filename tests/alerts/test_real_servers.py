"""Alerts across `kill -9`, a backup and several servers, with real processes."""

import pytest

from tests.pages.friends import battle, miss
from tests.pages.visitor import Visitor
from tests.support.forking import Script
from tests.support.push import PushService
from tests.support.redis import PATIENT_COMMAND
from tests.support.server import FORKED, Server, outcome, wait_until

SHORT_CLAIMS = Script(f"""
from app.service.alerts import outbox
outbox.CLAIM_SECONDS, outbox.SEND_SECONDS = 5, 4
{FORKED}""")


@pytest.fixture
def push():
    with PushService() as service:
        yield service


def key_at(url):
    with Visitor(url) as visitor:
        return visitor.get("/alerts/key.txt").text


def test_a_queued_alert_and_one_on_its_way_outlive_a_kill(push, database, tmp_path):
    phone, store, copy = push.phone(), f"sqlite:///{database}", tmp_path / "copy.sqlite3"
    with Server(store, {"SEA_BATTLE_PUSH_SERVICES": push.origin}, SHORT_CLAIMS) as server:
        assert outcome("backup", copy, SEA_BATTLE_STORE=store)[0] == 0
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
