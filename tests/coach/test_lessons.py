import pytest

from app.coach.analysis import Analysis
from app.coach.lessons import lesson
from app.engine.presets import PRESETS
from app.i18n import say
from tests.coach.games import FLEET, ONLY_THE_DESTROYER_LEFT, chart_after, verdict_on


def test_a_shot_beside_a_wreck_scores_nothing_and_is_told_why():
    verdict = verdict_on(PRESETS["lake"], "F4", "G4", "E3")
    assert verdict.score == 0
    assert say(verdict.lesson.reason) == "E3 was beside a wreck, so it had to be water."


@pytest.mark.parametrize(
    ("preset", "earlier", "fired", "better", "tip", "reason"),
    [
        ("boxed", ["A9", "B10"], "A10", "E5", "Check that a boat could be there",
         "A10 had to be water. This gap is too small."),
        ("fog", ["C5", "C4", "B5", "D5"], "J10", "C6", "Take a sure hit", "C6 had to be a boat."),
        ("lake", ["C5", "C6"], "J10", "C7", "When hits make a line, follow it", "at C7, but only"),
        ("lake", ["C6"], "J10", "C7", "After a hit, try next to it", "There was a hit at C6."),
        ("lake", ["B1"], "A1", "C1", "Try the likelier side of a hit first", "at C1, but only"),
        ("lake", [], "A1", "E1", "Aim where boats fit in the most ways", "at E1, but only"),
        ("salvo", ["C5 A10 J10", "C6 A8 J8"], "J1 H1 F10", "C7 E5 G2", "Track down a wounded boat",
         "a boat that was hit (Cruiser)."),
        ("salvo", [], "A1 J1 A10", "E1 A5 J6", "Aim where boats fit in the most ways",
         "from E1, A5 and J6, but only"),
        ("salvo", [], "E1 F1 D1", "C3 H4 E8", "Aim to learn, as well as to hit",
         "C3, H4 and E8 would have left less doubt"),
        ("salvo", [*ONLY_THE_DESTROYER_LEFT, "F4 H4 A10"], "A9 B10 E4", "G4 F3 F5",
         "Go for the finish", "with F3, G4 and F5, but"),
    ],
)  # fmt: skip
def test_each_kind_of_mistake_has_its_lesson(preset, earlier, fired, better, tip, reason):
    chart = chart_after(PRESETS[preset], *earlier)
    fired, better = (tuple(map(chart.rules.grid.parse, v.split())) for v in (fired, better))
    taught = lesson(Analysis.of(chart), fired, better)
    assert say(taught.tip) == f"{tip}."
    assert reason in say(taught.reason)


def test_the_volley_that_won_is_never_a_mistake_though_its_score_ignores_the_win():
    volleys = *ONLY_THE_DESTROYER_LEFT, "F4 G4 A2"
    won = verdict_on(PRESETS["salvo"], *volleys)
    missed = verdict_on(PRESETS["salvo"], *volleys, fleet=FLEET.replace("F4,G4", "A9,A10"))
    assert missed.lesson and not won.lesson
    assert won.score == missed.score
