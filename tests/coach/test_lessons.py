from random import Random

import pytest

from app.coach.lessons import lesson
from app.coach.outlook import Outlook
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level
from app.solver import odds
from tests.coach.games import chart_after, charts_of_game, review_of, verdict_on

SUNK_BUT_THE_DESTROYER = ["A1 B1 C1", "D1 E1 J3", "J4 J5 J6", "C5 C6 C7", "F8 G8 H8"]


def test_a_shot_beside_a_wreck_scores_nothing_and_is_told_why():
    verdict = verdict_on(PRESETS["lake"], "F4", "G4", "E3")
    assert verdict.score == 0
    assert verdict.lesson.reason == "E3 was beside a wreck, so it had to be water."


@pytest.mark.parametrize(
    ("preset", "earlier", "fired", "better", "tip", "reason"),
    [
        ("boxed", ["A9", "B10"], "A10", "E5", "Check that a boat could be there",
         "A10 had to be water. This gap is too small."),
        ("fog", ["C5", "C4", "B5", "D5"], "J10", "C6", "Take a sure hit", "C6 had to be a boat."),
        ("lake", ["C5", "C6"], "J10", "C7", "When hits make a line, follow it", "at C7, but only"),
        ("lake", ["C6"], "J10", "C7", "After a hit, try next to it", "There was a hit at C6."),
        ("lake", ["B1"], "A1", "C1", "Try the side with the most room", "at C1, but only"),
        ("lake", [], "A1", "E1", "Aim where boats fit in the most ways", "at E1, but only"),
        ("salvo", ["C5 A10 J10", "C6 A8 J8"], "J1 H1 F10", "C7 E5 G2", "Track down a wounded boat",
         "The Cruiser was hit but not found yet."),
        ("salvo", [], "A1 J1 A10", "E1 A5 J6", "Aim where boats fit in the most ways",
         "E1, A5 and J6 were likelier to hit."),
        ("salvo", [], "E1 F1 D1", "C3 H4 E8", "Aim to learn, as well as to hit",
         "The answer to C3, H4 and E8"),
        ("salvo", [*SUNK_BUT_THE_DESTROYER, "F4 H4 A10"], "A9 B10 E4", "G4 F3 F5",
         "Go for the finish", "One volley could have sunk all that was left."),
    ],
)  # fmt: skip
def test_each_kind_of_mistake_has_its_lesson(preset, earlier, fired, better, tip, reason):
    chart = chart_after(PRESETS[preset], *earlier)
    fired, better = (tuple(map(chart.rules.grid.parse, v.split())) for v in (fired, better))
    taught = lesson(Outlook(chart, odds(chart, tolerance=0.03)), fired, better)
    assert taught.tip == tip
    assert reason in taught.reason


@pytest.mark.parametrize(
    "axes",
    [
        {},
        {"sinking": "silent"},
        {"shots": 3},
        {"shots": 3, "pooled": True, "sinking": "announced"},
        {"shots": 4, "pooled": True, "name_hits": True},
    ],
)
def test_water_is_never_claimed_where_a_boat_lay(axes):
    rules = Rules.from_axes(width=7, height=7, fleet=(3, 2, 1), **axes)
    claims = 0
    for seed in range(3):
        layout = shuffle(rules, rng := Random(seed))
        for verdict in review_of(charts_of_game(Level.EASY, rules, layout, rng)):
            assert 0 <= verdict.score <= 1
            if verdict.lesson and "had to be water" in verdict.lesson.reason:
                claims += 1
                assert layout.boat_at(rules.grid.parse(verdict.lesson.reason.split()[0])) is None
    assert claims
