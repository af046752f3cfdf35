"""Little lakes that illustrate How to play. The engine itself answers their shots."""

from dataclasses import replace
from typing import NamedTuple

from app.engine import Chart, Rules, mask_of
from app.engine.grid import grid_of
from app.engine.layout import read_layout_text
from app.engine.report import announce
from app.web.pages.parts.charts import their_lake
from app.web.pages.parts.lake import Lake
from app.web.pages.parts.reports import SpokenReport, call_of

_APART, _TOUCHING = "B2,C2,D2;D4,E4", "B2,C2,D2;D3,E3"


class Example(NamedTuple):
    lake: Lake
    call: SpokenReport | None = None


def examples_for(rules: Rules) -> dict[str, Example]:
    """The same way of playing, on a 5×4 lake with two boats."""
    small = replace(rules, width=5, height=4, fleet=(3, 2), shapes=None, islands=())
    one_by_one = replace(small, shots=1)
    layout = read_layout_text(small, _TOUCHING if rules.touching else _APART)

    def played(rules: Rules, *volleys: str, hint: str = "") -> Example:
        chart, parse = Chart(rules), rules.grid.parse
        for volley in volleys:
            squares = [parse(name) for name in volley.split()]
            chart = chart.after(announce(rules, layout, chart.fired, squares))
        lake = their_lake(chart, None)._replace(hinted=mask_of(map(parse, hint.split())))
        return Example(lake, call_of(rules, chart.reports[-1]) if volleys else None)

    size = min(small.volley_size(len(rules.fleet), small.grid.size), 3)
    opening, closing = ["C2", "A4", "E1"][:size], ["D2", "B2", "B4"][:size]
    to_sink = [" ".join(opening), " ".join(closing)] if size > 1 else ["A4", "C2", "B2", "D2"]
    return {
        "hiding": Example(Lake.in_full_view("yours", small, layout)),
        "firing": played(small, to_sink[0]) if size > 1 else played(small, "A4", "C2"),
        "sinking": played(small, *to_sink),
        "checkerboard": played(one_by_one, hint="A1 C1 E1 B2 D2 A3 C3 E3 B4 D4"),
        "neighbours": played(one_by_one, "C2", hint="C1 B2 D2 C3"),
        "wrecks": played(one_by_one, "C2", "B2", "D2"),
        "bends": _wounded("B2 C2", "B1 C1 A2 D2 B3 C3"),
        "corners": _wounded("C2", "B1 D1 B3 D3"),
    }


def _wounded(hits: str, ways_on: str) -> Example:
    grid = grid_of(5, 4)
    struck, hinted = (mask_of(map(grid.parse, names.split())) for names in (hits, ways_on))
    return Example(Lake("theirs", grid, hits=struck, hinted=hinted))
