"""What each square is worth to Master's hunt for the boats that have not been hit yet.

The weights here, and in the modules that this one uses, were tuned together by simulation.
"""

from typing import NamedTuple

import numpy as np

from app.hop.nets import net_appeal
from app.hop.prospects import Prospects
from app.hop.sweep import sweep_worth
from app.solver.places import Floats

_LIKELY_HIDDEN = 0.3  # the chance from which a boat counts as not hit yet
_NEGLIGIBLE = 1e-6
_FADE = 0.03  # the hunt matters less once a typical square's weight is as small as this

_WORTH_OF_A_FIND = 0.45
_WORTH_OF_BERTH = 0.028
_WORTH_OF_THE_NET, _MORE_FOR_EACH_BOAT = 0.21, 0.105
_HEAD_START_OF_THE_NET = 0.15
_NETS_OF_LONGER_BOATS = 0.13  # beside the shortest boat's
_DISCOUNT_FOR_A_HIT = 0.4  # a square of a net that holds a boat would be fired at anyway


class Hunt(NamedTuple):
    """Both are for each square."""

    worth: Floats  # 1 or so for a good square
    net: Floats  # from 0 to 1 or so: how surely it belongs to the net that he is casting


def plan_hunt(prospects: Prospects) -> Hunt:
    position = prospects.position
    places = (prospects.hidden > _NEGLIGIBLE).nonzero()[0]
    if not len(places):
        return Hunt(*np.zeros((2, position.rules.grid.size), np.float32))
    chances, boat = prospects.hidden[places], position.boat[places]
    cover = position.cover.take(places, axis=0)
    fleet = position.rules.fleet
    lengths = np.array(fleet, np.float32)[boat]
    hidden = [fleet[b] for b in (np.bincount(boat, chances) > _LIKELY_HIDDEN).nonzero()[0]]

    weights = chances * _urgency(lengths)
    finds = weights @ cover
    typical = finds @ finds / finds.sum()
    finds /= typical
    net = _net(prospects, hidden, cover, lengths)
    worth = sweep_worth(cover, weights / typical, _HEAD_START_OF_THE_NET * net)
    worth += _WORTH_OF_A_FIND * finds
    worth += (_WORTH_OF_THE_NET + _MORE_FOR_EACH_BOAT * len(hidden)) * net
    if len(hidden) > 1 and not position.rules.touching:
        # A boat that is found also clears the water around it of the others.
        cleared = position.table.berth.take(position.rows[places], axis=0) @ finds
        worth += _WORTH_OF_BERTH * (chances * cleared) @ cover
    return Hunt(worth * (typical / (typical + _FADE)), net)


def _urgency(lengths: Floats) -> Floats:
    """The game lasts until the last boat is found, and that is usually a short one."""
    return (2 / lengths) ** 1.2


def _net(prospects: Prospects, hidden: list[int], cover: Floats, lengths: Floats) -> Floats:
    """The shortest hidden boat sets the mesh. Longer ones say which of its squares come first."""
    grid = prospects.position.rules.grid
    meshes = np.array(sorted(set(hidden)), np.float32)
    possible = (meshes[:, None] == lengths).astype(np.float32) @ cover > 0
    costs = possible * (1 - _DISCOUNT_FOR_A_HIT * prospects.hit_chances)
    weights = [*_urgency(meshes[:1]), *[_NETS_OF_LONGER_BOATS] * (len(meshes) - 1)]
    net = np.zeros(grid.size, np.float32)
    for mesh, weight, cost in zip(meshes, weights, costs, strict=True):
        if mesh > 1:  # no net catches a 1-boat
            net += weight * net_appeal(grid, int(mesh), cost)
    return net
