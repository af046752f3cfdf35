from random import Random

import pytest

from app.coach.tutorials import TUTORIALS, play
from app.engine.grid import squares_of
from app.i18n import say
from app.i18n.coaching import TUTORIALS as LINES
from tests.solver.charts import fitting_layouts


def steps_of(name, seed):
    """Of a child who taps anywhere."""
    tutorial, rng, taps = TUTORIALS[name], Random(seed), []
    steps = [play(tutorial, taps)]
    while not steps[-1].done:
        taps = [*steps[-1].fired, rng.randrange(tutorial.rules.grid.size)]
        steps.append(play(tutorial, taps))
    return steps


def test_any_taps_finish_every_lesson_and_each_line_is_said():
    said = {step.says for name in TUTORIALS for seed in range(5) for step in steps_of(name, seed)}
    assert all(map(say, said))
    assert {line.code for line in said} == set(LINES)


@pytest.mark.parametrize("name", TUTORIALS)
def test_the_stars_never_miss_the_boat(name):
    for step in steps_of(name, seed=0)[:-1]:
        stars = TUTORIALS[name].allowed(step.chart) & step.chart.unfired
        layouts = fitting_layouts(step.chart)
        assert layouts and all(layout.occupied & stars for layout in layouts)


def test_the_dodging_boat_is_caught_on_half_of_the_squares():
    assert {steps_of("checkerboard", seed)[-1].chart.shot_count for seed in range(5)} == {8}


def test_the_wrecks_leave_one_place():
    chart = play(TUTORIALS["wrecks"], []).chart
    [layout] = fitting_layouts(chart)
    assert squares_of(layout.boats[-1]) == squares_of(chart.unfired & ~chart.dimmed)
