"""What Hop's levels are called."""

from app.engine.messages import N_
from app.hop import Level
from app.i18n.language import _

_NAMES = {
    # Translators: the five levels of Hop the frog, weakest first. Each is followed by his name at
    # that level.
    Level.GENTLE: (N_("Gentle"), N_("Gentle Hop")),
    Level.EASY: (N_("Easy"), N_("Easy Hop")),
    Level.MEDIUM: (N_("Medium"), N_("Medium Hop")),
    Level.HARD: (N_("Hard"), N_("Hard Hop")),
    # Translators: the strongest level, and also what Hop is called at that level.
    Level.MASTER: (N_("Master"), N_("Master Hop")),
}


def level_name(level: Level) -> str:
    """`Easy`."""
    return _(_NAMES[level][0])


def hop_name(level: Level) -> str:
    """`Easy Hop`."""
    return _(_NAMES[level][1])
