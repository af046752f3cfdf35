import pickle

import pytest

from app.engine.chart import Chart
from app.engine.report import Sinking
from app.solver import Contradiction, odds
from tests.solver.impossible import BOXED, IMPOSSIBLE, hit
from tests.support.services import refused_saying


@pytest.mark.parametrize(("rules", "reports"), IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_impossible_reports_are_refused(rules, reports):
    with pytest.raises(Contradiction) as refusal:
        odds(Chart.of(rules, reports))
    assert refusal.value.code == "impossible_reports"


def test_a_boat_that_is_not_in_the_fleet_cannot_sink():
    with refused_saying(Contradiction, "sinkings of volley 2"):
        odds(Chart.of(BOXED, [hit(0), hit(1, Sinking(5, None))]))


def test_a_contradiction_can_cross_between_processes():
    assert str(pickle.loads(pickle.dumps(Contradiction("Volley 2 is wrong.")))) == (
        "Volley 2 is wrong."
    )
