"""Any rules in plain sentences, for How to play, invitations and the printed sheet."""

from typing import NamedTuple

from app.engine import Rules
from app.engine.rules import AFLOAT
from app.engine.shapes import BENDY, STRAIGHT
from app.i18n import _, ngettext
from app.i18n.boats import boat_names
from app.web.pages.parts.rule_sets import lengths_sentence, shape_sentences


class Explanation(NamedTuple):
    hiding: str
    firing: str
    answering: str
    sinking: str
    winning: str


def explain(rules: Rules) -> Explanation:
    winning = _("The first to sink the whole fleet wins.")
    return Explanation(_hiding(rules), _firing(rules), _answering(rules), _sinking(rules), winning)


def tips_for(rules: Rules) -> list[str]:
    """The beginner's tips that are true under these rules."""
    can_follow = max(rules.fleet) > 1 and not rules.pooled
    by_corners = any(shape.joins_by_corners for shape in rules.boats)
    truths = {
        "checkerboard": all(shape.run > 1 for shape in rules.boats),
        "neighbours": can_follow and rules.all_straight,
        "bends": can_follow and not rules.all_straight and not by_corners,
        "corners": can_follow and by_corners,
        "wrecks": rules.sinking == "revealed" and not rules.touching and len(rules.fleet) > 1,
    }
    return [tip for tip, true in truths.items() if true]


def _hiding(rules: Rules) -> str:
    sentences = [
        ngettext(
            "Hide %(num)s boat on your %(width)s×%(height)s lake.",
            "Hide %(num)s boats on your %(width)s×%(height)s lake.",
            len(rules.fleet),
            width=rules.width,
            height=rules.height,
        ),
        lengths_sentence(rules),
    ]
    sentences += _lying(rules)
    if len(rules.fleet) > 1 and rules.touching:
        sentences.append(_("Boats may touch, but never overlap."))
    elif len(rules.fleet) > 1:
        sentences.append(_("Boats may not touch, not even at a corner."))
    return " ".join(sentences)


def _lying(rules: Rules) -> list[str]:
    forms = {shape.form for shape in rules.boats if shape.size > 1}
    straight = (
        _("A boat lies across or down.")
        if rules.all_straight
        else _("The others lie across or down.")
    )
    sentences = (
        (BENDY in forms, _("A bendy boat takes any squares that join by their sides.")),
        (forms - {STRAIGHT, BENDY}, _("A boat with a shape keeps it, turned or flipped any way.")),
        (STRAIGHT in forms, straight),
        (rules.land, _("No boat lies on an island, and nobody fires at one.")),
    )
    return shape_sentences(rules) + [sentence for holds, sentence in sentences if holds]


def _firing(rules: Rules) -> str:
    if rules.shots == AFLOAT:
        return _("Take turns to fire a volley: one shot for each of your own boats still afloat.")
    if rules.salvo:
        return ngettext(
            "Take turns to fire a volley of %(num)s shot.",
            "Take turns to fire a volley of %(num)s shots at once.",
            rules.shots,
        )
    if rules.again_on_hit:
        return _("Fire at one square. A hit earns another shot, and a miss passes the turn.")
    return _("Take turns to fire at one square, hit or miss.")


def _answering(rules: Rules) -> str:
    if rules.pooled and rules.name_hits:
        return _("The defender says how many shots hit and on which boats, but not which shots.")
    if rules.pooled:
        return _("The defender says how many shots hit, but not which shots they were.")
    if rules.salvo:
        said = _("The defender says “hit” or “miss” for each shot.")
    else:
        said = _("The defender says “hit” or “miss”.")
    return " ".join([said, _("A boat that is hit is named.")]) if rules.name_hits else said


def _sinking(rules: Rules) -> str:
    told = {
        # Translators: this and the next three follow "A boat sinks when all its squares are hit."
        "silent": _("The defender does not say so."),
        "announced": _("The defender says “sunk”."),
        "named": _("The defender names it: “Sunk: %(boat)s”.", boat=boat_names(rules.boats)[-1]),
        "revealed": _("The defender names it and shows the wreck."),
    }
    return " ".join([_("A boat sinks when all its squares are hit."), told[rules.sinking]])
