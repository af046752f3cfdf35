"""No line is cut, nothing overlaps and nothing scrolls sideways: at any size, in four scripts."""

from pathlib import Path

import pytest

from app.engine.presets import PRESETS
from app.i18n import catalogues
from tests.pages.tours import HOUSE_RULES, TOURS
from tests.pages.visitor import Visitor
from tests.support import made_up
from tests.support.browser import (
    DESKTOP,
    LAYOUT_FAULTS,
    NARROW,
    PHONE,
    SIDEWAYS,
    SIZES,
    TABLET,
    Player,
)
from tests.support.forking import Script
from tests.support.server import FORKED, Server

LANGUAGES = "en", "de", "ru", "ar"
FRAMED = Path(__file__).with_name("framed.js").read_text()
MADE_UP = "es"  # the tag under which the server below speaks the made-up language
FRAMEABLE = Script(f"""
from types import SimpleNamespace
from app.engine import nicknames
from app.i18n import catalogues
from app.web.security import headers
from tests.support import made_up

headers._ALWAYS[:] = [each for each in headers._ALWAYS if each[0] != b"content-security-policy"]
# The same nicknames every time, beginning with one that is long in German and in Russian.
nicknames.secrets = SimpleNamespace(choice=lambda free: max(free, key=lambda it: "raccoon" in it))
load = catalogues.load
catalogues.load = lambda tag: made_up.MADE_UP if tag == "{MADE_UP}" else load(tag)
{FORKED}""")
SCROLLS_SIDEWAYS = "() => (document.documentElement.scrollWidth > innerWidth ? ['sideways'] : [])"
WIDTHS = """() => [".theirs .sq", ".yours .water"]
  .map((part) => document.querySelector(part).getBoundingClientRect().width)"""


def sizes_in(tag):
    """English gets them all. Words that fit a small phone also fit the three that are wider."""
    return SIZES if tag == "en" else (PHONE, NARROW, SIDEWAYS, TABLET, DESKTOP)


@pytest.fixture(scope="module")
def faults_on(browser):
    """Gives what these looks find on the whole pages of a tour. See framed.js."""

    def faults_on(tour, looks):
        with Visitor(server.url) as visitor:
            secret = visitor.get("/games").cookies["sea_battle_player"]
            context.clear_cookies()
            context.add_cookies([{"name": "sea_battle_player", "value": secret, "url": server.url}])
            reader.page.evaluate("() => (localStorage.clear(), sessionStorage.clear())")
            reader.faults.clear()
            asked = ({"address": address, "looks": looks} for address in whole_pages(tour(visitor)))
            return [
                it for each in asked for it in reader.page.evaluate(FRAMED, each)
            ] + reader.faults

    with (
        Server("memory://", {"SEA_BATTLE_STRANGERS": "on"}, FRAMEABLE) as server,
        browser.new_context(reduced_motion="reduce", service_workers="block") as context,
    ):
        reader = Player(context.new_page())
        reader.page.goto(f"{server.url}/healthz")
        yield faults_on


def whole_pages(answers):
    for shown in answers:
        if shown.request.method == "GET" and "hx-request" not in shown.request.headers:
            yield str(shown.url)


@pytest.mark.parametrize("tour", TOURS, ids=lambda tour: tour.__name__)
def test_every_screen(faults_on, tour):
    """A longer language must also fit a narrow screen, and a phone with its text at 200%."""
    looks = [{"tag": tag, "check": LAYOUT_FAULTS, "sizes": sizes_in(tag)} for tag in LANGUAGES]
    cramped = {
        "tag": MADE_UP,
        "check": SCROLLS_SIDEWAYS,
        "sizes": [NARROW, PHONE | {"text": "200%"}],
    }
    faults = faults_on(tour, [*looks, cramped])
    assert not faults, "\n".join(faults)


def test_a_frame_has_each_size_and_language(faults_on):
    seen = """() => [[
      innerWidth, innerHeight, getComputedStyle(document.body).direction,
      document.querySelector("h1").textContent, getComputedStyle(document.body).fontSize,
    ].join()]"""
    sizes = {"en": [NARROW, PHONE], "ar": [SIDEWAYS], MADE_UP: [PHONE | {"text": "200%"}]}
    looks = [{"tag": tag, "check": seen, "sizes": sizes[tag]} for tag in sizes]
    said = faults_on(lambda visitor: [visitor.get("/")], looks)
    assert [each.partition(": ")[2] for each in said] == [
        "320,568,ltr,Sea Battle,16px",
        "360,560,ltr,Sea Battle,16px",
        f"640,320,rtl,{catalogues.load('ar').catalogue.gettext('Sea Battle')},16px",
        f"360,560,ltr,{made_up.MADE_UP.catalogue.gettext('Sea Battle')},32px",
    ]


@pytest.mark.parametrize("tag", LANGUAGES)
def test_what_opens_over_a_game(new_player, tag):
    player = new_player(locale=tag)
    page = player.page

    def faults_with(*openers):
        page.set_viewport_size(PHONE)
        for opener in openers:
            page.locator(opener).first.click()
        faults = player.layout_faults(sizes_in(tag))
        page.keyboard.press("Escape")
        return faults

    player.start("salvo-afloat")
    for _ in range(3):
        player.take_turn()
    for name in "log", "own-lake", "give-up":
        assert faults_with(f'[popovertarget="{name}"]') == [], name
    for group in range(1, 4):
        assert faults_with('[popovertarget="menu"]', f"#menu > details:nth-of-type({group})") == []
    assert faults_with("#hint", "#pencil") == []
    page.request.post(f"{page.url}/resign")
    page.reload()
    for name in "share", "fair-play":
        assert faults_with(f'[popovertarget="{name}"]') == [], name


@pytest.mark.parametrize("tag", ["de", "ru"])
def test_a_battle_while_a_square_is_typed(new_player, tag):
    player = new_player(locale=tag)
    player.page.request.get("/new?call_shots=axes")
    player.start("salvo")
    player.page.locator("input[name=call]").focus()
    assert player.layout_faults() == []


@pytest.mark.parametrize("rules", [*PRESETS, HOUSE_RULES[0], "4x4_2_1_named", "20x4_5_1_named"])
def test_a_battle_has_squares_for_a_finger_and_your_own_lake(new_player, rules):
    player = new_player(has_touch=True, locale="ru")
    player.start(rules)
    player.take_turn()
    for size in SIZES:
        player.page.set_viewport_size(size)
        assert player.page.evaluate(LAYOUT_FAULTS) == [], size
        square, own_lake = player.page.evaluate(WIDTHS)
        assert square >= (29 if size == NARROW else 30) and own_lake >= 96, size


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (".bubble { max-height: 20px; overflow: hidden }", "cut"),
        ("#hint { margin-right: -40px }", "overlap"),
        (".top { width: 2000px }", "sideways"),
        (".bar { margin-bottom: -200px }", "the battle scrolls"),
    ],
)
def test_the_check_sees_each_kind_of_fault(new_player, style, fault):
    player = new_player(bypass_csp=True)
    player.start()
    player.page.add_style_tag(content=style)
    assert any(fault in found for found in player.layout_faults())
