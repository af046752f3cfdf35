"""Where Master hides: of several shuffles, the one that simulated shooters find most slowly.

Those shooters fire one shot at a time where the boats afloat fit in most ways, and are shown each
wreck. Every array has the games on its last axis, so one NumPy call serves them all.

Against a player who always hunts in one order, the shuffles are first moved out of its way.
"""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import accumulate, islice
from operator import mul, or_
from random import Random
from typing import NamedTuple

import numpy as np

from app.engine import Layout, Mask, Rules, Square, squares_of
from app.engine.shapes import BENDY, STRAIGHT, Pose, Shape, extent
from app.engine.shuffle import fair_shuffle, is_crowded, shuffles
from app.hop.memory import recall
from app.solver.places import Flags, Floats, Indices, flags_of, flags_of_each

_MOST_CHOICES = 16  # more would hide him better from Hard, but make him easier to predict
_FEWEST_CHOICES = 4
_GAMES_EACH = 8
_MOST_WORK = 8_000_000
_DRAWS, _ATTEMPTS_PER_DRAW = 80, 500
_PULL_OF_A_HIT = 30.0
NOISE = 0.04  # in a practice shooter's score for each square, so that no two play alike
_DODGING_MOVES = 25
_MOST_TRIED = 400  # places, in each of those moves
_DODGING_NOISE = 0.6  # in shots, so that he does not always hide in the same place


def hiding_place(rules: Rules, rng: Random, memory: bytes) -> Layout:
    """Raises `ImpossibleRules` if the fleet does not fit."""
    rng = Random(rng.getrandbits(256))  # system randomness is slow
    choices = _choices(rules, rng)
    if (known := recall(memory, rules.grid)).hunts_in_one_order:
        hunter = _OrderlyHunter(rules, known.hunting_order())
        choices = [hunter.dodged_by(fleet, rng) for fleet in choices[:_FEWEST_CHOICES]]
    if _work_to_try(rules) > _MOST_WORK:  # a huge lake, with boats of many shapes
        return choices[0]
    luck = np.random.default_rng(rng.getrandbits(128))
    shots = shots_needed(rules, choices * _GAMES_EACH, luck)
    return choices[int(shots.reshape(_GAMES_EACH, -1).sum(axis=0).argmax())]


def _choices(rules: Rules, rng: Random) -> list[Layout]:
    """Fewer on a huge lake, where games are long, and of a crowded fleet, which shuffles slowly."""
    affordable = _MOST_WORK // _work_to_try(rules)
    tries = 0 if is_crowded(rules) else _DRAWS
    draws = (fair_shuffle(rules, rng, _ATTEMPTS_PER_DRAW) for _ in range(tries))
    choices = list(islice(filter(None, draws), min(affordable, _MOST_CHOICES)))
    return choices or list(islice(shuffles(rules, rng), _FEWEST_CHOICES))


def _work_to_try(rules: Rules) -> int:
    """One choice: the shots in a game, times the squares, times the steps for each."""
    return rules.grid.size**2 * (max(rules.fleet) + sum(map(len, _pieces(rules))) // 2)


class _Find(NamedTuple):
    """What finding some boats means to an orderly hunter."""

    tried: Mask  # the hunt so far
    boats: Mask
    spared: Mask  # squares that they clear before the hunt gets there
    probes: Mask  # where following up may miss

    def joined(self, other: "_Find") -> "_Find":
        return _Find(*map(or_, self, other))

    def shots(self) -> float:
        fired = self.tried & ~self.spared | self.boats
        return fired.bit_count() + (self.probes & ~fired).bit_count() / 2


class _OrderlyHunter:
    """A model of a player who hunts in one order, and stops only to finish a wounded boat."""

    def __init__(self, rules: Rules, order: list[Square]) -> None:
        self._rules = rules
        self._turn = {square: number for number, square in enumerate(order)}
        self._tried = list(accumulate([1 << square for square in order], or_))
        self._find = cache(self._find_at)

    def _find_at(self, place: Mask) -> _Find:
        rules, grid, turn = self._rules, self._rules.grid, self._turn
        first = min(squares_of(place), key=lambda square: turn.get(square, len(turn)))
        # A place off the known order costs all of that, and its own squares besides.
        before = self._tried[turn.get(first, -1)]
        along = grid.above_and_below if grid.lies_down(place) else grid.left_and_right
        probes = grid.beside(1 << first) | (along if rules.all_straight else rules.onward)(place)
        return _Find(before, place, rules.berth(place) & ~before, probes & rules.water)

    def dodged_by(self, fleet: Layout, rng: Random) -> Layout:
        """Hill climbing: move one boat at a time to where the hunter needs the most shots."""
        rules, boats = self._rules, list(fleet.boats)
        for move in range(_DODGING_MOVES):
            boat = move % len(boats)
            others = [self._find(place) for place in boats[:boat] + boats[boat + 1 :]]
            rest = reduce(_Find.joined, others, _Find(0, 0, 0, 0))
            free = rules.places(boat, off=rules.berth(rest.boats))
            boats[boat] = max(
                free if len(free) <= _MOST_TRIED else rng.sample(free, _MOST_TRIED),
                key=lambda p: rest.joined(self._find(p)).shots() + _DODGING_NOISE * rng.random(),
            )
        return Layout(tuple(boats))


def shots_needed(rules: Rules, fleets: Sequence[Layout], rng: np.random.Generator) -> Indices:
    """One game against each fleet."""
    size, games = rules.grid.size, np.arange(len(fleets))
    boats = [boat for fleet in fleets for boat in fleet.boats]
    berths = flags_of_each([rules.berth(boat) for boat in boats], size)
    owner = _owners(flags_of_each(boats, size).reshape(len(fleets), -1, size))
    lengths = np.array(rules.fleet)
    unhit = np.tile(np.append(lengths, 0)[:, None], len(fleets))  # the last row is the water
    lines = lengths * [shape.form == STRAIGHT for shape in rules.boats]
    of_length = (np.arange(1, lines.max(initial=1) + 1)[:, None] == lines).astype(np.float32)
    pieces = _pieces(rules)
    appeal = np.tile(flags_of(rules.water, size)[:, None], len(fleets)).astype(np.float32)
    jitter = 1 + NOISE * rng.random(appeal.shape, np.float32)
    shots = np.zeros(len(fleets), np.intp)
    while (playing := (unhit > 0).any(axis=0)).any():
        lake = appeal.reshape(rules.height, rules.width, -1)
        afloat = unhit[:-1] > 0
        fits = _fits(lake, of_length @ afloat)
        for pose, shares in pieces.items():
            _add_fits(fits, lake, pose, shares @ afloat)
        square = (fits.reshape(size, -1) * jitter).argmax(axis=0)
        boat = owner[square, games]
        shots += playing
        unhit[boat, games] -= 1
        jitter[square, games] = 0
        appeal[square, games] = _PULL_OF_A_HIT * (boat < len(lengths))
        for game in (unhit[boat, games] == 0).nonzero()[0]:
            appeal[berths[game * len(lengths) + boat[game]], game] = 0
    return shots


def _pieces(rules: Rules) -> dict[Pose, Floats]:
    """The poses tried for the boats that are not straight, and each one's share of each boat.

    A bendy boat has too many, so it counts as its smallest pieces, which lead along it as well.
    """
    pieces: dict[Pose, Floats] = {}
    for boat, shape in enumerate(rules.boats):
        poses = (Shape.bendy(3) if shape.form == BENDY else shape).poses
        for pose in poses if shape.form != STRAIGHT else ():
            pieces.setdefault(pose, np.zeros(len(rules.boats), np.float32))[boat] = 2 / len(poses)
    return pieces


def _add_fits(fits: Floats, lake: Floats, pose: Pose, afloat: Floats) -> None:
    columns, rows = extent(pose)
    across, down = max(lake.shape[1] - columns + 1, 0), max(len(lake) - rows + 1, 0)
    windows = [np.s_[y : y + down, x : x + across] for x, y in pose]
    appeal = reduce(mul, [lake[window] for window in windows], afloat)
    for window in windows:
        fits[window] += appeal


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
