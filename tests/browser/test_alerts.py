"""Alerts in a whole Chromium, from the offer to the real service worker.

The browser is never asked to reach its own push service. Its `subscribe` gives a stand-in's
subscription, and what the stand-in receives is handed to the worker through DevTools.
"""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.friends import open_battle, wait_for_turn, water_of
from tests.browser.reuse import Tabs
from tests.support.browser import PHONE, launch
from tests.support.inline import Site
from tests.support.push import PushService
from tests.support.server import wait_until

SUBSCRIBING = """(({ endpoint, ...keys }) => {
  const unsubscribe = () => delete localStorage.pushKey;
  const subscription = { toJSON: () => ({ endpoint, keys }), unsubscribe };
  PushManager.prototype.getSubscription = async () => localStorage.pushKey ? subscription : null;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.pushKey = applicationServerKey;
    return subscription;
  };
})(%s)"""
AN_IPHONE = """delete window.PushManager;
navigator.standalone = false;
Object.defineProperty(navigator, "maxTouchPoints", { value: 5 });"""
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# Chromium loses a notification that is listed while it is being shown, so this waits for that.
NOTE_THE_NEXT = """() => {
  const show = ServiceWorkerRegistration.prototype.showNotification.bind(registration);
  self.shown = new Promise((resume) => {
    registration.showNotification = (...what) => show(...what).then(resume);
  });
}"""
SHOWN = """async () => {
  await shown;
  return (await registration.getNotifications()).map(({ title, body }) => [title, body]);
}"""
# A click that a script makes may open no window, so the address is noted instead.
TAP = """async () => {
  const [notification] = await registration.getNotifications();
  const opened = new Promise((resume) => (clients.openWindow = resume));
  const event = new NotificationEvent("notificationclick", { notification });
  dispatchEvent(Object.assign(event, { waitUntil() {} }));
  return opened;
}"""


@pytest.fixture(scope="module")
def browser(playwright):
    """The headless shell has no notifications."""
    with launch(playwright) as whole:
        yield whole


@pytest.fixture(scope="module")
def tabs():
    return Tabs()


@pytest.fixture(scope="module")
def push():
    with PushService() as service:
        yield service


@pytest.fixture(scope="module")
def server(push):
    with Site(push_services=(push.origin,)) as site:
        yield site


@pytest.fixture
def ann(new_player, push):
    player = new_player(service_workers="allow", permissions=["notifications"])
    player.phone = push.phone()
    player.page.context.add_init_script(SUBSCRIBING % json.dumps(player.phone.fields))
    return player


def leave_and_let_move(ann, ben):
    """Ann fires after Ben has closed the game. Gives its address."""
    game, aim = ben.page.url, water_of(ben)[0]
    ben.page.goto("about:blank")
    ann.page.wait_for_selector('[data-friend="away"]')
    expect(ann.button("Switch on alerts")).to_be_hidden()
    ann.fire(aim)
    return game


def deliver(player, origin, message):
    """Gives the title and body of each notification that is then on show."""
    [worker] = player.page.context.service_workers
    worker.evaluate(NOTE_THE_NEXT)
    session, registrations = player.page.context.new_cdp_session(player.page), []
    session.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda e: registrations.extend(e["registrations"]),
    )
    session.send("ServiceWorker.enable")
    wait_until(lambda: player.page.evaluate("1") and registrations)
    fields = {"registrationId": registrations[0]["registrationId"], "data": json.dumps(message)}
    session.send("ServiceWorker.deliverPushMessage", {"origin": origin, **fields})
    return worker.evaluate(SHOWN)


def test_from_the_offer_to_a_tap_on_the_alert_and_off_again(ann, new_player, server):
    ben = new_player()
    open_battle(ann, ben)
    game = leave_and_let_move(ann, ben)
    ann.button("Switch on alerts").click()
    expect(ann.page.locator("#spoken")).to_have_text("Alerts are on.")
    expect(ann.button("Switch on alerts")).to_be_hidden()

    aim = water_of(ann)[0]
    ben.page.goto(game)
    ben.page.wait_for_selector('[data-friend="here"]')
    with ann.page.expect_response("**/alerts/seen?*") as confirmed:
        ben.fire(water_of(ann)[1])
    assert confirmed.value.status == 204
    ann.fire(water_of(ben)[1])
    wait_for_turn(ben)
    ann.page.evaluate(HIDE)
    ben.page.wait_for_selector('[data-friend="away"]')
    ben.fire(aim)
    moved = ann.phone.wait_for(1)
    assert moved.signed()[1] == ann.page.evaluate("localStorage.pushKey")
    ann.page.goto("/rules")
    assert deliver(ann, server.url, moved.message) == [["Your friend has moved", "Your turn"]]
    ben.give_up()
    ended = ann.phone.wait_for(2)
    assert deliver(ann, server.url, ended.message) == [["You won!", "Your friend gave up."]]
    assert server.url + ann.page.context.service_workers[0].evaluate(TAP) == game

    ann.open_menu("Settings")
    expect(ann.button("Alerts")).to_have_attribute("aria-pressed", "true")
    assert ann.accessibility_faults() == []
    ann.button("Alerts").dblclick()
    expect(ann.button("Alerts")).to_have_attribute("aria-pressed", "false")
    ann.page.reload()
    ann.page.wait_for_function("() => !localStorage.pushKey")


def test_not_now_is_remembered_and_nothing_is_asked_on_arrival(ann, new_player):
    ann.page.context.add_init_script("Notification.requestPermission = () => { throw 'asked' }")
    open_battle(ann, ben := new_player())
    leave_and_let_move(ann, ben)
    expect(ann.button("Not now")).to_be_visible()
    assert ann.layout_faults() == []
    ann.page.set_viewport_size(PHONE)
    ann.button("Menu").click(trial=True)  # the offer does not cover it
    ann.button("Not now").click()
    ann.page.reload()
    ann.page.wait_for_selector('html[data-alerts="off"] [data-friend="away"]')
    assert ann.page.locator("#alerts-offer").evaluate("e => getComputedStyle(e).display") == "none"


def test_a_browser_whose_service_is_refused_is_told(new_player):
    player = new_player(service_workers="allow", permissions=["notifications"])
    with PushService() as unlisted:
        player.page.context.add_init_script(SUBSCRIBING % json.dumps(unlisted.phone().fields))
        for _ in range(2):  # the first sets the cookie
            player.page.goto("/games")
        player.open_menu("Settings")
        player.button("Alerts").click()
        expect(player.page.locator("#trouble")).to_contain_text("cannot send alerts")
    expect(player.page.locator("html")).to_have_attribute("data-alerts", "off")


@pytest.mark.parametrize("is_an_iphone", [False, True])
def test_tell_ben_is_the_main_button_unless_alerts_work(ann, new_player, push, is_an_iphone):
    if is_an_iphone:
        ann.page.context.add_init_script(AN_IPHONE)
    ann.page.goto("/friend")
    ann.page.wait_for_selector("html[data-alerts]")
    note = ann.page.locator(".clock-note").get_by_text("Add to Home Screen")
    expect(note).to_be_visible(visible=is_an_iphone)
    open_battle(ann, ben := new_player(), "salvo")
    tell, aim = ann.page.locator(".bar .button.main"), water_of(ben)[:3]
    ben.page.goto("about:blank")
    ann.page.wait_for_selector('[data-friend="away"]')
    expect(tell).to_be_hidden()
    ann.fire(*aim)
    expect(tell).to_have_text("Tell them", use_inner_text=True)
    expect(tell).to_be_in_viewport(ratio=1)
    ben.page.request.post("/alerts", form=push.phone().fields)
    ann.page.reload()
    ann.page.wait_for_selector('html[data-alerts] [data-friend="away"]')
    expect(tell).to_be_visible(visible=is_an_iphone)


def test_plain_http_says_so_before_a_clock_is_chosen(new_player):
    with Site(public_url="http://lake.test") as site:
        player = new_player(site.url, java_script_enabled=False)
        player.page.goto("/friend")
        expect(player.page.locator(".clock-note p:visible")).to_contain_text(
            "need an https address"
        )
