"""Many practice games at once, to see how long a fleet would last.

The shooters fire one shot at a time where the boats afloat fit in most ways, and are shown each
wreck. Every array has the games on its last axis, so one NumPy call serves them all.
"""

from collections.abc import Sequence

import numpy as np

from app.engine.layout import Layout
from app.engine.rules import Rules
from app.solver.places import Flags, Floats, Indices, flags_of_each

_PULL_OF_A_HIT = 30.0
_WHIM = 0.04  # how far a shooter's taste for a square may stray, so that no two play alike


def shots_needed(rules: Rules, fleets: Sequence[Layout], rng: np.random.Generator) -> Indices:
    """One game against each fleet."""
    size, games = rules.grid.size, np.arange(len(fleets))
    boats = [boat for fleet in fleets for boat in fleet.boats]
    berths = flags_of_each([rules.berth(boat) for boat in boats], size)
    owner = _owners(flags_of_each(boats, size).reshape(len(fleets), -1, size))
    lengths = np.array(rules.fleet)
    unhit = np.tile(np.append(lengths, 0)[:, None], len(fleets))  # the last row is the water
    of_length = (np.arange(1, lengths.max() + 1)[:, None] == lengths).astype(np.float32)
    appeal = np.ones((size, len(fleets)), np.float32)
    taste = 1 + _WHIM * rng.random(appeal.shape, np.float32)
    shots = np.zeros(len(fleets), np.intp)
    while (playing := (unhit > 0).any(axis=0)).any():
        lake = appeal.reshape(rules.height, rules.width, -1)
        fits = _fits(lake, of_length @ (unhit[:-1] > 0)).reshape(size, -1)
        square = (fits * taste).argmax(axis=0)
        boat = owner[square, games]
        shots += playing
        unhit[boat, games] -= 1
        taste[square, games] = 0
        appeal[square, games] = _PULL_OF_A_HIT * (boat < len(lengths))
        for game in (unhit[boat, games] == 0).nonzero()[0]:
            appeal[berths[game * len(lengths) + boat[game]], game] = 0
    return shots


def _owners(boats: Flags) -> Indices:
    """From game × boat × square to square × game. Water counts as one more boat."""
    owners: Indices = np.where(boats.any(axis=1), boats.argmax(axis=1), boats.shape[1])
    return owners.T


def _fits(lake: Floats, afloat: Floats) -> Floats:
    """For each square, the total appeal of the places on it. `afloat` is length × game."""
    fits = np.zeros_like(lake)
    for appeal, total in ((lake, fits), (lake.swapaxes(0, 1), fits.swapaxes(0, 1))):
        runs = [appeal]  # of 1 square, of 2 and so on, each listed at its first square
        for extra in range(1, min(len(afloat), len(appeal))):
            runs.append(runs[-1][:-1] * appeal[extra:])
        reaching = np.zeros_like(appeal)
        for extra, run in reversed(list(enumerate(runs))):
            reaching[: len(run)] += run * afloat[extra]
            total[extra:] += reaching[: len(run)]
    return fits
