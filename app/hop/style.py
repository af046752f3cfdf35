"""Master's style: a random bent for one game, so that no fleet beats him every time.

The fleets that last longest lie on rarely covered squares, or clear little water when they sink. So
he leans towards such places: more as the game drags on, and when the boats found so far hug the
shore. Small random weights for squares, sides and nets settle his many near-ties anew in each game.
"""

from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from app.engine import Chart, Mask, Rules
from app.hop.geometry import geometry_of
from app.solver.places import Floats, flags_of, table_of
from app.solver.position import Position

_USUAL_PROGRESS = 0.2  # the share of the lake fired at, when the lean has its plain strength
_USUALLY_ASHORE = 0.3
_MOST_GROWTH = 4
_SURE = 0.9


class _Tuning(NamedTuple):
    """Logarithms of factors, found by playing hiders against him."""

    # The standard deviations of what is random.
    square: float  # a square's worth
    area: float  # the chance of the places on a square
    side: float
    net: float  # in shots
    strength: float  # of the lean
    # The lean.
    rare: float  # for a place whose squares few others cover
    along_shore: float
    small_berth: float  # for each square less that its wreck would clear
    smallest_in_corner: float
    shore_square: float  # takes back part of the lean where a shot finds little else
    with_progress: float
    with_boats_ashore: float


_APART = _Tuning(
    square=0.055,
    area=0.11,
    side=0.043,
    net=0.5,
    strength=0.32,
    rare=0.11,
    along_shore=0,
    small_berth=0.025,
    smallest_in_corner=0.2,
    shore_square=-0.038,
    with_progress=0.25,
    with_boats_ashore=0.755,
)
_TOUCHING = _Tuning(
    square=0.039,
    area=0.078,
    side=0.062,
    net=0.8,
    strength=0.4,
    rare=0.36,
    along_shore=0.041,
    small_berth=0,
    smallest_in_corner=0.09,
    shore_square=-0.048,
    with_progress=0.29,
    with_boats_ashore=0.6,
)


class Style:
    """Get one from `style_of`. The same seed gives the same style on every server."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self._tuning = tuning = _TOUCHING if rules.touching else _APART
        rng, size, cover = np.random.default_rng(seed), rules.grid.size, table_of(rules).cover()
        position = np.indices((rules.height, rules.width)).reshape(2, size)
        sides = 2 * position / position.max(axis=1, keepdims=True) - 1
        style_weight = rng.normal(0, tuning.area, size) + rng.normal(0, tuning.side, 2) @ sides
        self._places = cover @ style_weight / cover.sum(axis=1)
        self._squares = rng.normal(0, tuning.square, size)
        self._shore = tuning.shore_square * (abs(sides) == 1).any(axis=0)
        self._strength = rng.lognormal(-(tuning.strength**2) / 2, tuning.strength)
        longest = max(rules.fleet)
        self.nets = rng.normal(0, tuning.net, (longest + 1, 2 * longest))  # by mesh: shots added

    def factors(self, chart: Chart, position: Position, found: Floats) -> tuple[Floats, Floats]:
        """For each place's chance and each square's worth. `found` is of places that were hit."""
        rules, tuning, rows = chart.rules, self._tuning, position.rows
        if rules.salvo:  # volleys scatter his shots, and a lean gains nothing
            return np.exp(self._places[rows]), np.exp(self._squares)
        progress = chart.shot_count / (_USUAL_PROGRESS * rules.grid.size) - 1
        ashore = float(found @ (geometry_of(rules).ashore[rows] - _USUALLY_ASHORE))
        growth = 1 + tuning.with_progress * progress + tuning.with_boats_ashore * ashore
        strength = self._strength * min(max(growth, 0), _MOST_GROWTH)
        lean = _lean(rules, tuning, _wrecks(chart, position, found))[rows]
        places = np.exp(self._places[rows] + strength * lean)
        return places, np.exp(self._squares + strength * self._shore)


style_of = lru_cache(maxsize=64)(Style)


def _wrecks(chart: Chart, position: Position, found: Floats) -> Mask:
    """The boats that are as good as known to be sunk, whether or not the rules show them."""
    masks = [position.table.masks[row] for row in position.rows[found > _SURE].tolist()]
    return reduce(or_, [mask for mask in masks if not mask & chart.unfired], 0)


@lru_cache(maxsize=64)
def _lean(rules: Rules, tuning: _Tuning, wrecks: Mask) -> Floats:
    """For each row of the place table. It ignores misses, which a hider cannot foresee."""
    table, geometry = table_of(rules), geometry_of(rules)
    cover = geometry.cover
    cleared = flags_of(rules.berth(wrecks), rules.grid.size).astype(np.float32)
    is_free = cover @ cleared == 0
    by_boat = (geometry.own.T * is_free) @ cover
    crowding = (by_boat @ table.distinct_cover.T)[table.boat, table.distinct]
    lengths = np.array(rules.fleet)[table.boat]
    lean: Floats = (
        tuning.along_shore * geometry.along_shore
        + tuning.smallest_in_corner * ((lengths == lengths.min()) & geometry.in_corner)
        - tuning.small_berth * (table.distinct_berth @ (1 - cleared))[table.distinct]
        - tuning.rare * np.log(crowding.clip(1) / lengths.astype(np.float32) ** 2)
    )
    return lean
