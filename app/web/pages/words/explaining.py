"""Any rules in plain sentences, for How to play, invitations and the printed sheet."""

from typing import NamedTuple

from app.engine.english import listed, spelled_count
from app.engine.names import boat_names
from app.engine.rules import AFLOAT, Rules


class Explanation(NamedTuple):
    hiding: str
    firing: str
    answering: str
    sinking: str
    winning: str = "The first to sink the whole fleet wins."


def explain(rules: Rules) -> Explanation:
    return Explanation(_hiding(rules), _firing(rules), _answering(rules), _sinking(rules))


def tips_for(rules: Rules) -> list[str]:
    """The beginner's tips that are true under these rules."""
    truths = {
        "checkerboard": min(rules.fleet) > 1,
        "neighbours": max(rules.fleet) > 1 and not rules.pooled,
        "wrecks": rules.sinking == "revealed" and not rules.touching and len(rules.fleet) > 1,
    }
    return [tip for tip, true in truths.items() if true]


def _hiding(rules: Rules) -> str:
    lengths = listed(rules.fleet)
    unit = "square" if rules.fleet == (1,) else "squares"
    said = (
        f"Hide {spelled_count(len(rules.fleet), 'boat')} ({lengths} {unit} long) "
        f"on your {rules.width}×{rules.height} lake"
        f"{', across or down' if max(rules.fleet) > 1 else ''}."
    )
    if len(rules.fleet) == 1:
        return said
    if rules.touching:
        return f"{said} Boats may touch, but never overlap."
    return f"{said} Boats may not touch, not even at a corner."


def _firing(rules: Rules) -> str:
    if rules.shots == AFLOAT:
        return "Take turns to fire a volley: one shot for each of your own boats still afloat."
    if rules.salvo:
        return f"Take turns to fire a volley of {spelled_count(rules.shots, 'shot')} at once."
    if rules.again_on_hit:
        return "Fire at one square. A hit earns another shot, and a miss passes the turn."
    return "Take turns to fire at one square, hit or miss."


def _answering(rules: Rules) -> str:
    if rules.pooled:
        boats = " and on which boats" if rules.name_hits else ""
        return f"The defender says how many shots hit{boats}, but not which shots they were."
    each = " for each shot" if rules.salvo else ""
    boat = ", and names the boat that was hit" if rules.name_hits else ""
    return f"The defender says “hit” or “miss”{each}{boat}."


def _sinking(rules: Rules) -> str:
    told = {
        "silent": "The defender does not say so.",
        "announced": "The defender says “sunk”.",
        "named": f"The defender names it: “Sunk: {boat_names(rules.fleet)[-1]}”.",
        "revealed": "The defender names it and shows the wreck.",
    }
    return f"A boat sinks when all its squares are hit. {told[rules.sinking]}"
