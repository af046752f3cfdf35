"""A made-up language, longer than English and without a Latin letter, and a server that speaks it.

Any Latin word on one of its pages has escaped translation. To look at them:

    python -m tests.support.made_up serve
"""

import re
import sys
from gettext import NullTranslations
from html.parser import HTMLParser
from string import ascii_lowercase

from babel import Locale

from app import cli
from app.i18n import Language, speaking
from tests.support.forking import module

COMMAND = module("tests.support.made_up")

_GREEK = "αβψδεφγηιξκλμνοπθρστυϐωχϋζ"
_LETTERS = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), _GREEK + _GREEK.upper())
_WORD_OR_SYNTAX = re.compile(r"%\(\w+\)\w|%%|<[^>]+>|&\w+;|(?P<word>[A-Za-z]+)")


def _lengthened(found: re.Match[str]) -> str:
    word = (found["word"] or "").translate(_LETTERS)
    return word + word[-1].lower() * round(0.4 * len(word)) if word else found[0]


class _Catalogue(NullTranslations):
    def gettext(self, message):
        return _WORD_OR_SYNTAX.sub(_lengthened, message)

    def ngettext(self, msgid1, msgid2, n):
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context, message):
        return self.gettext(message)

    def npgettext(self, context, msgid1, msgid2, n):
        return self.ngettext(msgid1, msgid2, n)


MADE_UP = Language("el", Locale("el"), _Catalogue())  # so dates and lists are Greek too

_READ_ATTRIBUTES = {
    *("alt", "label", "placeholder", "title"),
    *("aria-description", "aria-label", "aria-roledescription", "aria-valuetext"),
}
_READ_META = re.compile(r"(\w+:)?(description|title|site_name|image:alt)")
_NOT_WORDS = {"code", "kbd", "script", "style"}
_VOID = {"br", "hr", "img", "input", "link", "meta", "source", "wbr"}
_ADDRESS = re.compile(r"https?://\S+")
# A capital on its own is a column, and with a number a square.
_LATIN_WORD = re.compile(r"[a-z]|[A-Z]{2}")
# The data attributes that only scripts read are lower case, or squares.
_WORDS_FOR_A_SCRIPT = re.compile(r"\b[A-Z][a-z]")


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.escaped, self.said, self._open = [], [], []

    def handle_starttag(self, tag, attrs):
        attributes = {name: value or "" for name, value in attrs}
        verbatim = tag in _NOT_WORDS or attributes.get("translate") == "no" or self._is_verbatim()
        if tag not in _VOID:
            self._open.append(verbatim)
        read = set(_READ_ATTRIBUTES)
        if attributes.get("type") in ("submit", "button"):
            read |= {"value"} if tag == "input" else set()
        if _READ_META.fullmatch(attributes.get("property") or attributes.get("name", "")):
            read.add("content")
        for name, value in attributes.items():
            if name in read and not verbatim:
                self._check(value, _LATIN_WORD)
            elif name.startswith("data-") and not verbatim:
                self._check(value, _WORDS_FOR_A_SCRIPT)

    def handle_endtag(self, tag):
        if tag not in _VOID and self._open:
            self._open.pop()

    def handle_data(self, data):
        if not self._is_verbatim():
            self._check(data, _LATIN_WORD)

    def _is_verbatim(self):
        return bool(self._open) and self._open[-1]

    def _check(self, text, english):
        if english is _LATIN_WORD:
            self.said.append(text)
        if english.search(_ADDRESS.sub("", text)):
            self.escaped.append(" ".join(text.split()))


def escaped_text(markup: str) -> list[str]:
    """What a player would see or hear of this markup in Latin letters.

    Commands, keys and codes belong in `<code>`, `<kbd>` or an element with `translate="no"`.
    """
    return _read(markup).escaped


def text_for_people(markup: str) -> list[str]:
    """All that a player would see or hear of it, but for commands, keys and codes."""
    return _read(markup).said


def _read(markup):
    reader = _Reader()
    reader.feed(markup)
    reader.close()
    return reader


if __name__ == "__main__":
    with speaking(MADE_UP):
        sys.exit(cli.main())
