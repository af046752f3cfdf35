"""Whose alerts a device gets, for how long, and which addresses are accepted."""

import pytest

from app.service.alerts.endpoints import service_origin
from app.service.core.keys import hash_of
from app.settings import BadSetting, Settings
from tests.pages.devices import link
from tests.pages.friends import battle, miss
from tests.pages.visitor import form_on, words
from tests.support.push import PushService, encode


def move_against(lake, player):
    friend = lake.visitor()
    miss(battle(friend, player), friend, player)


def test_one_tap_ends_them_even_for_what_is_queued(lake, ben):
    move_against(lake, ben)
    ben.press("/games", "/alerts/off")
    move_against(lake, ben)
    lake.let_pass()
    assert ben.phone.pushes == [] and 'data-endpoint=""' in ben.get("/games").text


def test_a_new_subscription_takes_the_place_of_the_devices_last(lake, ben):
    ben.post("/alerts", data=(newer := lake.push.phone()).fields)
    move_against(lake, ben)
    lake.let_pass()
    assert (len(ben.phone.pushes), len(newer.pushes)) == (0, 1)


@pytest.mark.parametrize("removed", [0, 1])
def test_linked_devices_each_hear_until_they_are_removed(lake, removed):
    devices = lake.with_alerts(), lake.with_alerts(**{"Accept-Language": "fr"})
    link(*devices)
    move_against(lake, devices[0])
    lake.let_pass()
    assert [each.phone.titles for each in devices] == [["Ann has moved"], ["Ann a joué"]]
    staying, going = devices[1 - removed], devices[removed]
    move_against(lake, staying)
    staying.post("/devices/remove", data={"device": hash_of(going.secret)})
    move_against(lake, staying)
    lake.let_pass()
    assert (len(staying.phone.pushes), len(going.phone.pushes)) == (3, 1)


@pytest.mark.parametrize("way", ["/devices/forget", "/devices/erase"])
def test_leaving_takes_the_subscription_and_its_queue_out_of_the_store(lake, ben, way):
    device = hash_of(ben.secret)
    move_against(lake, ben)
    ben.post(way)
    assert device not in [alert.device for alert in lake.queued()]
    assert not lake.site.call(lake.service.core.store.get(f"push-subscriptions/{device}"))
    lake.let_pass()
    assert ben.phone.pushes == []


def test_erasing_the_record_keeps_them_for_the_battles_under_way(lake, ben):
    move_against(lake, ben)
    ben.post("/record/erase")
    lake.let_pass()
    assert len(ben.phone.pushes) == 1


def test_each_sailor_has_their_own(lake, ben):
    whose = form_on(ben.post("/sailors", data={"sailor": "owl"}), "/alerts/off")
    ben.post("/sailors", data={"sailor": "fox"})
    assert ben.post("/alerts", data=ben.phone.fields | whose).status_code == 409  # an older tab's
    move_against(lake, ben)
    lake.let_pass()
    assert ben.phone.pushes == []


def test_a_service_that_is_not_listed_is_refused_with_no_connection(lake, ben):
    with PushService() as unlisted:
        refused = ben.post("/alerts", data=unlisted.phone().fields)
        move_against(lake, ben)
        lake.let_pass()
    assert refused.status_code == 422 and "cannot send alerts" in words(refused)
    assert unlisted.connections == 0 and len(ben.phone.pushes) == 1


@pytest.mark.parametrize(
    "wrong",
    [
        {"p256dh": encode(b"\4" + bytes(64))},  # not on the curve
        {"p256dh": "é"},
        {"auth": encode(bytes(15))},
        {"auth": "not base64!"},
        {"auth": ""},
    ],
)
def test_bad_keys_are_refused(lake, ben, wrong):
    assert ben.post("/alerts", data=lake.push.phone().fields | wrong).status_code == 422
    assert ben.phone.fields["endpoint"] in ben.get("/games").text


@pytest.mark.parametrize(
    ("endpoint", "origin"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b-c_d", "https://fcm.googleapis.com"),
        ("HTTPS://FCM.googleapis.com:443/x", "https://fcm.googleapis.com"),
        (
            "https://updates.push.services.mozilla.com/wpush/v2/g",
            "https://updates.push.services.mozilla.com",
        ),
        ("https://web.push.apple.com/Q", "https://web.push.apple.com"),
        ("https://wns2-x.notify.windows.com/w/?token=A%2b", "https://wns2-x.notify.windows.com"),
        ("https://push.example.org/a", "https://push.example.org"),
        ("https://push.example.org:8443/a", None),
        ("http://push.example.org/a", None),
        ("http://fcm.googleapis.com/x", None),
        ("https://fcm.googleapis.com:444/x", None),
        ("https://fcm.googleapis.com.example.org/x", None),
        ("https://fcm.googleapis.com@example.org/x", None),
        ("https://example.org#.push.apple.com/", None),
        ("https://example.org\\.push.apple.com/", None),
        ("https://example.org/.push.apple.com", None),
        ("https://notpush.apple.com/x", None),
        ("https://.push.apple.com/x", None),
        ("https://web.pu\u017fh.apple.com/x", None),
        ("https://web.push.apple.com/x\r\nHost: example.org", None),
        ("https://web.push.apple.com/" + "x" * 3000, None),
        ("", None),
    ],
    ids=lambda value: str(value)[:50],
)
def test_an_address_is_judged_by_its_text_alone(endpoint, origin):
    assert service_origin(endpoint, ["https://push.example.org"]) == origin


def test_the_setting():
    def read(text):
        return Settings.from_environment({"SEA_BATTLE_PUSH_SERVICES": text}).push_services

    typed = " HTTPS://Push.example.org:443/ ,http://127.0.0.1:81, http://[::1]:82,"
    assert read(typed) == ("https://push.example.org", "http://127.0.0.1:81", "http://[::1]:82")
    for wrong in (
        "http://push.example.org",
        "http://127.0.0.1.example.org",
        "https://a.example/b",
        "a",
    ):
        with pytest.raises(BadSetting, match="SEA_BATTLE_PUSH_SERVICES must be"):
            read(wrong)
