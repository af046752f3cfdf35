"""Reading the house-rules form."""

import re
import unicodedata

from app.engine.errors import ImpossibleRules
from app.engine.rules import AFLOAT, Rules, ShotsRule
from app.web.pages.visitor import Form, whole_number

_TICK_BOXES = ("touching", "again_on_hit", "pooled", "name_hits")
_BETWEEN_LENGTHS = re.compile(r"(?:[\s,;+&/.()\[\]、\-\u2013]|\band\b)+")


def form_for(rules: Rules) -> dict[str, str]:
    """The form's fields, filled in with these rules."""
    return {
        "width": str(rules.width),
        "height": str(rules.height),
        "fleet": " ".join(map(str, rules.fleet)),
        "shots": str(rules.shots),
        "sinking": rules.sinking,
        **{box: "on" for box in _TICK_BOXES if getattr(rules, box)},
    }


def read_house_rules(form: Form) -> Rules:
    """Raises `ImpossibleRules`, whose axis is the field to show the reason beside."""
    shots = _read_shots(form.get("shots", ""))
    ticked = {box: box in form for box in _TICK_BOXES}
    ticked["again_on_hit"] &= shots == 1  # its box is hidden otherwise, ticked or not
    return Rules.from_axes(
        width=_read_side(form, "width"),
        height=_read_side(form, "height"),
        fleet=read_fleet(form.get("fleet", "")),
        shots=shots,
        sinking=form.get("sinking"),
        **ticked,
    )


def read_fleet(typed: str) -> list[int]:
    """`5 4 3 3 2`, `5,4,3,3,2` or `2; 3; 3; 4; 5`, sorted longest first."""
    words = _BETWEEN_LENGTHS.split(unicodedata.normalize("NFKC", typed).lower())
    lengths = [whole_number(word) for word in words if word]
    if not lengths or None in lengths:
        raise ImpossibleRules("fleet", "Type each boat’s length, like 5 4 3 3 2.")
    return sorted((length or 0 for length in lengths), reverse=True)


def _read_side(form: Form, axis: str) -> int:
    side = whole_number(form.get(axis))
    if side is None:
        raise ImpossibleRules(axis, f"Type the {axis} as a number of squares, like 10.")
    return side


def _read_shots(typed: str) -> ShotsRule:
    return AFLOAT if typed == AFLOAT else whole_number(typed) or 0
