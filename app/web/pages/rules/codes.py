"""Rules as a word for links and cookies: a preset's id, or `6x6_3-2-2_1_revealed_again`."""

import re

from app.engine.errors import Malformed
from app.engine.presets import PRESETS
from app.engine.rules import AFLOAT, Rules

_PRESET_IDS = {rules: name for name, rules in PRESETS.items()}
_FLAGS = {"touching": "touching", "again": "again_on_hit", "pooled": "pooled", "names": "name_hits"}
_CODE = re.compile(
    r"(?P<width>[0-9]{1,2})x(?P<height>[0-9]{1,2})_(?P<fleet>[0-9]{1,2}(-[0-9]{1,2}){0,19})"
    rf"_(?P<shots>[0-9]{{1,2}}|{AFLOAT})_(?P<sinking>[a-z]+)(?P<flags>(_({'|'.join(_FLAGS)}))*)"
)


def code_of(rules: Rules) -> str:
    if rules in _PRESET_IDS:
        return _PRESET_IDS[rules]
    fleet = "-".join(map(str, rules.fleet))
    flags = "".join(f"_{word}" for word, axis in _FLAGS.items() if getattr(rules, axis))
    return f"{rules.width}x{rules.height}_{fleet}_{rules.shots}_{rules.sinking}{flags}"


def rules_from(code: str) -> Rules:
    code = code.strip().lower()
    if code in PRESETS:
        return PRESETS[code]
    match = _CODE.fullmatch(code)
    if not match:
        raise Malformed("unknown_rules")
    return Rules.from_axes(
        width=int(match["width"]),
        height=int(match["height"]),
        fleet=[int(length) for length in match["fleet"].split("-")],
        shots=AFLOAT if match["shots"] == AFLOAT else int(match["shots"]),
        sinking=match["sinking"],
        **{axis: word in match["flags"].split("_") for word, axis in _FLAGS.items()},
    )
