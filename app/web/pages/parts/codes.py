"""Rules, squares and positions as text for links and cookies, and links as QR codes.

Rules are a preset's id, or a code such as `6x6_3-2-2_1_revealed_again`. Islands follow the lake's
size, and a shape follows its boat's: `8x8-c3-d3_4b-3oxo.xox_1_named` has two islands, a bendy boat
and a seaplane. So a code that is cut short within them is no code.
"""

import re
from functools import lru_cache
from urllib.parse import urlencode

import segno
from markupsafe import Markup

from app.engine import PRESETS, Chart, Grid, Malformed, Rules, Square
from app.engine.notation import volley_of, write_volleys
from app.engine.rules import AFLOAT
from app.engine.shapes import BENDY, STRAIGHT

_PRESET_IDS = {rules: name for name, rules in PRESETS.items()}
_FLAGS = {"touching": "touching", "again": "again_on_hit", "pooled": "pooled", "names": "name_hits"}
_BETWEEN_SQUARES = re.compile(r"[,;]|(?<=\d)\s+(?=[^\s\d])")
_BOAT = re.compile(r"([0-9]{1,2})(b|[xo.]{0,29})")
_CODE = re.compile(
    r"(?P<width>[0-9]{1,2})x(?P<height>[0-9]{1,2})(?P<islands>(-[a-z][0-9]{1,2}){0,200})"
    rf"_(?P<fleet>{_BOAT.pattern}(-{_BOAT.pattern}){{0,19}})"
    rf"_(?P<shots>[0-9]{{1,2}}|{AFLOAT})_(?P<sinking>[a-z]+)(?P<flags>(_({'|'.join(_FLAGS)}))*)"
)
_SHAPE_CODES = {STRAIGHT: "", BENDY: "b"}
_SHAPES = {code: shape for shape, code in _SHAPE_CODES.items()}
_TO_CODE, _TO_PICTURE = str.maketrans("./", "o."), str.maketrans("o.", "./")
LONGEST_CODE = 1_000


def code_of(rules: Rules) -> str:
    if rules in _PRESET_IDS:
        return _PRESET_IDS[rules]
    lake = "-".join([f"{rules.width}x{rules.height}", *rules.islands]).lower()
    shapes = rules.shapes or [STRAIGHT] * len(rules.fleet)
    fleet = "-".join(
        f"{size}{_SHAPE_CODES.get(shape, shape.translate(_TO_CODE))}"
        for size, shape in zip(rules.fleet, shapes, strict=True)
    )
    flags = "".join(f"_{word}" for word, axis in _FLAGS.items() if getattr(rules, axis))
    return f"{lake}_{fleet}_{rules.shots}_{rules.sinking}{flags}"


def rules_from(code: str) -> Rules:
    code = code.strip().lower()
    if code in PRESETS:
        return PRESETS[code]
    match = _CODE.fullmatch(code)
    if not match:
        raise Malformed("unknown_rules")
    boats = _BOAT.findall(match["fleet"])
    return Rules.from_axes(
        width=int(match["width"]),
        height=int(match["height"]),
        islands=match["islands"].split("-")[1:],
        fleet=[int(size) for size, _ in boats],
        shapes=[_SHAPES.get(shape, shape.translate(_TO_PICTURE)) for _, shape in boats],
        shots=AFLOAT if match["shots"] == AFLOAT else int(match["shots"]),
        sinking=match["sinking"],
        **{axis: word in match["flags"].split("_") for word, axis in _FLAGS.items()},
    )


def squares_from(grid: Grid, text: str) -> tuple[Square, ...]:
    """The squares of `A1,B2` or `A1 B2`, each once. Raises `Malformed`."""
    names = [name for name in _BETWEEN_SQUARES.split(text) if name.strip()]
    if len(names) > grid.size:
        raise Malformed("bad_position", "more_shots_than_squares")
    return tuple(dict.fromkeys(map(grid.parse, names)))


def address_of(chart: Chart) -> str:
    """Where this position opens on the analysis board."""
    rules = chart.rules
    shots = write_volleys(rules.grid, tuple(volley_of(rules, report) for report in chart.reports))
    fields = {"rules": code_of(rules), "shots": shots}
    return "/board?" + urlencode({name: text for name, text in fields.items() if text}, safe=",")


@lru_cache(maxsize=64)
def qr_code(link: str) -> Markup:
    code = segno.make_qr(link)
    return Markup(code.svg_inline(omitsize=True, border=3, light="#fff", svgclass=None))
