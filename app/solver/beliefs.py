"""The chance of each boat's every place, weighing whole fleets, fast enough for every move.

A boat's places are grouped by the demands that they meet. A *sharing* gives each boat one group, so
that together they meet all the demands. Within a sharing the boats only have to keep out of each
other's way, which belief propagation settles pair by pair. One round is exact for two straight
boats. Where more must keep apart it pushes them too far from the middle, and a second, damped round
mends that.
"""

from typing import NamedTuple

import numpy as np

from app.solver.clashes import can_count_clashes, clashes
from app.solver.density import rough_chances
from app.solver.places import Floats, Indices
from app.solver.position import Position

_MOST_CELLS = 3_000_000  # in any one array, which bounds both time and memory
_MOST_SHARINGS = 200
_NEGLIGIBLE = 1e-3  # of the likeliest sharing
_PULL_OF_A_DEMAND = 8.0  # ranks unfinished sharings: a demand still open is a long shot
_DAMPING = 0.5  # of the second round, which would otherwise overshoot
_LEAST_ROOM = 1e-4  # above rounding noise
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)
_TINY = 1e-30


class _Groups(NamedTuple):
    of_place: Indices
    boat: Indices
    claims: Floats  # group × demand
    members: Floats  # group × place, 0 or 1
    clear: Floats  # group × place: the share of the group that leaves room for the place


def place_chances(position: Position) -> Floats:
    """Falls back on a rougher estimate where there is too much to weigh, or no sharing works."""
    roaming = int(np.count_nonzero(np.bincount(position.boat) > 1))
    # A last roaming boat with nothing to explain is equally likely in each of its places.
    interact = roaming > 1 or (roaming and len(position.demands))
    chances = _weighed(position, roaming) if interact and can_count_clashes(position) else None
    return rough_chances(position) if chances is None else chances


def _weighed(position: Position, roaming: int) -> Floats | None:
    groups = _groups(position)
    if groups is None:
        return None
    sharings = _sharings(groups, position.demands) if len(position.demands) else None
    chances = _round(position, groups, sharings)
    if chances is None or roaming <= 2 or position.rules.touching:
        return chances
    # A boat's message to another leaves out that one's own part in its beliefs.
    weights = (chances + 1e-12) ** (_DAMPING * (roaming - 2) / (roaming - 1))
    clear = _clear(position, groups.of_place, groups.boat, weights).clip(_LEAST_ROOM)
    return _round(position, groups._replace(clear=clear * (groups.clear > 0)), sharings)


def _round(
    position: Position, groups: _Groups, sharings: tuple[Floats, Floats] | None
) -> Floats | None:
    if sharings is None:  # one group for each boat
        free: Floats = groups.clear.prod(axis=0) + _TINY
        return free / position.boat_totals(free)
    chosen, weight = sharings
    room = np.exp(chosen @ np.log(groups.clear + _TINY)) * (chosen @ groups.members)
    totals = room @ groups.members.T
    weight = weight * ((totals > 1e-20) == chosen).all(axis=1)
    if not weight.any():
        return None
    scale = (weight / weight.sum()).astype(np.float32)[:, None] / (totals + _TINY)
    chances: Floats = (room * scale.take(groups.of_place, axis=1)).sum(axis=0)
    return chances


def _groups(position: Position) -> _Groups | None:
    keys = position.boat.astype(np.uint64)
    if demands := len(position.demands):
        keys += position.claims.astype(np.uint64) @ np.full(demands, _HASH_BASE).cumprod()
    _, example, of_place = np.unique(keys, return_index=True, return_inverse=True)
    count = len(example)
    if 4 * count * max(len(of_place), position.table.grid.size) > _MOST_CELLS:
        return None
    boat = position.boat[example]
    members = (of_place == np.arange(count)[:, None]).astype(np.float32)
    clear = _clear(position, of_place, boat, np.ones(len(of_place)))
    return _Groups(of_place, boat, position.claims[example], members, clear)


def _clear(position: Position, group: Indices, boat: Indices, weights: Floats) -> Floats:
    """Group × place: the share of the group's weight that leaves room for the place."""
    totals = np.bincount(group, weights).astype(np.float32)
    clear: Floats = 1 - clashes(position, group, len(boat), weights) / totals[:, None]
    clear[boat[:, None] == position.boat] = 1
    return clear


def _sharings(groups: _Groups, demands: Floats) -> tuple[Floats, Floats]:
    """The likeliest sharings, as sharing × group flags, and their weights."""
    sizes = groups.members.sum(axis=1, dtype=float)
    agreement = groups.clear @ groups.members.T / sizes
    options = [(groups.boat == boat).nonzero()[0] for boat in range(groups.boat.max() + 1)]
    most = np.array([groups.claims[own].max(axis=0) for own in options])
    reach = most.sum(axis=0)
    chosen = np.zeros((1, len(sizes)), np.float32)
    weight, room, unmet = np.ones(1), sizes[None, :], demands[None, :]
    for boat in most.sum(axis=1).argsort(kind="stable")[::-1]:
        own = options[boat]
        reach = reach - most[boat]
        left = unmet[:, None, :] - groups.claims[own]
        grown = weight[:, None] * room[:, own] * ((left >= 0) & (left <= reach)).all(axis=2)
        parent, option = grown.nonzero()
        beam = min(_MOST_SHARINGS, _MOST_CELLS // groups.claims.size)
        if len(parent) > beam:
            promise = grown[parent, option] / _PULL_OF_A_DEMAND ** left[parent, option].sum(
                axis=1, dtype=float
            )
            best = promise.argsort(kind="stable")[-beam:]
            parent, option = parent[best], option[best]
        weight, unmet = grown[parent, option], left[parent, option]
        room, chosen = room[parent] * agreement[own[option]], chosen[parent]
        chosen[np.arange(len(parent)), own[option]] = 1
    likely = weight > _NEGLIGIBLE * weight.max(initial=0)
    return chosen[likely], weight[likely]
