"""One player on several devices, through the pages, with no JavaScript."""

import pytest

from app.service.devices.codes import ALPHABET
from app.web.pages.devices import describe
from app.web.security.costs import DEVICE_CODES
from tests.pages.devices import PHONE, ask, code_on, link, remove_the_other
from tests.pages.friends import another, battle, invite, link_on
from tests.pages.visitor import Visitor, field, words
from tests.support.inline import Site

COOKIE = "sea_battle_player"


@pytest.fixture
def phone(visitor):
    with another(visitor) as phone:
        phone.headers.update(PHONE)
        yield phone


def enter(visitor, code):
    return visitor.post("/devices/link", data={"code": code})


def opens(visitor, path):
    return visitor.get(path).status_code == 200


def test_both_confirm_and_then_a_battle_goes_on_from_either(visitor, phone, server):
    here, there = visitor.start().url.path, phone.start().url.path
    shown = visitor.post("/devices/add")
    assert "<svg" in shown.text and "works only on this computer" in words(shown)
    code = code_on(shown)

    form = phone.get(f"/devices/link/{code}")
    assert "1 game of its own" in words(form) and "the other device will see" in words(form)
    assert code_on(visitor.get("/devices/add")) == code  # a link alone did nothing
    waiting, question = enter(phone, field(form, "code")), visitor.get("/devices/add")
    number = field(question, "number")
    assert number in words(waiting) and "Chrome · Android" in words(question)
    phone.post("/devices/agree", data={"number": number})
    assert not opens(phone, here) and not opens(visitor, there)

    for _ in range(2):
        assert "Linked!" in words(visitor.post("/devices/agree", data={"number": number}))
    assert "Linked!" in words(phone.get("/devices/add"))
    for device, square in ((phone, "A1"), (visitor, "J10")):
        for path in (here, there):
            device.tap(path, device.view(path)["version"], square=square)
    assert [len(phone.view(path)["your_volleys"]) for path in (here, there)] == [2, 2]
    listed = phone.get("/devices").text
    assert [listed.count(f'data-device="{which}"') for which in ("this", "other")] == [1, 1]
    assert code.replace("-", "") not in server.output().replace("-", "")


def test_the_host_can_say_no_and_the_code_is_spent(visitor, phone):
    path, code = visitor.start().url.path, code_on(visitor.post("/devices/add"))
    assert "your own games" in words(enter(visitor, code))
    for _ in range(2):
        assert "Nearly there" in words(enter(phone, code))
    with another(visitor) as third:
        assert "wrong, used or too old" in words(enter(third, code))
    number = field(visitor.get("/devices/add"), "number")
    visitor.post("/devices/cancel")
    assert "No device was added" in words(phone.get("/devices/add"))
    assert visitor.post("/devices/agree", data={"number": number}).status_code == 409
    assert not opens(phone, path)


def test_a_yes_counts_only_for_the_device_that_was_on_the_screen(visitor, phone):
    path, number = visitor.start().url.path, field(ask(visitor, phone), "number")
    wrong = {"number": str(int(number) + 1)}
    assert visitor.post("/devices/agree", data=wrong).status_code == 409
    assert not opens(phone, path)


def test_opponents_are_told_why_they_cannot_link(visitor, phone):
    battle(visitor, phone)
    refusal = enter(phone, code_on(visitor.post("/devices/add")))
    assert refusal.status_code == 422 and "playing against each other" in words(refusal)


def test_the_name_and_an_open_invitation_are_the_same_on_both(visitor, phone):
    path, invitation = invite(phone, "Zoë <b>")
    link(visitor, phone)
    assert link_on(visitor.get(path)) == invitation
    assert field(visitor.get("/friend"), "name") == "Zoë <b>"
    with another(visitor) as friend:
        _, invitation = invite(friend)
        assert field(visitor.get(invitation), "name") == "Zoë <b>"
        visitor.post(invitation, data={"name": "Zo"})
    assert field(phone.get("/friend"), "name") == "Zo"


@pytest.mark.parametrize("which", ["first", "second"])
@pytest.mark.parametrize("how", ["removed", "forgotten"])
def test_a_removed_cookie_never_again_reaches_the_player(visitor, phone, server, which, how):
    leaving, staying = (visitor, phone) if which == "first" else (phone, visitor)
    with another(visitor) as friend:
        path = battle(leaving, friend)
    link(visitor, phone)
    old = leaving.cookies[COOKIE]
    with Visitor(server.url, old) as tab, tab.stream("GET", f"{path}/stream") as stream:
        lines = stream.iter_lines()
        assert "version" in next(lines)
        remove_the_other(staying) if how == "removed" else leaving.post("/devices/forget")
        assert not any("ping" in line for line in lines)  # it ends
    assert not opens(leaving, path) and opens(staying, path)

    own = leaving.start().url.path
    assert opens(leaving, own) and not opens(staying, own)
    link(staying, leaving)  # the same browser may come back, but not that cookie
    assert opens(leaving, path)
    bearer = {"Authorization": f"Bearer {old}"}
    assert staying.get(f"/api/v1{path}", headers=bearer).status_code == 404
    for address in (path, f"{path}/stream", own):
        with Visitor(server.url, old) as copy:
            assert copy.get(address).status_code == 404


def test_only_your_own_devices_can_be_removed(visitor, phone):
    path = visitor.start().url.path
    link(visitor, phone)
    with another(visitor) as stranger:
        stranger.post("/devices/remove", data={"device": field(visitor.get("/devices"), "device")})
    assert opens(phone, path)


def test_forgetting_warns_of_the_last_way_in(visitor, phone):
    assert "lost for good" in words(visitor.get("/devices"))
    visitor.post("/devices/recovery")
    assert "Only your recovery code can" in words(visitor.get("/devices"))
    link(visitor, phone)
    assert "stay on your other devices" in words(visitor.get("/devices"))


def test_a_recovery_code_is_shown_once_and_brings_everything_back(visitor, phone, server):
    old = visitor.start().url.path
    visitor.post("/devices/recovery", follow_redirects=False)
    visitor.head("/devices/recovery")
    code = code_on(visitor.get("/devices/recovery"))
    assert code and not code_on(visitor.get("/devices/recovery"))
    visitor.post("/devices/forget")
    fresh = visitor.start().url.path
    assert "1 game of its own" in words(visitor.get("/devices/link"))
    for _ in range(2):
        assert "Welcome back" in words(enter(visitor, code.lower().replace("-", " ")))
    assert opens(visitor, old) and opens(visitor, fresh)

    replacement = code_on(visitor.post("/devices/recovery"))
    assert "has been replaced" in words(enter(phone, code)) and not opens(phone, old)
    enter(phone, replacement)
    assert opens(phone, old)
    assert code[:9] not in server.output() and code.replace("-", "") not in server.output()


def test_a_code_that_a_removed_device_made_can_go_with_it(visitor, phone):
    link(visitor, phone)
    code = code_on(phone.post("/devices/recovery"))
    assert 'name="cancel_codes" checked' in visitor.get("/devices").text
    remove_the_other(visitor, cancel_codes="on")
    assert enter(phone, code).status_code == 422


def test_a_player_who_has_no_finished_game_is_offered_erasing(visitor):
    assert "Erase my record" in words(visitor.get("/games"))
    assert "Everything is erased" in words(visitor.post("/devices/erase"))


def test_recovering_lists_a_phone_once_and_locks_no_twin_out(site, ann, ben):
    def listed(visitor):
        return visitor.get("/devices").text.count("data-device=")

    for phone in ann, ben:
        phone.headers.update(PHONE)
    path, code = ann.start().url.path, code_on(ann.post("/devices/recovery"))
    lost = [ann.secret]
    for _ in range(2):
        ann.cookies.clear()
        enter(ann, code)
        lost.append(ann.secret)
        assert listed(ann) == 1
    assert "Only your recovery code can" in words(ann.get("/devices"))

    enter(ben, code)  # another phone of the same kind
    assert opens(ann, path)
    site.call(site.service.core.players.store_uses())
    assert listed(ben) == 2
    ben.press("/devices", "/devices/remove-earlier")
    for secret in lost:
        with Visitor(site.url, secret) as finder:
            assert opens(finder, path) == (secret == ann.secret)
    assert "remove-earlier" not in ben.get("/devices").text


def test_a_lost_device_that_is_used_while_the_question_is_open_is_removed(site, ann, ben):
    path = ann.start().url.path
    enter(ben, code_on(ann.post("/devices/recovery")))
    asked = ben.get("/devices")
    assert opens(ann, path)
    site.call(site.service.core.players.store_uses())
    ben.press(asked, "/devices/remove-earlier")
    assert not opens(ann, path) and opens(ben, path)


def test_recovering_takes_the_same_kind_of_phone_before_an_unknown_browser(ann, ben):
    ben.headers.update(PHONE)
    code = code_on(ann.post("/devices/recovery"))
    link(ann, ben)
    ben.cookies.clear()
    listed = enter(ben, code)
    assert listed.text.count("data-device=") == 2
    assert "Unknown browser" in words(listed)


def test_a_recovery_code_is_offered_under_the_first_result_alone(ann, ben):
    def is_offered(page):
        return 'data-offer="recovery"' in page.text

    first, second = ann.start(), ann.start(rules="little-pond")
    assert not is_offered(first)
    assert is_offered(ann.post(f"{first.url.path}/resign"))
    assert not is_offered(ann.post(f"{second.url.path}/resign"))
    assert is_offered(ann.get(first.url.path))
    ben.post("/devices/recovery")
    assert not is_offered(ben.post(f"{ben.start().url.path}/resign"))


def test_the_page_tells_how_long_an_unused_device_stays(site, ann, monkeypatch):
    assert "without use" not in words(ann.get("/devices"))
    monkeypatch.setattr(site.service.core, "keep_days", 30)
    assert "removed after 30 days without use" in words(ann.get("/devices"))


def test_guesses_are_limited_but_a_right_recovery_code_always_works(caplog):
    with Site() as server, Visitor(server.url) as host, another(host) as guest:
        recovery, code = (code_on(host.post(f"/devices/{what}")) for what in ("recovery", "add"))
        for letter in ALPHABET[: DEVICE_CODES.burst]:
            assert "This has 11" in words(enter(guest, code[:-1]))
            assert enter(guest, letter * (12 if letter.isdigit() else 24)).status_code == 422
        assert [enter(guest, one).status_code for one in (code, "C" * 24)] == [429, 429]
        assert "Welcome back" in words(enter(guest, recovery))
    assert sorted(set(caplog.messages)) == [
        "Refused a code from '127.0.0.1': unknown_device_code.",
        "Refused a code from '127.0.0.1': unknown_recovery_code.",
        "Too many wrong device codes from '127.0.0.1', which must wait.",
    ]
    assert len(caplog.messages) < 10


@pytest.mark.parametrize(
    ("user_agent", "browser", "system"),
    [
        (
            "(iPhone; CPU iPhone OS 18_6 like Mac OS X) Version/18.6 Safari/604.1",
            "Safari",
            "iPhone",
        ),
        ("(iPad; CPU OS 18_6 like Mac OS X) CriOS/140.0 Safari/604.1", "Chrome", "iPad"),
        ("(Windows NT 10.0; Win64; x64) Chrome/140.0 Safari/537.36 Edg/140.0", "Edge", "Windows"),
        ("(X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0", "Firefox", "Linux"),
        ("(X11; CrOS x86_64 14541.0.0) Chrome/140.0 Safari/537.36", "Chrome", "ChromeOS"),
        ("Press yes <b>now</b>", "", ""),
    ],
)
def test_devices_are_described_plainly(user_agent, browser, system):
    assert describe(f"Mozilla/5.0 {user_agent}") == (browser, system)
