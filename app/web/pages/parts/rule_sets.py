"""The rule sets on offer, by the names that players see."""

from typing import NamedTuple

from app.engine import PRESETS, Rules
from app.engine.rules import AFLOAT
from app.engine.shapes import BENDY, SEAPLANE, STRAIGHT
from app.i18n import N_, _, current_language, ngettext
from app.i18n.boats import boat_names
from app.i18n.formats import listed, square
from app.web.pages.parts.codes import code_of

_OFFERED = {
    "lake": (N_("Classic"), N_("A hit earns another shot, and sunk boats are shown.")),
    "little-pond": (
        N_("Little Pond"),
        N_("A quick 6×6 game with three boats, for small children."),
    ),
    # Translators: the name of the rules of the plastic game in a box.
    "boxed": (N_("Board Game"), N_("One shot each, and boats may touch.")),
    "salvo": (N_("Salvo"), N_("Fire three at once, and work out which of them hit.")),
    "salvo-afloat": (
        N_("Fleet Salvo"),
        N_("Salvo with one shot for each boat that you still have afloat."),
    ),
    "salvo-1950": (N_("1950s Salvo"), N_("A family’s Salvo with four boats, which may touch.")),
    "paper": (N_("Named Hits"), N_("One shot each, and every hit names its boat.")),
    "fog": (N_("Fog"), N_("You hear only hit or miss, never that a boat has sunk.")),
    # Translators: the classic game of Russia and Poland. There, give it the name that it goes by.
    "small-boats": (N_("Small Boats"), N_("Ten little boats, four of them tiny.")),
    # Translators: the classic game of Germany. There, give it the name that it goes by.
    "ten-boats": (N_("Ten Boats"), N_("A crowded lake, as it is played in Germany.")),
    "islands": (N_("Islands"), N_("The classic game, with islands to hide behind.")),
    # Translators: one way of playing in Poland, where it is called Statki.
    "statki": (N_("Bendy Boats"), N_("The long boats can bend, as in Poland’s Statki.")),
    # Translators: the classic game of Brazil, where it is called Batalha Naval.
    "batalha-naval": (N_("Seaplanes"), N_("A big lake with five seaplanes, as in Brazil.")),
}
_CLASSICS_BY_LANGUAGE = {
    "de": ("ten-boats",),
    "pl": ("statki", "small-boats"),
    "pt-BR": ("batalha-naval",),
    "ru": ("small-boats",),
}
_WORDS = {PRESETS[preset]: words for preset, words in _OFFERED.items()}
# The usual sentences of these rules speak of taking turns, which a solo game has none of.
_SOLO_SENTENCES = {
    PRESETS["lake"]: N_("Boats never touch, and sunk boats are shown."),
    PRESETS["boxed"]: N_("Boats may touch, and a sunk boat is named but not shown."),
    PRESETS["paper"]: N_("Boats never touch, and every hit names its boat."),
}
_MOST_ISLANDS_LISTED = 6
_SINKINGS = {
    "silent": N_("Sinkings are silent."),
    "announced": N_("Sinkings are announced."),
    "named": N_("Sunk boats are named."),
    "revealed": N_("Sunk boats are shown."),
}


class RuleSet(NamedTuple):
    rules: Rules

    @property
    def is_preset(self) -> bool:
        return self.rules in _WORDS

    @property
    def picture(self) -> str:
        """Its name in static/art/pictures."""
        return code_of(self.rules) if self.is_preset else "house"

    @property
    def scenery(self) -> str:
        """Its name in static/css/base/scenery.css."""
        return "pond" if self.rules == PRESETS["little-pond"] else "lake"

    @property
    def name(self) -> str:
        return _(_WORDS[self.rules][0]) if self.is_preset else _("House Rules")

    @property
    def sentence(self) -> str:
        return _(_WORDS[self.rules][1]) if self.is_preset else in_brief(self.rules)

    @property
    def solo_sentence(self) -> str:
        return _(_SOLO_SENTENCES[self.rules]) if self.rules in _SOLO_SENTENCES else self.sentence


RULE_SETS = tuple(map(RuleSet, _WORDS))


def usual_rule_sets() -> list[RuleSet]:
    """Those to offer first, led by any that are played on paper where the language is spoken."""
    local = _CLASSICS_BY_LANGUAGE.get(current_language().tag, ())
    return [*(RuleSet(PRESETS[preset]) for preset in local), *RULE_SETS[:4]]


def lengths_sentence(rules: Rules) -> str:
    return ngettext(
        "Boat length: %(lengths)s.",
        "Boat lengths: %(lengths)s.",
        len(rules.fleet),
        lengths=listed(rules.fleet),
    )


def shape_sentences(rules: Rules) -> list[str]:
    """Which boats are not straight, and where the islands are."""
    named = list(zip(boat_names(rules.boats), rules.boats, strict=True))
    bendy = [name for name, shape in named if shape.form == BENDY]
    drawn = [name for name, shape in named if shape.form not in (STRAIGHT, BENDY, SEAPLANE)]
    seaplanes = sum(shape.form == SEAPLANE for shape in rules.boats)
    few_islands = len(rules.islands) <= _MOST_ISLANDS_LISTED
    sentences = (
        # Translators: this follows the list of the boats’ lengths.
        seaplanes and _("Seaplanes among them: %(count)s.", count=seaplanes),
        bendy and _("Bendy: %(boats)s.", boats=listed(bendy)),
        drawn and _("With a shape of their own: %(boats)s.", boats=listed(drawn)),
        rules.land
        and few_islands
        and _("Islands: %(squares)s.", squares=listed(map(square, rules.islands))),
        not few_islands and _("Island squares: %(count)s.", count=len(rules.islands)),
    )
    return [sentence for sentence in sentences if isinstance(sentence, str)]


def in_brief(rules: Rules) -> str:
    """Every axis, since the record tells house rules apart by this."""
    sentences = (
        _("The lake is %(width)s×%(height)s.", width=rules.width, height=rules.height),
        lengths_sentence(rules),
        *shape_sentences(rules),
        _("One shot for each boat afloat.")
        if rules.shots == AFLOAT
        else ngettext("A turn has %(num)s shot.", "A turn has %(num)s shots.", rules.shots),
        rules.touching and _("Boats may touch."),
        rules.again_on_hit and _("A hit earns another shot."),
        rules.pooled and _("You aren’t told which shots hit."),
        rules.name_hits and _("Hits are named."),
        _(_SINKINGS[rules.sinking]),
    )
    return " ".join(sentence for sentence in sentences if sentence)
