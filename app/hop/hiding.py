"""Where Master hides: of several shuffles, the one that practice shooters find most slowly."""

from itertools import islice
from random import Random

import numpy as np

from app.engine.layout import Layout
from app.engine.rules import Rules
from app.engine.shuffle import fair_shuffle, shuffles
from app.hop.rehearsal import shots_needed

_MOST_CHOICES = 16  # more would hide him better from Hard, but make him easier to predict
_FEWEST_CHOICES = 3
_GAMES_EACH = 8
_MOST_WORK = 8_000_000  # choices, times shots in a game, times squares, times the longest boat
_DRAWS, _ATTEMPTS_PER_DRAW = 80, 500


def hiding_place(rules: Rules, rng: Random) -> Layout:
    """Raises `ImpossibleRules` if the fleet does not fit."""
    choices = _choices(rules, Random(rng.getrandbits(256)))  # system randomness is slow
    luck = np.random.default_rng(rng.getrandbits(128))
    shots = shots_needed(rules, choices * _GAMES_EACH, luck)
    return choices[int(shots.reshape(_GAMES_EACH, -1).sum(axis=0).argmax())]


def _choices(rules: Rules, rng: Random) -> list[Layout]:
    """Fewer on a huge lake, where games are long, and of a crowded fleet, which shuffles slowly."""
    affordable = _MOST_WORK // (rules.grid.size**2 * max(rules.fleet))
    draws = (fair_shuffle(rules, rng, _ATTEMPTS_PER_DRAW) for _ in range(_DRAWS))
    choices = list(islice(filter(None, draws), min(affordable, _MOST_CHOICES)))
    return choices or list(islice(shuffles(rules, rng), _FEWEST_CHOICES))
