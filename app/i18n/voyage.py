"""The voyage's goals, and why a star was lost. A stage's own words are with its data."""

from app.coach.slips import Slip
from app.engine.messages import N_
from app.i18n.language import Nn_

GOALS = {
    Slip.LEFT_HIT: N_("Follow up your hits."),
    Slip.NO_ROOM: N_("Fire only where a boat can be."),
    Slip.POOR_ODDS: N_("Fire where a boat is likeliest."),
    Slip.ANY: N_("Choose every shot well."),
    Slip.OFF_COLOUR: N_("Hunt on one colour of the checkerboard."),
    Slip.EASY_TO_FIND: N_("Hide better than a usual shuffle does."),
    Slip.WRONG_BOAT: N_("Mend a wrong boat mark before you go on."),
}
WEAKNESSES = {
    Slip.LEFT_HIT: N_("Leaving a hit, or passing up a sure one"),
    Slip.NO_ROOM: N_("Firing where no boat can be"),
    Slip.POOR_ODDS: N_("Firing where a boat is unlikely"),
    Slip.WEAK_VOLLEY: N_("Volleys that tell you too little, or could not finish"),
}

SENTENCES: dict[str, str | Nn_] = {
    "off_colour": N_("%(square)s is not on the same colour as your first shot, %(first)s."),
    "easy_to_find": N_(
        "Hard Hop needs about %(own)s shots for your fleet, and %(shuffled)s for a shuffled one."
    ),
    "marked_as_a_boat": N_("You left a boat mark on %(square)s, which is water."),
    "stage_not_open": N_("That stage is not open yet. Finish the one before it first."),
    "too_soon_to_sail_on": N_("You can sail on after three tries at this stage."),
    "reward_locked": N_("That needs more stars."),
    "sailor_changed": N_("That page was another sailor’s, so nothing was done. Please reload it."),
    "crew_is_full": N_("This device has four sailors already."),
}
