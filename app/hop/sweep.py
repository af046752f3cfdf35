"""Planning the search for the boats that have not been found yet.

Firing at the likeliest square leaves scraps of water that each cost a shot later. So Master asks
what a square adds *given the other squares that he will probably fire at*. He guesses those from
their worth, works out every worth again, and repeats. Squares compete for the places that they
share, and settle into a sweep: a checkerboard for a 2-boat, diagonals for longer ones.
"""

import numpy as np

from app.solver.places import Floats

_ROUNDS = 6
_SHARPNESS = 5.8  # how abruptly a square goes from "skip it" to "fire at it"
_THRESHOLD = 0.66  # where it does so, as a share of a typical square's worth
_STEP = 0.66  # moving only part of the way each round keeps the guesses from swinging
_MOST_SURE = 0.98


def sweep_worth(cover: Floats, weights: Floats) -> Floats:
    """For each square, the weight of the places on it that the rest of the sweep would miss."""
    worth: Floats = weights @ cover
    typical = worth @ worth / worth.sum()
    skipped = np.ones_like(worth)
    for _ in range(_ROUNDS):
        fired = _MOST_SURE / (1 + np.exp(_SHARPNESS * _THRESHOLD - _SHARPNESS / typical * worth))
        skipped += _STEP * (1 - fired - skipped)
        missed = weights * np.exp(cover @ np.log(skipped))
        worth = missed @ cover / skipped
    return worth
