"""No line is cut, nothing overlaps and nothing scrolls sideways: at any size, in four scripts."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from app.engine.presets import PRESETS
from tests.pages.tours import HOUSE_RULES, TOURS
from tests.pages.visitor import Visitor
from tests.support import made_up
from tests.support.browser import LAYOUT_FAULTS, NARROW, PHONE, SIZES, Player
from tests.support.forking import Script
from tests.support.server import FORKED, Server

LANGUAGES = "en", "de", "ru", "ar"
FRAMED = Path(__file__).with_name("framed.js").read_text()
MAY_BE_FRAMED = """
from app.web.security import headers
headers._ALWAYS[:] = [each for each in headers._ALWAYS if each[0] != b"content-security-policy"]
"""
SCROLLS_SIDEWAYS = "() => (document.documentElement.scrollWidth > innerWidth ? ['sideways'] : [])"
WIDTHS = """() => [".theirs .sq", ".yours .water"]
  .map((part) => document.querySelector(part).getBoundingClientRect().width)"""


@pytest.fixture(scope="module")
def framer(browser):
    """Makes a server from a script, and gives a function that checks a tour's screens on it."""

    @cache
    def start(script):
        settings = {"SEA_BATTLE_STRANGERS": "on"}
        url = stack.enter_context(Server("memory://", settings, Script(MAY_BE_FRAMED + script))).url
        options = {"reduced_motion": "reduce", "service_workers": "block"}
        reader = Player(stack.enter_context(browser.new_context(**options)).new_page())
        reader.page.goto(f"{url}/healthz")
        return url, reader

    def faults_on(tour, script, check, sizes_by_language):
        (url, reader), faults = start(script), []
        with Visitor(url) as visitor:
            secret = visitor.get("/games").cookies["sea_battle_player"]
            reader.page.context.clear_cookies()
            reader.page.evaluate("() => (localStorage.clear(), sessionStorage.clear())")
            reader.page.context.add_cookies(
                [{"name": "sea_battle_player", "value": secret, "url": url}]
            )
            for address in whole_pages(tour(visitor)):
                for tag, sizes in sizes_by_language.items():
                    reader.page.evaluate(f"document.cookie = 'sea_battle_language={tag}; path=/'")
                    asked = {"address": address, "check": check, "sizes": sizes}
                    faults += [
                        f"{address} {tag} {it}" for it in reader.page.evaluate(FRAMED, asked)
                    ]
        return faults + reader.faults

    with ExitStack() as stack:
        yield faults_on


def whole_pages(answers):
    for shown in answers:
        if shown.request.method == "GET" and "hx-request" not in shown.request.headers:
            yield str(shown.url)


@pytest.mark.parametrize("tour", TOURS, ids=lambda tour: tour.__name__)
def test_every_screen(framer, tour):
    faults = framer(tour, FORKED, LAYOUT_FAULTS, dict.fromkeys(LANGUAGES, SIZES))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("tour", TOURS, ids=lambda tour: tour.__name__)
def test_a_longer_language_fits_a_cramped_screen(framer, tour):
    """A narrow one, and a phone with its text at 200%."""
    cramped = {"en": [NARROW, PHONE | {"text": "200%"}]}
    assert framer(tour, made_up.COMMAND, SCROLLS_SIDEWAYS, cramped) == []


def test_a_frame_has_each_size_and_language(framer):
    def tour(visitor):
        yield visitor.get("/")

    seen = "() => [[document.documentElement.lang, innerWidth, innerHeight].join()]"
    said = framer(tour, FORKED, seen, {"ar": [NARROW, PHONE]})
    assert [each.split()[-1] for each in said] == ["ar,320,568", "ar,360,560"]


@pytest.mark.parametrize("tag", LANGUAGES)
def test_what_opens_over_a_game(new_player, tag):
    player = new_player(locale=tag)
    page = player.page

    def faults_with(*openers):
        page.set_viewport_size(PHONE)
        for opener in openers:
            page.locator(opener).first.click()
        faults = player.layout_faults()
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
