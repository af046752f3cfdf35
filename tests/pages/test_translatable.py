"""Nothing that a player reads or hears escapes translation."""

import re
from functools import cache

import pytest
from starlette.routing import compile_path

from tests.hosting.routes import PAGE_ROUTES
from tests.pages.tours import TOURS
from tests.pages.visitor import Visitor
from tests.support.made_up import MADE_UP, escaped_text
from tests.support.server import ROOT

_NO_PAGE = re.compile(r"^/static/|^/healthz$|^/waiting$|/stream$|/review/practice$|\.\w+$")
_COMMENT = re.compile(r"/\*.*?\*/|(?<![:\\])//[^\n]*", re.DOTALL)
_STRING = r"""(?:"[^"\n]*"|'[^'\n]*'|`[^`]*`)"""
_SHOWN_BY_CSS = re.compile(rf"(?<![\w-])content:[^;}}]*?({_STRING})")
_SHOWN_BY_SCRIPT = re.compile(
    r"(?:\.(?:textContent|innerText|innerHTML|title|ariaLabel|placeholder) \+?= "
    rf"""|\b(?:say|speak|alert|confirm)\(|"(?:aria-label|title)", )({_STRING})"""
)
_PROSE = re.compile(r"[A-Z][a-z]+,? [a-z]|[a-z]{2}[.!?…](?: [A-Z]|.$)")


def words_in(source, suffix):
    source = _COMMENT.sub("", source)
    shown = (_SHOWN_BY_CSS if suffix == ".css" else _SHOWN_BY_SCRIPT).findall(source)
    words = {text for text in shown if re.search("[A-Za-z]", re.sub(r"\$\{.*?\}|\\\w+", "", text))}
    return words | {text for text in re.findall(_STRING, source) if _PROSE.search(text)}


@cache
def pages_of(tour, url):
    with Visitor(url) as visitor:
        return list(tour(visitor))


@pytest.mark.parametrize("tour", TOURS, ids=lambda tour: tour.__name__)
def test_no_english_is_left_on_a_screen(made_up_server, tour):
    pages = pages_of(tour, made_up_server.url)
    assert all(page.text and page.status_code < 500 for page in pages)
    escaped = {text: page.url.path for page in pages for text in escaped_text(page.text)}
    assert not escaped, "\n".join(f"{path}: {text}" for text, path in escaped.items())


def test_every_page_is_on_some_tour(made_up_server):
    answers = [page for tour in TOURS for page in pages_of(tour, made_up_server.url)]
    seen = {step.url.path for answer in answers for step in (*answer.history, answer)}
    pages = [path for method, path in PAGE_ROUTES if method == "GET" and not _NO_PAGE.search(path)]
    missed = {path for path in pages if not any(map(compile_path(path)[0].match, seen))}
    assert missed == set()


def test_no_style_sheet_or_script_holds_words():
    files = [*(ROOT / "static/css").rglob("*.css"), *(ROOT / "static/js").rglob("*.js")]
    found = {path.name: words_in(path.read_text("utf-8"), path.suffix) for path in files}
    assert {name: words for name, words in found.items() if words} == {}


def test_the_made_up_language_is_longer_and_keeps_placeholders_and_tags():
    said = MADE_UP.catalogue.gettext("Press <b>Fire</b> at %(square)s")
    assert said == "Πρεσσσσ <b>Φιρεεε</b> αττ %(square)s"


@pytest.mark.parametrize(
    ("markup", "escaped"),
    [
        ("<title>Oops</title><p>Λ<b>s</b></p>", ["Oops", "s"]),
        ('<a title="Go" aria-label="OK"><input placeholder="name"></a>', ["Go", "OK", "name"]),
        ('<meta name="description" content="A game"><meta name="x" content="y">', ["A game"]),
        ('<b data-copied="Copied" data-mark="hit" data-aim="A1 B2">', ["Copied"]),
        ("<p>A B10 https://example.org/join <code>ls <b>x</b></code> left</p>", ["left"]),
        ('<svg translate="no"><path/><text>KQZ</text></svg><p>After</p>', ["After"]),
    ],
)
def test_english_is_found_wherever_markup_can_hold_it(markup, escaped):
    assert escaped_text(markup) == escaped


@pytest.mark.parametrize(
    ("source", "suffix", "words"),
    [
        ('a::after { content: "sunk"; } b::after { content: "✓" / ""; }', ".css", {'"sunk"'}),
        ("say(`Pick ${name}`); box.title = `${n}`; // It says so.", ".js", {"`Pick ${name}`"}),
        ('const line = away ? "Still away." : ".battle .sq";', ".js", {'"Still away."'}),
    ],
)
def test_words_are_found_in_styles_and_scripts(source, suffix, words):
    assert words_in(source, suffix) == words
