"""From the languages that a browser asks for to one that is on offer."""

import re
from collections.abc import Sequence

from app.i18n.language import ENGLISH

_RANGE = re.compile(r"([a-z]{1,8}|\*)([\w-]*)(?:;q=([01](?:\.\d*)?))?")


def best_match(accept_language: str, offered: Sequence[str]) -> str | None:
    """`de-AT` finds `de`, and `pt` or `pt-PT` finds `pt-BR` unless there is a closer one."""
    parts = "".join(accept_language.lower().split()).split(",")
    ranges = [
        (float(found[3] or 1), found[1], found[1] + found[2].replace("_", "-"))
        for found in map(_RANGE.fullmatch, parts)
        if found
    ]
    refused = {whole for weight, _, whole in ranges if not weight}
    named = {primary for _, primary, _ in ranges}
    allowed = [tag for tag in offered if refused.isdisjoint((tag.lower(), _primary(tag)))]
    for weight, primary, whole in sorted(ranges, key=lambda wish: -wish[0]):
        if primary == "*":
            fitting = [tag for tag in allowed if _primary(tag) not in named]
        else:
            fitting = [tag for tag in allowed if _primary(tag) == primary]
        if weight and fitting:
            return min(fitting, key=lambda tag: (tag.lower() != whole, tag != ENGLISH.tag))
    return None


def _primary(tag: str) -> str:
    return tag.partition("-")[0]
