"""Charts for the coach's tests and benchmarks."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from app.coach.review import Verdict, judge
from app.engine.chart import Chart
from app.engine.layout import Layout, read_layout_text
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, adviser, self_play
from tests.solver.charts import fire

# Carrier, Battleship, Cruiser, Submarine and Destroyer, well apart.
FLEET = "A1,B1,C1,D1,E1;J3,J4,J5,J6;C5,C6,C7;F8,G8,H8;F4,G4"
ONLY_THE_DESTROYER_LEFT = ["A1 B1 C1", "D1 E1 J3", "J4 J5 J6", "C5 C6 C7", "F8 G8 H8"]


def smaller(rules: Rules) -> Rules:
    """On an 8×8 lake with four boats: the last four, or else four of those with shapes."""
    kept = slice(1, 5) if rules.shapes else slice(-4, None)
    shapes, islands = rules.shapes and rules.shapes[kept], rules.islands[:5]
    return replace(
        rules, width=8, height=8, fleet=rules.fleet[kept], shapes=shapes, islands=islands
    )


def chart_after(rules: Rules, *volleys: str, fleet: str = FLEET) -> Chart:
    """Each volley is written like `A1 B2 C3`."""
    chart, layout = Chart(rules), read_layout_text(rules, fleet)
    for volley in volleys:
        chart = fire(chart, layout, [rules.grid.parse(name) for name in volley.split()])
    return chart


def charts_of_game(level: Level, rules: Rules, layout: Layout, rng: Random) -> list[Chart]:
    """From the empty chart to the finished one, with nobody shooting back."""
    return [Chart(rules), *self_play(adviser(level, rng), Chart(rules), layout)]


def shuffled_game(level: Level, rules: Rules, seed: int) -> list[Chart]:
    """Hop against a shuffled fleet, as in the arena. A seed gives every level the same fleet."""
    layout = shuffle(rules, Random(f"fleet {seed}"))
    return charts_of_game(level, rules, layout, Random(f"shots {seed}"))


def review_of(charts: list[Chart]) -> list[Verdict]:
    return [judge(before, after.reports[-1], "review") for before, after in pairwise(charts)]


def verdict_on(rules: Rules, *volleys: str, fleet: str = FLEET) -> Verdict:
    """On the last of these volleys."""
    report = chart_after(rules, *volleys, fleet=fleet).reports[-1]
    return judge(chart_after(rules, *volleys[:-1], fleet=fleet), report, "review")
