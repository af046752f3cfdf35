from random import Random
from statistics import fmean

import numpy as np
import pytest

from app.engine.errors import ImpossibleRules
from app.engine.layout import checked_layout
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, hide, shooter, sink
from app.hop.hiding import shots_needed
from tests.solver.charts import AWKWARD_RULES

LAKE = PRESETS["lake"]


def shots_of_hard(fleets):
    rng = Random(0)
    return [sink(shooter(Level.HARD, rng), LAKE, fleet).shot_count for fleet in fleets]


@pytest.mark.parametrize("level", [Level.GENTLE, Level.EASY, Level.MEDIUM, Level.HARD])
def test_the_lower_levels_hide_by_a_plain_shuffle(level):
    assert hide(level, LAKE, Random(5)) == shuffle(LAKE, Random(5))


def test_masters_fleets_all_differ_and_outlast_a_shuffles_39_shots():
    fleets = [hide(Level.MASTER, LAKE, Random(seed)) for seed in range(50)]
    assert len(set(fleets)) == len(fleets)
    assert fmean(shots_of_hard(fleets)) > 43


def test_the_practice_shooters_are_about_as_good_as_hard():
    fleets = [shuffle(LAKE, Random(seed)) for seed in range(100)]
    practice = shots_needed(LAKE, fleets, np.random.default_rng(0))
    assert practice.mean() == pytest.approx(fmean(shots_of_hard(fleets)), abs=2)


@pytest.mark.parametrize("rules", AWKWARD_RULES.values(), ids=AWKWARD_RULES)
def test_master_hides_legally_under_awkward_rules(rules):
    fleet = hide(Level.MASTER, rules, Random(0))
    assert checked_layout(rules, fleet.boats) == fleet


def test_master_refuses_a_fleet_that_does_not_fit():
    with pytest.raises(ImpossibleRules):
        hide(Level.MASTER, Rules(4, 4, (4, 4, 4)), Random(0))
