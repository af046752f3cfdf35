from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from app.engine.errors import ImpossibleRules
from app.engine.fitting import fit, fits_easily
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from tests.engine import paper
from tests.solver.charts import PICTURES
from tests.support.services import refused_saying


def brimming_rules(rng):
    """A small lake, filled to where area alone cannot say whether the fleet fits."""
    width, height, touching = rng.randint(4, 6), rng.randint(4, 5), rng.random() < 0.3
    margin, fleet = int(not touching), []
    room = (width + margin) * (height + margin)
    for _ in range(10):
        length = rng.randint(3 - 2 * margin, max(width, height))
        if (needed := (length + margin) * (1 + margin)) <= room:
            fleet.append(length)
            room -= needed
    return Rules(width, height, tuple(fleet), touching)


def brimming_with_shapes(rng):
    """Nearly as full, with islands, and with boats that each have a place of their own."""
    while True:
        touching = rng.random() < 0.3
        fleet = [rng.randint(2, 4) for _ in range(rng.randint(3, 4) + touching)]
        shapes = tuple(rng.choice([*PICTURES[n], "bendy", "straight"]) for n in fleet)
        islands = tuple(rng.sample(["A1", "B2", "C2", "D3", "B4", "C4"], rng.randint(0, 2)))
        with suppress(ImpossibleRules):
            width, height = (4, 4) if touching else (rng.randint(4, 6), rng.randint(4, 5))
            return Rules(width, height, tuple(fleet), touching, shapes=shapes, islands=islands)


@pytest.mark.parametrize("brimming", [brimming_rules, brimming_with_shapes])
def test_a_fleet_is_refused_exactly_when_trying_everything_finds_no_room(brimming):
    rng, verdicts = Random(4), Counter()
    for rules in (brimming(rng) for _ in range(150)):
        verdicts[fits := paper.fits(rules)] += 1
        if fits:
            assert paper.is_legal(rules, paper.boats_of(rules, fit(rules))), rules
        else:
            assert not fits_easily(rules)
            with refused_saying(ImpossibleRules, "does not fit"):
                fit(rules)
    assert min(verdicts[True], verdicts[False]) >= 20


@pytest.mark.parametrize(
    ("lake", "length", "most"),
    [
        (Rules(10, 10), 10, 5),  # every other row
        (Rules(6, 6), 1, 9),  # one in each 2×2 block
        (Rules(6, 6, touching=True), 4, 8),  # by area 9, but a diagonal colouring allows 8
    ],
)
def test_known_limits_are_met_and_not_passed(lake, length, most):
    def with_boats(count):
        return Rules(lake.width, lake.height, (length,) * count, lake.touching)

    assert len(fit(with_boats(most)).boats) == most
    with refused_saying(ImpossibleRules, r"does not fit.*bigger lake"):
        fit(with_boats(most + 1))


def test_no_preset_needs_a_search():
    assert all(map(fits_easily, PRESETS.values()))
