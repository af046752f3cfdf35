from dataclasses import replace
from statistics import fmean, stdev

import pytest

from app.coach.analysis import Analysis
from app.coach.lessons import Lesson
from app.coach.review import Verdict, luck, skill, usual_luck, worst_moments
from app.coach.worth import VolleyScorer
from app.engine.messages import message
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.hop import Level
from tests.coach.finished import POND_FLEET
from tests.coach.games import chart_after, review_of, shuffled_game, smaller, verdict_on
from tests.solver.charts import fitting_layouts

LAKE, SALVO = PRESETS["lake"], PRESETS["salvo"]
POND = Rules(width=6, height=6, fleet=(3, 2, 2))


def test_the_odds_are_those_from_before_the_shot():
    verdict = verdict_on(POND, "B1", "D4", "C1", fleet=POND_FLEET)
    layouts = fitting_layouts(chart_after(POND, "B1", "D4", fleet=POND_FLEET))
    counted = [fmean(layout.occupied >> s & 1 for layout in layouts) for s in range(36)]
    assert list(verdict.chances) == pytest.approx(counted, abs=1e-6)
    assert 0 < verdict.deserved < 1
    assert luck([verdict]) == pytest.approx(1 - counted[2])
    assert usual_luck([verdict]) == pytest.approx((counted[2] * (1 - counted[2])) ** 0.5)


def test_a_shot_scores_the_same_whether_it_hit_or_missed():
    hit = verdict_on(POND, "A1", fleet=POND_FLEET)
    miss = verdict_on(POND, "A1", fleet="A3,B3,C3;F3,F4;B5,C5")
    assert (hit.report.hits, miss.report.hits) == (1, 0)
    assert hit.score == miss.score < 1
    assert luck([hit]) - luck([miss]) == pytest.approx(1)


def test_a_shot_scores_its_share_of_the_suggested_chance():
    verdict = verdict_on(LAKE, "C6", "J10")
    assert verdict.score == pytest.approx(verdict.deserved / verdict.chances[verdict.suggested[0]])


@pytest.mark.parametrize("preset", PRESETS)
def test_masters_own_choice_is_never_a_mistake(preset):
    """The review is not told who fired, and its Master has other dice."""
    rules = smaller(PRESETS[preset])
    verdicts = review_of(shuffled_game(Level.MASTER, rules, seed=3))
    assert {(verdict.score, verdict.lesson) for verdict in verdicts} == {(1, None)}


def test_masters_choice_scores_in_full_where_another_square_is_likelier():
    passed_over = [
        verdict
        for seed in range(8)
        for verdict in review_of(shuffled_game(Level.MASTER, POND, seed))
        if verdict.deserved < max(chance for chance in verdict.chances if chance < 1) - 0.02
    ]
    assert {verdict.score for verdict in passed_over} == {1}


def test_skill_ranks_the_levels_and_luck_averages_zero():
    skills, lucks = [], []
    for level in (Level.EASY, Level.MEDIUM, Level.HARD):
        reviews = [review_of(shuffled_game(level, POND, seed)) for seed in range(15)]
        skills.append(fmean(map(skill, reviews)))
        lucks.append([luck(review) for review in reviews])
    assert skills == sorted(set(skills))
    for of_level in lucks:
        assert abs(fmean(of_level)) < 3 * stdev(of_level) / len(of_level) ** 0.5


def worth_of(chart, volley):
    squares = tuple(map(chart.rules.grid.parse, volley.split()))
    analysis = Analysis.of(chart)
    return VolleyScorer(analysis).worth(squares), analysis.expected_hits(squares)


def test_a_volley_is_judged_as_a_set():
    """Mirror images are equally likely, but shots side by side ask nearly the same question."""
    chart = chart_after(SALVO)
    huddled, hits_huddled = worth_of(chart, "E5 F5 E6")
    spread, hits_spread = worth_of(chart, "C3 H4 E8")
    assert hits_huddled == pytest.approx(hits_spread, abs=0.06)
    assert huddled - hits_huddled < spread - hits_spread


@pytest.mark.parametrize(("volley", "bits"), [("E5 F5 E6", 1.316), ("C3 H4 E8", 1.311)])
def test_a_bare_count_of_hits_tells_as_much_wherever_the_shots_are(volley, bits):
    """The bits were counted over 300,000 shuffles."""
    worth, hits = worth_of(chart_after(replace(SALVO, name_hits=False)), volley)
    assert worth - hits == pytest.approx(bits, abs=0.1)


def test_covering_both_ends_of_a_boat_counts_as_settling_it():
    rules = replace(SALVO, width=6, height=6, fleet=(3,), shots=2)
    chart = chart_after(rules, "C3 D3", fleet="C3,D3,E3")
    assert worth_of(chart, "B3 E3") == pytest.approx((1 + 1 + 2, 1))  # a hit, a bit, and a win


def scored(score, tip=None):
    return Verdict(None, (), (), score, tip and Lesson(message(tip), None))


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        ([scored(1), scored(0.8)], []),
        ([scored(0.5, "a"), scored(1), scored(0.1, "a"), scored(0.7, "b"), scored(0, "a")],
         [4, 3]),
        ([scored(0, "a"), scored(0, "b"), scored(0.2, "c"), scored(0.1, "d")], [0, 1, 3]),
    ],
)  # fmt: skip
def test_the_worst_moments_each_have_a_different_lesson(verdicts, expected):
    assert worst_moments(verdicts) == expected


def test_hinted_volleys_do_not_count_for_skill():
    verdicts = [scored(1), scored(0.25), scored(0)] * 2
    assert (skill(verdicts), skill(verdicts, {0}), skill(verdicts, {0, 1})) == (42, 30, None)
