"""A fleet as people type it."""

import re
import unicodedata

from app.engine.errors import ImpossibleRules
from app.engine.solitaire import MOST_BOATS
from app.web.pages.core.forms import whole_number

_BETWEEN_LENGTHS = re.compile(r"(?:[\s,;+&/.()\[\]、،\-\u2013]|\band\b)+")
_TIMES = re.compile(r"\s*[x×*\u0445]\s*")  # the last is the Cyrillic letter
# `2.5`, but not `5.4.3`. `2,5 3` too, where the only comma cannot be what parts the boats.
_FRACTION = re.compile(r"(?<![\d.])\d+\.\d+(?!\.?\d)")
_COMMA_FRACTION = re.compile(r"(?=.*\d \d)[^,]*?(\d+,5)\b[^,]*")

_TOO_MANY = MOST_BOATS + 1  # for any game, so that a huge count builds no huge list


def read_fleet(typed: str) -> list[int]:
    """`5 4 3 3 2`, `2; 3; 3; 4; 5`, or `2x3` for two boats of three. Longest first."""
    return fleet_of(read_groups(typed))


def read_groups(typed: str) -> list[tuple[int, int]]:
    """Counts and lengths. rules.js reads them too, to keep the counters in step."""
    text = _TIMES.sub("x", unicodedata.normalize("NFKC", typed).lower())
    if fraction := _FRACTION.search(text) or _COMMA_FRACTION.fullmatch(text):
        raise ImpossibleRules("fleet", "length_not_whole", typed=fraction[fraction.lastindex or 0])
    groups = [_read_group(word) for word in _BETWEEN_LENGTHS.split(text) if word]
    if not groups:
        raise ImpossibleRules("fleet", "fleet_unreadable")
    return groups


def _read_group(word: str) -> tuple[int, int]:
    before, times, after = word.rpartition("x")
    count, length = whole_number(before) if times else 1, whole_number(after)
    if count is None or length is None:
        raise ImpossibleRules("fleet", "fleet_unreadable")
    return count, length


def fleet_of(groups: list[tuple[int, int]]) -> list[int]:
    """From counts and lengths."""
    lengths = [length for count, length in groups for _ in range(min(count, _TOO_MANY))]
    return sorted(lengths, reverse=True)
