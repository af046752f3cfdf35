"""The protocol: what a push service receives, and what its answers lead to."""

from email.utils import formatdate

import pytest

from app.service.alerts.outbox import STALE_SECONDS
from tests.pages.friends import battle, miss
from tests.support.server import wait_until


@pytest.fixture
def path(lake, ben):
    """A game in which Ben's alert for a move is queued."""
    ann = lake.visitor()
    miss(path := battle(ann, ben), ann, ben)
    ben.friend = ann
    return path


def has_alerts_on(player):
    return player.phone.fields["endpoint"] in player.get("/games").text


def test_a_push_is_signed_by_the_key_that_pages_give_out(lake, ben, path):
    lake.let_pass()
    [push] = ben.phone.pushes
    claims, key = push.signed()
    assert ben.get("/alerts/key.txt").text == key
    assert claims["aud"] == lake.push.origin and claims["sub"].startswith("mailto:")
    assert 0 < claims["exp"] - lake.clock() <= 24 * 3600
    assert push.headers["content-encoding"] == "aes128gcm"
    assert push.headers["x-wns-type"] == "wns/raw"
    assert push.headers["topic"] == push.message["tag"] and len(push.headers["topic"]) <= 32
    assert STALE_SECONDS - 10 < int(push.headers["ttl"]) <= STALE_SECONDS


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_dropped(lake, ben, path, status):
    ben.phone.answers.append((status, {}))
    assert has_alerts_on(ben)
    lake.let_pass()
    ben.friend.post(f"{path}/resign")
    lake.let_pass(3600)
    assert len(ben.phone.pushes) == 1 and not has_alerts_on(ben)


@pytest.mark.parametrize("as_a_date", [False, True])
def test_retry_after_holds_back_all_of_that_devices_news(lake, ben, path, as_a_date):
    wait = formatdate(lake.clock() + 102, usegmt=True) if as_a_date else "100"
    ben.phone.answers.append((429, {"Retry-After": wait}))
    lake.let_pass()
    miss(battle(ben.friend, ben), ben.friend, ben)
    lake.let_pass(98)
    assert len(ben.phone.pushes) == 1
    lake.let_pass(3)
    assert len({push.headers["topic"] for push in ben.phone.pushes[1:]}) == 2


def test_failures_back_off_and_stale_news_is_given_up(lake, ben, path):
    ben.phone.answers += [(503, {"Retry-After": "soon"})] * 9
    counts = []
    for seconds in 2, 1, 1, 3, 1, STALE_SECONDS, 3600:
        lake.let_pass(seconds)
        counts.append(len(ben.phone.pushes))
    assert counts == [1, 1, 2, 2, 3, 3, 3] and has_alerts_on(ben) and lake.queued() == []


def test_newer_news_replaces_what_waits_for_a_retry(lake, ben, path):
    ben.phone.answers.append((500, {}))
    lake.let_pass()
    ben.friend.post(f"{path}/resign")
    lake.let_pass(60)
    assert ben.phone.titles == ["Ann has moved", "You won!"]


def test_a_service_that_hangs_holds_up_no_tap_and_no_other_alert(lake, ann, ben, path):
    ben.phone.may_answer.clear()
    lake.let_pass(until_sent=False)
    ben.phone.wait_for(1)
    assert ben.friend.post(f"{path}/resign").is_success
    miss(battle(ben, ann), ben, ann)
    lake.let_pass(until_sent=False)
    ann.phone.wait_for(1)
    ours = [push for push in ben.phone.pushes if push.message["url"] == path]
    assert len(ours) == 1  # the newer one must not overtake it
    ben.phone.may_answer.set()
    wait_until(lambda: ben.phone.titles[-1] == "You won!")


@pytest.mark.parametrize("status", [301, 302, 307, 308, 400, 403, 413])
def test_a_redirect_is_not_followed_and_a_refusal_not_repeated(lake, ben, path, status, caplog):
    elsewhere = lake.push.phone()
    before = lake.push.connections
    ben.phone.answers.append((status, {"Location": elsewhere.fields["endpoint"]}))
    lake.let_pass()
    lake.let_pass(3600)
    assert lake.push.connections == before + 1 and len(ben.phone.pushes) == 1
    assert f"{lake.push.origin} answered {status}" in caplog.text
    assert ben.phone.path not in caplog.text and has_alerts_on(ben)
