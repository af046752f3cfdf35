"""What each square is worth to Master's hunt for the boats that have not been hit yet.

Three things count besides the chance of a find.

- The *net*: every n-th diagonal, which no boat with n squares in a line can avoid. For n = 2 the
  nets are the two colours of a checkerboard. He leans towards those that are nearest to finished.
- The *sweep*: firing at the likeliest square leaves scraps of water that each cost a shot later. So
  he guesses his later shots from their worth, and credits a square only with the places that they
  would miss. Repeated, this mean-field iteration settles into a sweep that wastes few shots.
- The *berth*: where boats keep apart, one that is found clears the water around it.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.engine import Grid, Rules
from app.hop.prospects import Prospects
from app.solver.places import Floats, flags_of_each

_LIKELY_HIDDEN = 0.3  # the chance from which a boat counts as not hit yet
_NEGLIGIBLE = 1e-6
_SWEEP_ROUNDS = 6
_USUAL_NEIGHBOURS = 3


class Weights(NamedTuple):
    """Tuned together by simulation. A typical square's chance of a find counts as 1."""

    urgency: float  # the power by which short boats count for more: they are usually found last
    find: float  # a volley's hits and news count it already
    open_water: float  # for a find among neighbours that are likely too
    berth: float
    net: float
    net_per_boat: float
    longer_nets: float  # beside the shortest boat's
    softmax_beta: float  # how fast a net's appeal falls with each shot that it still needs
    hit_discount: float  # a square of a net that holds a boat would be fired at anyway
    threshold: float  # the worth from which the sweep expects a square to be fired at
    sharpness: float  # how abruptly it does so
    most_sure: float
    head_start: float  # of the net, in the sweep
    fade: float  # the hunt matters less once a typical square's chance is as small as this


_APART = Weights(
    urgency=0.94,
    find=0.33,
    open_water=0.057,
    berth=0.026,
    net=0.16,
    net_per_boat=0.123,
    longer_nets=0.19,
    softmax_beta=0.58,
    hit_discount=0.67,
    threshold=0.94,
    sharpness=4.4,
    most_sure=0.987,
    head_start=0.18,
    fade=0.053,
)
_TOUCHING = Weights(
    urgency=1.57,
    find=0.5,
    open_water=0.008,
    berth=0,
    net=0.05,
    net_per_boat=0.097,
    longer_nets=0.2,
    softmax_beta=0.75,
    hit_discount=0.25,
    threshold=0.977,
    sharpness=5.9,
    most_sure=0.967,
    head_start=0.1,
    fade=0.032,
)
_VOLLEYS = Weights(
    urgency=0.95,
    find=-0.15,
    open_water=0.037,
    berth=0.052,
    net=0.25,
    net_per_boat=0.122,
    longer_nets=0,
    softmax_beta=0.59,
    hit_discount=0.12,
    threshold=0.73,
    sharpness=3.8,
    most_sure=0.975,
    head_start=0.047,
    fade=0,
)


class HuntPlan(NamedTuple):
    """Two scores for each square."""

    worth: Floats  # 1 or so for a good square
    net: Floats  # from 0 to 1 or so: how surely it belongs to the net that he is casting


def plan_hunt(prospects: Prospects) -> HuntPlan:
    position, rules = prospects.position, prospects.position.rules
    places = (prospects.hidden > _NEGLIGIBLE).nonzero()[0]
    if not len(places):
        return HuntPlan(*np.zeros((2, rules.grid.size), np.float32))
    weights = _weights_for(rules)
    chances, boat = prospects.hidden[places], position.boat[places]
    cover = position.cover.take(places, axis=0)
    lengths = np.array(rules.fleet, np.float32)[boat]
    runs = [shape.run for shape in rules.boats]
    hidden = [runs[b] for b in (np.bincount(boat, chances) > _LIKELY_HIDDEN).nonzero()[0]]

    urgent = chances * (2 / lengths) ** weights.urgency
    finds = urgent @ cover
    typical = finds @ finds / finds.sum()
    finds /= typical
    net = _net(prospects, hidden, cover, np.array(runs, np.float32)[boat], weights)
    around = finds @ _neighbours(rules.grid) - _USUAL_NEIGHBOURS
    worth = _sweep(cover, urgent / typical, net, weights)
    worth += (weights.find + weights.open_water * around) * finds
    worth += (weights.net + weights.net_per_boat * len(hidden)) * net
    if len(hidden) > 1 and not rules.touching:
        cleared = position.table.berth(position.rows[places]) @ finds
        worth += weights.berth * (chances * cleared) @ cover
    return HuntPlan(worth * prospects.style_weight * (typical / (typical + weights.fade)), net)


def _weights_for(rules: Rules) -> Weights:
    return _VOLLEYS if rules.salvo else _TOUCHING if rules.touching else _APART


@lru_cache(maxsize=8)
def _neighbours(grid: Grid) -> Floats:
    """Square × square, 0 or 1."""
    beside = [grid.beside(1 << square) & ~(1 << square) for square in range(grid.size)]
    return flags_of_each(beside, grid.size).astype(np.float32)


def _net(
    prospects: Prospects, hidden: list[int], cover: Floats, runs: Floats, weights: Weights
) -> Floats:
    """How surely each square is in his net, by a softmax over the shots that each net needs.

    The shortest hidden boat sets the mesh. Longer ones say which of its squares come first.
    """
    grid = prospects.position.rules.grid
    meshes = sorted(set(hidden))
    possible = (np.array(meshes, np.float32)[:, None] == runs).astype(np.float32) @ cover > 0
    costs = possible * (prospects.plausible * (1 - weights.hit_discount * prospects.hit_chances))
    net = np.zeros(grid.size, np.float32)
    for mesh, cost in zip(meshes, costs, strict=True):
        if mesh > 1:  # no net catches a 1-boat, or a seaplane
            nets = _nets(grid, mesh)
            shots = nets @ cost
            if prospects.net_handicaps is not None:
                shots += prospects.net_handicaps[mesh, : len(nets)]
            appeal = np.exp(weights.softmax_beta * (shots.min() - shots))
            share = (2 / mesh) ** weights.urgency if mesh == meshes[0] else weights.longer_nets
            net += appeal * (share / appeal.sum()) @ nets * (cost > 0)
    return net * prospects.plausible


@lru_cache(maxsize=64)
def _nets(grid: Grid, length: int) -> Floats:
    """Net × square, 0 or 1."""
    row, column = np.divmod(np.arange(grid.size), grid.width)
    slants = (row + column, row - column)
    return np.array([slant % length == n for slant in slants for n in range(length)], np.float32)


def _sweep(cover: Floats, chances: Floats, net: Floats, weights: Weights) -> Floats:
    """For each square, the chances of the places on it that the rest of the sweep would miss."""
    worth: Floats = chances @ cover
    threshold = weights.threshold - weights.head_start * net
    skipped = np.ones_like(worth)
    for _ in range(_SWEEP_ROUNDS):
        fired = weights.most_sure / (1 + np.exp(weights.sharpness * (threshold - worth)))
        skipped = (skipped + 1 - fired) / 2  # going only half way keeps the guesses from swinging
        missed = chances * np.exp(cover @ np.log(skipped))
        worth = missed @ cover / skipped
    return worth
