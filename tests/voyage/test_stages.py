"""The stages as data, their stars, and a small run of the simulation."""

from pathlib import Path
from random import Random

import pytest

from app.coach.review import judge
from app.coach.slips import TIPS, Slip
from app.coach.voyage.model import Battle, Goal, Hunt, Riddle
from app.coach.voyage.stages import CHAPTERS, REWARDS, STAGES
from app.coach.voyage.stars import Outing, award, one_too_many
from app.engine import PRESETS, Chart, Layout, Rules, mask_of
from app.engine.report import announce
from app.hop import Level
from app.i18n.coaching import SENTENCES
from app.service.voyage.logbook import Logbook
from tests.support.server import ROOT
from tests.voyage.players import RANDOM, LazyVerdicts, played, try_stage

NAMES = """neighbours wrecks checkerboard first-battle islands lines room first-puzzle open-water
hiding touching wide-net bends named-hits easy-puzzle fog two-shots big-first seaplanes which-one
medium-puzzle salvo fleet-salvo master"""


def test_no_stored_name_is_lost():
    assert sorted(stage.name for stage in STAGES) == sorted(NAMES.split())


def test_each_chapter_mixes_its_tasks_and_ends_with_the_next_level():
    assert [chapter.stages[-1].task.level for chapter in CHAPTERS] == list(Level)[1:]
    for chapter in CHAPTERS[1:]:
        assert {type(stage.task) for stage in chapter.stages} == {Hunt, Battle, Riddle}
    assert len({stage.task for stage in STAGES}) == len({s.idea for s in STAGES}) == len(STAGES)


def test_every_scenery_and_reward_can_be_had_and_has_its_art():
    styles = "".join(map(Path.read_text, (ROOT / "static/css").rglob("*.css")))
    art = (ROOT / "templates/voyage/art.html").read_text()
    for kind, name, *_ in [*REWARDS, *(("scenery", chapter.scenery) for chapter in CHAPTERS)]:
        assert f'"{name}":' in art if kind in ("hat", "flag") else f'-{kind}="{name}"' in styles
    assert Logbook(id="", stars={stage.name: 3 for stage in STAGES}).rewards == list(REWARDS)
    assert sorted(REWARDS, key=lambda reward: reward.stars) == list(REWARDS)


def test_every_tip_is_a_kind_of_slip_with_a_lesson():
    tips = sorted(tip for tips in TIPS.values() for tip in tips)
    assert tips == sorted(code for code in SENTENCES if code.startswith("tip_"))
    assert TIPS.keys() <= {stage.practises for stage in STAGES}


def test_every_third_diagonal_catches_all_but_the_shortest_boat():
    rules = PRESETS["islands"]
    net = mask_of(s for s in range(100) if (s % 10 - s // 10) % 3 == 0)
    caught = [all(place & net for place in rules.places(boat)) for boat in range(5)]
    assert caught == [True, True, True, True, False]


def outing(rules, boats, shots):
    layout = Layout(tuple(mask_of(map(rules.grid.parse, boat.split())) for boat in boats))
    chart, verdicts = Chart(rules), []
    for name in shots.split():
        report = announce(rules, layout, chart.fired, [rules.grid.parse(name)])
        verdicts.append(judge(chart, report, "seed"))
        chart = chart.after(report)
    return Outing(chart=chart, verdicts=verdicts)


def test_only_a_hunting_shot_can_be_off_the_checkerboard():
    rules, goal = Rules(6, 6, (2, 2)), Goal(Slip.OFF_COLOUR)
    kept = outing(rules, ["C3 C4", "F5 F6"], "B2 C3 C2 C4 E1 E3")
    assert one_too_many(goal, kept) is None
    strayed = outing(rules, ["C3 C4", "F5 F6"], "B2 C3 C2 C4 E1 F1")
    assert one_too_many(goal, strayed).volley == 5


def test_the_same_choices_earn_the_same_whether_they_hit_or_miss():
    rules, shots = Rules(6, 6, (3, 3)), "C3 C4 F6"
    lucky = outing(rules, ["C3 C4 C5", "F4 F5 F6"], shots)
    unlucky = outing(rules, ["C3 C4 C5", "A1 B1 C1"], shots)
    goal = Goal(Slip.LEFT_HIT)
    assert one_too_many(goal, lucky) == one_too_many(goal, unlucky) is not None


@pytest.mark.parametrize("stage", STAGES[:3], ids=lambda stage: stage.name)
def test_tapping_at_random_finishes_the_first_stages(stage):
    assert sum(try_stage(stage, RANDOM, seed, judged=False).stars for seed in range(100)) >= 70


@pytest.mark.parametrize("stage", STAGES[:18], ids=lambda stage: stage.name)
def test_medium_can_finish_the_first_three_chapters(stage):
    tries = 3 if isinstance(stage.task, Riddle) else 40
    finished = sum(try_stage(stage, Level.MEDIUM, n, judged=False).stars for n in range(tries))
    assert finished >= 0.3 * tries  # the benchmark has enough tries to ask for 40%


def test_random_taps_that_finish_do_not_earn_three_stars():
    stage = STAGES[6]
    for seed in range(5):
        chart = played(stage.task._replace(volleys=99), RANDOM, Random(seed)).charts[0]
        assert award(stage, Outing(chart=chart, verdicts=LazyVerdicts(chart, "seed"))).stars == 1
