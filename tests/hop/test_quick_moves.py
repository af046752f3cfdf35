"""A move that `is_quick` allows on the event loop builds no table, on any lake."""

from dataclasses import replace
from random import Random

import pytest

from app.engine.presets import PRESETS
from app.engine.shuffle import shuffle
from app.hop import Level, is_quick, shooter, sink
from app.solver.places import PlaceTable, table_of

HOUSE_RULES = [
    replace(PRESETS[preset], width=width, height=9)
    for preset in ("lake", "salvo")
    for width in range(7, 17)
]


@pytest.mark.parametrize("level", Level)
def test_quick_moves_build_no_tables(level, monkeypatch):
    games = [(rules, shuffle(rules, Random(0))) for rules in [*PRESETS.values(), *HOUSE_RULES]]
    for rules in HOUSE_RULES:  # other players' lakes fill the caches
        table_of(rules)
    monkeypatch.setattr(PlaceTable, "__init__", lambda *_: pytest.fail("A table was built."))
    for rules, fleet in games:
        if is_quick(level, rules):
            sink(shooter(level, Random(0)), rules, fleet)


def test_hard_is_quick_on_a_presets_lake_and_fleet_unless_pooled_or_shaped():
    for rules in *PRESETS.values(), replace(PRESETS["lake"], sinking="announced"):
        assert is_quick(Level.HARD, rules) == (rules.all_straight and not rules.pooled)
