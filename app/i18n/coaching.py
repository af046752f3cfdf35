"""The sentences of the assistant, hints, the review and practice, by message code.

tests/coach/claims.py checks each of `CLAIMS` against counted layouts, and against what is drawn.
"""

from app.engine.messages import N_
from app.i18n.language import Nn_

REASONS: dict[str, str | Nn_] = {
    # Translators: the squares from one end of a boat to the other, such as C3–C5.
    "stretch": N_("%(first)s–%(last)s"),
    "beside_wreck": N_("This is beside a wreck, and boats never touch."),
    # Translators: %(boat)s is a boat’s name, of any gender. "Here" is a square.
    "boat_goes_through": N_("%(boat)s: every place where it still fits goes through here."),
    "boat_only_fits": N_("%(boat)s: it only fits at %(place)s."),
    "hit_boat_goes_through": Nn_(
        "%(boat)s: hit in turn %(turns)s. Every place that fits goes through here.",
        "%(boat)s: hit in turns %(turns)s. Every place that fits goes through here.",
    ),
    "hit_boat_only_fits": Nn_(
        "%(boat)s: hit in turn %(turns)s. It only fits at %(place)s.",
        "%(boat)s: hit in turns %(turns)s. It only fits at %(place)s.",
    ),
    "rest_missed": Nn_(
        "Turn %(turn)s had %(num)s hit, at %(squares)s. So the rest missed.",
        "Turn %(turn)s had %(num)s hits, at %(squares)s. So the rest missed.",
    ),
    "rest_hit": Nn_(
        "Turn %(turn)s had %(num)s hit, and all its other shots fell in water.",
        "Turn %(turn)s had %(num)s hits, and all its other shots fell in water.",
    ),
    "beside_boat": N_("This is beside the boat at %(place)s (%(boat)s). Boats never touch."),
    "corner_of_boat": N_("This is at a corner of the boat at %(square)s. Boats never touch."),
    "one_way_on": N_("The boat at %(square)s has no room unless it goes through here."),
    "out_of_reach": N_("Turn %(turn)s hit only one boat (%(boat)s), which cannot lie here."),
    "out_of_their_reach": N_("None of the boats that turn %(turn)s hit can lie here."),
    "all_found": N_("Every boat is sunk or found, so this is water."),
    "gap_too_small": Nn_(
        "This gap is too small. Each boat still to find needs %(num)s square or more.",
        "This gap is too small. Each boat still to find needs %(num)s squares or more.",
    ),
    "would_touch": N_("%(boat)s: wherever it lies, another boat here would touch it."),
    "would_touch_hit": N_("However the boat at %(square)s lies, another boat here would touch it."),
    "no_boat_left_fits": N_("No boat that is left can lie here."),
    # Translators: under the lake, each boat lists the turns that hit it.
    "no_boat_fits_its_hits": N_(
        "No boat can lie here and have just the hits that are listed for it."
    ),
    "no_room_for": N_("A boat here would leave no room for another (%(boat)s)."),
    "no_room_at_hit": N_("With a boat here, there would be no room for one at %(square)s."),
    "place_by_elimination": N_("%(boat)s: anywhere but %(place)s, the reports would not add up."),
    "boat_by_elimination": N_("Without a boat here, the reports would not add up."),
    "water_by_elimination": N_("With a boat here, the reports would not add up."),
}

# Games store these codes and their values, so none may change.
_HINTS: dict[str, str | Nn_] = {
    "hint_sure": N_("There must be a boat at %(square)s: nothing else fits what you know."),
    "hint_in_line": N_("%(square)s carries on your line of hits. Chance of a hit: %(chance)s."),
    "hint_by_hit": N_("%(square)s is by your hit at %(hit)s. Chance of a hit: %(chance)s."),
    "hint_likeliest": N_(
        "%(square)s is one of the likeliest squares for a boat. Chance of a hit: %(chance)s."
    ),
    # Translators: %(hit)s, %(other)s and %(square)s are squares.
    "hint_past_hit": N_(
        "By the hit at %(hit)s, the best is %(other)s with %(other_chance)s. "
        "%(square)s is likelier: %(chance)s."
    ),
    "hint_square": N_("I would fire at %(square)s. Chance of a hit: %(chance)s."),
    "hint_will_finish": N_("%(squares)s will sink all that is left."),
    "hint_all_sure": N_("%(squares)s are all sure to hit."),
    "hint_may_finish": N_("%(squares)s could sink all that is left. Chance: %(chance)s."),
    "hint_probes": N_("%(squares)s will help to find a boat that you hit (%(boat)s)."),
    "hint_volley": N_("I would fire at %(squares)s. Hits to expect: %(hits)s."),
    "hint_sure_can_wait": N_(
        "%(square)s is a sure hit, so it can wait. %(squares)s tell more about the boats."
    ),
    "hint_probes_first": N_(
        "%(square)s is likelier, but %(squares)s help to find a boat that was hit (%(boat)s)."
    ),
    "hint_tells_more": N_("%(squares)s tell more about the boats than the likeliest squares do."),
}

# No longer given, but a stored game may hold one.
_STORED_HINTS: dict[str, str | Nn_] = {
    "hint_corners": _HINTS["hint_square"],
}

_LESSONS: dict[str, str | Nn_] = {
    "tip_skip_wrecks": N_("Skip the water around wrecks."),
    "tip_check_room": N_("Check that a boat could be there."),
    "tip_sure_hit": N_("Take a sure hit."),
    "tip_follow_line": N_("When hits make a line, follow it."),
    "tip_next_to_hit": N_("After a hit, try next to it."),
    "tip_likelier_side": N_("Try the likelier side of a hit first."),
    "tip_most_ways": N_("Aim where boats fit in the most ways."),
    "tip_finish": N_("Go for the finish."),
    "tip_track": N_("Track down a wounded boat."),
    "tip_learn": N_("Aim to learn, as well as to hit."),
    "was_beside_wreck": N_("%(square)s was beside a wreck, so it had to be water."),
    # Translators: "why" is a whole sentence.
    "was_water": N_("%(square)s had to be water. %(why)s"),
    # Translators: %(better)s is a better square, or in a volley a list of them.
    "was_sure": N_("%(better)s had to be a boat. The chance at %(square)s was %(chance)s."),
    "was_likelier": N_(
        "The chance was %(better_chance)s at %(better)s, but only %(chance)s at %(square)s."
    ),
    "was_by_hit": N_(
        "There was a hit at %(hit)s. "
        "The chance was %(better_chance)s at %(better)s, but only %(chance)s at %(square)s."
    ),
    "could_finish": N_(
        "The chance to sink all that was left was %(better_chance)s with %(better)s, "
        "but %(chance)s with this volley."
    ),
    "would_probe": N_("%(better)s would have helped to find a boat that was hit (%(boat)s)."),
    "would_hit_more": N_(
        "Hits to expect: %(better_hits)s from %(better)s, but only %(hits)s from this volley."
    ),
    "would_tell_more": N_("%(better)s would have left less doubt about the boats."),
}

_PUZZLES: dict[str, str | Nn_] = {
    # Translators: "why" is a whole sentence.
    "must_be_boat": N_("%(square)s must be a boat. %(why)s"),
    "may_be_water": N_("%(square)s could be water. The chance of a boat there is %(chance)s."),
    "best_shot": N_(
        "The chance at %(square)s is %(chance)s. Away from the stars it is %(next_best)s at most."
    ),
    "not_best_shot": N_("The chance at %(square)s is %(chance)s, but another square has %(best)s."),
}

CLAIMS = REASONS | _HINTS | _LESSONS | _PUZZLES
SENTENCES = CLAIMS | _STORED_HINTS
