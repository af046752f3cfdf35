"""The rule sets on offer, by the names that players see."""

from typing import NamedTuple

from app.engine.english import capitalised, listed, spelled_count
from app.engine.presets import PRESETS
from app.engine.rules import AFLOAT, Rules


class RuleSet(NamedTuple):
    rules: Rules
    name: str
    sentence: str


RULE_SETS = (
    RuleSet(PRESETS["lake"], "Hop’s Lake", "A hit earns another shot, and sunk boats are shown."),
    RuleSet(
        Rules(width=6, height=6, fleet=(3, 2, 2)),
        "Little Pond",
        "A quick 6×6 game with three boats, for small children.",
    ),
    RuleSet(PRESETS["salvo"], "Salvo", "Fire three at once, and work out which of them hit."),
    RuleSet(
        PRESETS["salvo-afloat"],
        "Fleet Salvo",
        "Salvo with one shot for each boat that you still have afloat.",
    ),
    RuleSet(
        PRESETS["salvo-1950"],
        "1950s Salvo",
        "A family’s Salvo with four boats, which may touch.",
    ),
    RuleSet(PRESETS["boxed"], "Board Game", "One shot each, and boats may touch."),
    RuleSet(PRESETS["paper"], "Pencil and Paper", "One shot each, and every hit names its boat."),
    RuleSet(PRESETS["fog"], "Fog", "You hear only hit or miss, never that a boat has sunk."),
    RuleSet(PRESETS["small-boats"], "Small Boats", "Ten little boats, four of them tiny."),
)
_BY_RULES = {rule_set.rules: rule_set for rule_set in RULE_SETS}


def rule_set_of(rules: Rules) -> RuleSet:
    if rules in _BY_RULES:
        return _BY_RULES[rules]
    return RuleSet(rules, "House Rules", _in_brief(rules))


def _in_brief(rules: Rules) -> str:
    """Every axis, since the record tells house rules apart by this."""
    lengths = listed(rules.fleet)
    boats = f"{'a boat' if len(rules.fleet) == 1 else 'boats'} {lengths} long"
    shots = (
        "a shot for each boat afloat"
        if rules.shots == AFLOAT
        else f"{spelled_count(rules.shots, 'shot')} a turn"
    )
    twists = {
        "boats may touch": rules.touching,
        "another shot after a hit": rules.again_on_hit,
        "you aren’t told which shots hit": rules.pooled,
        "hits are named": rules.name_hits,
    }
    play = [shots, *(twist for twist, holds in twists.items() if holds)]
    lake = f"{rules.width}×{rules.height}, with {boats}"
    return f"{lake}. {capitalised(', '.join(play))}. Sinkings are {rules.sinking}."
