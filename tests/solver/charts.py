"""Charts for the tests of the solver and of Hop, and the brute-force oracle."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from hypothesis import HealthCheck, assume, settings
from hypothesis import strategies as st

from app.engine.chart import Chart
from app.engine.errors import ImpossibleRules
from app.engine.fitting import fit
from app.engine.grid import Grid, mask_of, squares_of
from app.engine.layout import Layout
from app.engine.report import Report, Shot, Sinking, announce
from app.engine.rules import AFLOAT, SINKING_RULES, Rules
from app.engine.shapes import Shape
from app.engine.shuffle import shuffle

VECTORS = json.loads((Path(__file__).parents[1] / "data" / "odds-vectors.json").read_text())
AWKWARD_RULES = {
    "huge": Rules(20, 20, (10, 9, 8, 7, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1, 1)),
    "huge and secretive": Rules(
        20, 20, (5, 4, 3) * 5, True, 10, again_on_hit=False, pooled=True, sinking="silent"
    ),
    "huge fog": Rules(20, 20, (6, 4, 2) * 5, touching=True, sinking="silent"),
    "crowded": Rules(9, 9, (4, 4, 4, 4, 3, 3, 3, 2, 2, 2, 1), sinking="announced"),
    "full to the brim": Rules(6, 6, (4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2, 1, 1), touching=True),
    "huge and bendy": Rules.from_axes(
        width=20, height=20, fleet=[5] * 15, shapes=["bendy"] * 15, shots=10
    ),
}
PICTURES = {
    2: ["x./.x"],
    3: [".x./x.x", "xx/x.", "x../.xx"],
    4: ["xxx/x..", "xx/xx", "xx./.xx", ".x./x.x/.x."],
    5: ["xxx/x.x", "x.x/.x./x.x", "xxx/xx."],
}


def examples(count: int) -> settings:
    """The same examples on every run."""
    return settings(
        max_examples=count, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )


def chart_of_vector(vector: dict[str, Any]) -> Chart:
    rules = Rules.from_axes(**vector["rules"])
    parse = rules.grid.parse
    reports = [
        Report(
            tuple(Shot(parse(s["square"]), s["hit"], s["boat"]) for s in volley["shots"]),
            volley["hits"],
            volley["damage"] and tuple(volley["damage"]),
            tuple(
                Sinking(s["boat"], s["squares"] and mask_of(map(parse, s["squares"])))
                for s in volley["sunk"]
            ),
        )
        for volley in vector["volleys"]
    ]
    return Chart.of(rules, reports)


def fire(chart: Chart, layout: Layout, squares: tuple[int, ...] | list[int]) -> Chart:
    return chart.after(announce(chart.rules, layout, chart.fired, squares))


def after_random_shots(rules: Rules, layout: Layout, shots: int, rng: Random) -> Chart:
    """Volleys of the rules' size, or of any size where that varies."""
    chart = Chart(rules)
    while chart.shot_count < shots and chart.unfired:
        size = rng.randint(1, 5) if rules.shots == AFLOAT else rules.shots
        unfired = squares_of(chart.unfired)
        chart = fire(chart, layout, rng.sample(unfired, min(size, len(unfired))))
    return chart


def random_chart(rules: Rules, shots: int, seed: int) -> Chart:
    rng = Random(seed)
    return after_random_shots(rules, shuffle(rules, rng), shots, rng)


@cache
def lines(grid: Grid, length: int) -> list[int]:
    return Shape(length).places_within(grid, grid.everywhere)


def every_layout(rules: Rules, misses: int = 0, boats: tuple[int, ...] = ()) -> Iterator[Layout]:
    if len(boats) == len(rules.fleet):
        yield Layout(boats)
        return
    taken = rules.berth(sum(boats)) | misses
    for place in rules.places(len(boats), off=taken):
        yield from every_layout(rules, misses, (*boats, place))


def gives_reports(layout: Layout, chart: Chart) -> bool:
    fired = 0
    for report in chart.reports:
        if announce(chart.rules, layout, fired, report.squares) != report:
            return False
        fired |= report.volley
    return True


def fitting_layouts(chart: Chart) -> list[Layout]:
    """The oracle: a layout is possible exactly when `announce` reproduces every report."""
    return [it for it in every_layout(chart.rules, chart.misses) if gives_reports(it, chart)]


def share_covering(layouts: list[Layout], rules: Rules) -> np.ndarray:
    """For each square, the share of the layouts that put a boat on it."""
    squares = [square for layout in layouts for square in squares_of(layout.occupied)]
    return np.bincount(squares, minlength=rules.grid.size) / len(layouts)


@st.composite
def legal_rules(draw: st.DrawFn, longest_side: int, most_boats: int, longest_boat: int) -> Rules:
    sides = st.integers(4, longest_side)
    shots = draw(st.sampled_from([1, 1, 2, 3, 5, 10, AFLOAT]))
    lengths = st.lists(st.integers(1, longest_boat), min_size=1, max_size=most_boats)
    try:
        rules = Rules(
            width=draw(sides),
            height=draw(sides),
            fleet=tuple(draw(lengths)),
            touching=draw(st.booleans()),
            shots=shots,
            again_on_hit=shots == 1 and draw(st.booleans()),
            pooled=draw(st.booleans()),
            name_hits=draw(st.booleans()),
            sinking=draw(st.sampled_from(SINKING_RULES)),
        )
        fit(rules)
    except ImpossibleRules:
        assume(False)
    return rules


@st.composite
def shaped_rules(draw: st.DrawFn, longest_side: int, most_boats: int, longest_boat: int) -> Rules:
    """Any mix of the other axes, with some islands or shapes."""
    plain = draw(legal_rules(longest_side, most_boats, longest_boat))
    options = [[*PICTURES.get(n, ()), *["bendy"] * (n <= 5) * 2, "straight"] for n in plain.fleet]
    shapes = tuple(draw(st.sampled_from(own)) for own in options)
    islands = draw(st.lists(st.sampled_from(plain.grid.names), max_size=4))
    try:
        rules = replace(plain, shapes=shapes, islands=tuple(islands))
        fit(rules)
    except ImpossibleRules:
        assume(False)
    assume(rules.land or not rules.all_straight)
    return rules
