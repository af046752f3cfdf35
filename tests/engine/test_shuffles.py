from collections import Counter
from itertools import count, islice
from math import prod, sqrt
from random import Random

import pytest

from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import fair_shuffle, is_crowded, metropolis_shuffle, shuffles
from tests.engine import paper

DRAWS_PER_LAYOUT = 30


def unevenness(drawn, possible):
    """Chi-squared against equal chances, in standard deviations above its mean."""
    counts, expected, freedom = Counter(drawn), len(drawn) / len(possible), len(possible) - 1
    chi_squared = sum((counts[layout] - expected) ** 2 / expected for layout in possible)
    return (chi_squared - freedom) / sqrt(2 * freedom)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(4, 4, (3, 2, 2)),
        Rules(5, 4, (4, 3), touching=True),
        Rules(4, 4, (4, 3), shapes=("bendy", ".x./x.x"), islands=("B2",)),
    ],
)
def test_every_layout_of_a_small_lake_is_equally_likely(rules):
    possible = paper.layouts(rules)
    layouts = islice(shuffles(rules, Random(1)), DRAWS_PER_LAYOUT * len(possible))
    drawn = [paper.boats_of(rules, layout) for layout in layouts]
    assert set(drawn) == set(possible)
    assert abs(unevenness(drawn, possible)) < 4


def test_that_check_catches_a_shuffle_that_retries_only_the_last_boat():
    rules, rng = Rules(5, 4, (4, 3), touching=False), Random(1)
    possible = paper.layouts(rules)
    firsts = list(dict.fromkeys(first for first, _ in possible))
    drawn = [
        rng.choice([layout for layout in possible if layout[0] == first])
        for first in rng.choices(firsts, k=DRAWS_PER_LAYOUT * len(possible))
    ]
    assert unevenness(drawn, possible) > 4


@pytest.mark.parametrize(
    "rules",
    [Rules(5, 4, (4, 3)), Rules(5, 4, (3, 3), shapes=("bendy", ".x./x.x"), islands=("B2",))],
)
def test_the_shuffle_for_crowded_fleets_evens_out_that_bias(rules, monkeypatch):
    monkeypatch.setattr("app.engine.shuffle._METROPOLIS_STEPS", 20)
    rng = Random(1)
    possible = paper.layouts(rules)
    tries = (metropolis_shuffle(rules, rng) for _ in count())
    layouts = islice(filter(None, tries), DRAWS_PER_LAYOUT * len(possible))
    assert abs(unevenness([paper.boats_of(rules, layout) for layout in layouts], possible)) < 4


def test_every_preset_but_the_two_most_crowded_is_shuffled_exactly():
    assert [name for name, rules in PRESETS.items() if is_crowded(rules)] == [
        "ten-boats",
        "batalha-naval",
    ]


@pytest.mark.parametrize(("preset", "total"), [("lake", 3_851_502_784), ("boxed", 30_093_975_536)])
def test_the_share_of_attempts_that_succeed_matches_the_known_totals(preset, total):
    rules, rng, attempts = PRESETS[preset], Random(2), 40_000
    share = total / prod(len(paper.places(rules, length)) for length in rules.fleet)
    successes = sum(fair_shuffle(rules, rng, 1) is not None for _ in range(attempts))
    assert abs(successes - attempts * share) < 4 * sqrt(attempts * share * (1 - share))


@pytest.mark.parametrize(
    "rules",
    [
        PRESETS["ten-boats"],
        Rules(7, 7, (4, 3, 3, 2, 2, 2, 1, 1, 1, 1)),
        Rules(10, 10, (10,) * 10, touching=True),
        Rules(6, 5, (2,) * 15, touching=True),
        Rules(20, 11, (10, 10, 9, 9, 8, 8, 7, 7, 6, 6, 5, 5, 4, 4, 3)),
        PRESETS["batalha-naval"],
        Rules(6, 6, (4,) * 8, True, shapes=("xxx/x..",) * 8, islands=("A1", "F6")),
        Rules(8, 6, (5, 4, 4, 4, 3, 3), shapes=("bendy",) * 6, islands=("C3",)),
    ],
)
def test_a_crowded_fleet_gets_legal_and_varied_layouts(rules):
    drawn = [paper.boats_of(rules, layout) for layout in islice(shuffles(rules, Random(3)), 12)]
    assert all(paper.is_legal(rules, boats) for boats in drawn)
    assert len(set(drawn)) >= 11
    assert len({boats[0] for boats in drawn}) >= 4


@pytest.mark.parametrize(("preset", "share"), [("islands", 0.06), ("statki", 0.001)])
def test_the_share_of_random_fleets_that_are_legal_is_as_known(preset, share):
    rng, attempts = Random(2), round(150 / share)
    successes = sum(fair_shuffle(PRESETS[preset], rng, 1) is not None for _ in range(attempts))
    assert successes == pytest.approx(150, rel=0.5)
