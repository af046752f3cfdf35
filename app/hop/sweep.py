"""What a square adds to the hunt, given the other squares that Master will probably fire at.

Firing at the likeliest square leaves scraps of water that each cost a shot later. So he guesses
his later shots from their worth, works out every worth again, and repeats. Squares compete for the
places that they share, and settle into a sweep that wastes few shots.
"""

import numpy as np

from app.solver.places import Floats

_ROUNDS = 6
_SHARPNESS = 5.4  # how abruptly a square goes from "skip it" to "fire at it"
_THRESHOLD = 0.94  # the worth at which it does so
_MOST_SURE = 0.97


def sweep_worth(cover: Floats, weights: Floats, head_start: Floats) -> Floats:
    """For each square, the weight of the places on it that the rest of the sweep would miss.

    `weights` are scaled so that a typical square is worth 1. `head_start` favours some squares.
    """
    worth: Floats = weights @ cover
    threshold = _THRESHOLD - head_start
    skipped = np.ones_like(worth)
    for _ in range(_ROUNDS):
        fired = _MOST_SURE / (1 + np.exp(_SHARPNESS * (threshold - worth)))
        skipped = (skipped + 1 - fired) / 2  # going only half way keeps the guesses from swinging
        missed = weights * np.exp(cover @ np.log(skipped))
        worth = missed @ cover / skipped
    return worth
