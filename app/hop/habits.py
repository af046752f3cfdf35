"""Master's model of where a player hides: a Bayesian mixture of habits.

A habit gives each place a weight: how many times likelier a boat is to lie there than after a
shuffle. One habit is the shuffle itself. Remembered fleets set each habit's prior, and the reports
of the game in hand update it at every move, so a habit that the player breaks is soon dropped.

One habit is no matter of places: putting each boat beside another, anywhere. It has its own test.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from app.engine import Chart, Layout, Mask, Rules
from app.engine.shapes import Shape, pose_at
from app.hop.geometry import geometry_of
from app.hop.memory import images_of, recall
from app.solver.beliefs import place_chances
from app.solver.places import Flags, Floats, flags_of, table_of
from app.solver.position import Position

_STRICT, _LOOSE = 0.02, 0.35  # the share of boats that ignore a habit
_CLUSTER_SIDES = (0.5, 0.6, 0.7)  # as shares of the lake's
_REPEAT_LAGS = 6  # how many games back a repeated fleet may come from
_DECAY = 0.9  # what a game counts for, beside the one after it
_SEEMS_TO_SHUFFLE = 0.6  # the prior of the shuffle, from which he ignores the rest
_CLINGING_GAMES, _CLINGING_Z = 8, 4  # boats cling in pairs, so this is about three sigma
_CLINGING_ODDS = 3
_EM_ROUNDS, _FITTING_ROUNDS = 8, 4
_NEGLIGIBLE = 1e-5
_TINY = 1e-30


class Clinging:
    """A player who puts each boat as near to another as the rules allow."""

    @staticmethod
    def is_shown(rules: Rules, fleets: Sequence[Layout]) -> bool:
        """A z-test of the boats that lie so, against their chances if each were moved at random."""
        excess = variance = 0.0
        for fleet in fleets[-_CLINGING_GAMES:]:
            for boat in fleet.boats:
                taken = rules.berth(fleet.occupied & ~boat)
                near = rules.grid.beside(taken)
                free = Shape.of(pose_at(rules.grid, boat)).places_within(
                    rules.grid, rules.water & ~taken
                )
                if boat in free:  # it may be from a game in which boats could touch
                    chance = fmean([bool(place & near) for place in free])
                    excess += bool(boat & near) - chance
                    variance += chance * (1 - chance)
        return bool(excess > _CLINGING_Z * variance**0.5)

    def reweigh(self, chart: Chart, position: Position, chances: Floats) -> Floats:
        """The boats not hit yet are likelier to lie near the hits."""
        grid = chart.rules.grid
        near = grid.beside(chart.rules.berth(chart.hits))
        hidden = chances * ~position.cover[:, flags_of(chart.fired, grid.size)].any(axis=1)
        is_near = position.cover[:, flags_of(near, grid.size)].any(axis=1)
        drawn = np.where(is_near, _CLINGING_ODDS * hidden, hidden)
        drawn *= position.boat_totals(hidden) / (position.boat_totals(drawn) + _TINY)
        reweighed: Floats = np.where(hidden > 0, drawn, chances)
        return reweighed


class Mixture(NamedTuple):
    weights: Floats  # habit × row of the place table; each boat's average 1 over shuffles
    prior: Floats  # for each habit

    def reweigh(self, chart: Chart, position: Position, chances: Floats) -> Floats:
        """Turn each place's chance against a shuffled fleet into its chance against this player."""
        weighted = self.weights.take(position.rows, axis=1) * chances
        own = (position.boat[:, None] == np.arange(len(position.rules.fleet))).astype(np.float32)
        evidence = weighted @ own + _TINY  # habit × boat, taking the boats to be independent
        given_habit = weighted * (1 / evidence @ own.T)
        posterior = self.prior * evidence.prod(axis=1, dtype=float)
        if len(position.demands):
            # They are not independent: each hit is on exactly one. This is Poisson's correction.
            claimed = given_habit @ position.claims / position.demands
            posterior *= (claimed * np.exp(1 - claimed)).min(axis=1) + _TINY
        mixed = (posterior / posterior.sum()).astype(np.float32) @ given_habit
        return _meeting_demands(position, mixed)


class _Family(NamedTuple):
    """Habits of one kind, such as the four sides. Showing one makes the others likelier too."""

    first_guess: float  # the share of games; it counts for one game in all
    likelihoods: Floats  # remembered fleet × habit, as a ratio to a shuffle's
    weights: Floats  # habit × place, for the coming game


@lru_cache(maxsize=16)
def habits_of(rules: Rules, memory: bytes) -> Mixture | Clinging | None:
    """None for a player who seems to shuffle."""
    places = _places_of(rules)
    fleets = recall(memory, rules.grid).fleets
    used = places.used_by(fleets)
    families = [
        *(_Family(share, _likelihoods(used, w), w) for share, w in _fixed_habits(rules)),
        *_repeats(places, fleets, used),
        _learnt(rules, used),
    ]
    prior = _prior(families)
    if prior[0] > _SEEMS_TO_SHUFFLE:
        return Clinging() if Clinging.is_shown(rules, fleets) else None
    weights = np.concatenate([family.weights for family in families], dtype=np.float32)
    return Mixture(weights[prior > _NEGLIGIBLE], prior[prior > _NEGLIGIBLE])


def _likelihoods(used: Floats, weights: Floats) -> Floats:
    """Of each fleet under each habit. With 15 boats they near the limit of 32 bits."""
    likelihoods: Floats = np.exp(used @ np.log(weights).T, dtype=float)
    return likelihoods


class _Places:
    """Turns fleets and preferences into figures for the rows of a place table."""

    def __init__(self, rules: Rules) -> None:
        self.table = table_of(rules)
        opening = Position.of(Chart(rules), self.table.everything)
        even = 1 / np.bincount(self.table.boat)[self.table.boat]
        self.usual = place_chances(opening) if opening.stands_for is None else even  # in a shuffle
        self._own = geometry_of(rules).own
        self._rows: dict[Mask, list[int]] = {}
        for row, mask in enumerate(self.table.masks):
            self._rows.setdefault(mask, []).append(row)

    def used_by(self, fleets: Sequence[Layout]) -> Floats:
        """Fleet × place. Equal boats share a count, and a shape not in this fleet gets none."""
        used = np.zeros((len(fleets), len(self.usual)), np.float32)
        for counts, fleet in zip(used, fleets, strict=True):
            for rows in filter(None, map(self._rows.get, fleet.boats)):
                counts[rows] = 1 / len(rows)
        return used

    def habit(self, preference: Floats | Flags, slack: float) -> Floats:
        """Normalised weights for the places. A boat with no preferred place is shuffled."""
        preference = preference.astype(np.float32) + 1e-12
        means = (preference * self.usual) @ self._own @ self._own.T
        weights: Floats = ((1 - slack) * preference / means + slack).astype(np.float32)
        return weights


_places_of = lru_cache(maxsize=4)(_Places)


@lru_cache(maxsize=4)
def _fixed_habits(rules: Rules) -> list[tuple[float, Floats]]:
    """Each family's share of games at a first guess, and its habits."""
    places, at = _places_of(rules), geometry_of(rules)

    def strict_and_loose(*preferences: Flags) -> Floats:
        return np.concatenate([places.habit(np.array(preferences), s) for s in (_STRICT, _LOOSE)])

    shore, x, y = at.to_shore, rules.width / 2, rules.height / 2
    return [
        (0.6, np.ones((1, len(shore)), np.float32)),
        (0.08, strict_and_loose(shore == 0, at.along_shore, shore <= 1)),
        (0.02, strict_and_loose(shore > 0, shore > 1)),
        (0.04, strict_and_loose(at.right < x, at.left >= x, at.bottom < y, at.top >= y)),
        (0.04, strict_and_loose(at.across, at.down)),
        (0.04, places.habit(_clusters(rules), 5 * _STRICT)),
    ]


def _clusters(rules: Rules) -> Flags:
    """Window × place: whether the place lies within it."""

    def spans(first: Floats, last: Floats, side: int, share: float) -> list[Flags]:
        size = round(share * side)
        starts = np.unique(np.linspace(0, side - size, 5).round())
        return [(first >= start) & (last < start + size) for start in starts]

    at = geometry_of(rules)
    return np.array(
        [
            columns & rows
            for share in _CLUSTER_SIDES
            for columns, rows in product(
                spans(at.left, at.right, rules.width, share),
                spans(at.top, at.bottom, rules.height, share),
            )
        ]
    )


def _repeats(places: _Places, fleets: Sequence[Layout], used: Floats) -> list[_Family]:
    """The fleet of so many games ago: as it was, and turned or mirrored."""
    games, grid = len(fleets), places.table.grid
    images = [image for fleet in fleets for image in images_of(grid, fleet)]
    # A first, blank fleet stands for the games before the oldest, and acts as a shuffle.
    blank = [Layout(())] * (len(images) // games)
    weights = places.habit(places.used_by(blank + images), _STRICT)
    likelihoods = _likelihoods(used, weights).reshape(games, games + 1, -1)
    source = (np.arange(games + 1)[:, None] - np.arange(_REPEAT_LAGS)).clip(0)  # game × lag
    past = likelihoods[np.arange(games)[:, None], source[:-1]]
    coming = weights.reshape(games + 1, len(blank), -1)[source[-1]]
    return [
        _Family(share, past[:, :, kind].reshape(games, -1), np.concatenate(coming[:, kind]))
        for share, kind in ((0.06, slice(1)), (0.02, slice(1, None)))
    ]


def _learnt(rules: Rules, used: Floats) -> _Family:
    """Habits with no name, fitted to the fleets. Each is scored on the games after its fit."""
    places, games = _places_of(rules), len(used)
    age = np.arange(games + 1)[:, None] - np.arange(games) - 1
    counts = np.where(age >= 0, _DECAY**age, 0).astype(np.float32) @ used  # game × place
    expected = counts.sum(axis=1, keepdims=True) * places.usual / places.usual.sum()
    fits = [
        np.exp(power * np.log((counts @ bins + smoothing) / (expected @ bins + smoothing)) @ bins.T)
        for bins, smoothing, power in _binnings(rules)
    ]
    favourites = places.habit(counts, 0.6)  # single boats that return to their old places
    weights = np.stack([*(places.habit(fit, _STRICT) for fit in fits), favourites], axis=1)
    past = [_likelihoods(fleet, fitted) for fleet, fitted in zip(used, weights[:-1], strict=True)]
    return _Family(0.1, np.array(past), weights[-1])


@lru_cache(maxsize=4)
def _binnings(rules: Rules) -> list[tuple[Floats, float, float]]:
    """Place × bin, the boats that smooth each bin's count, and the power of its ratio."""
    grid, at = rules.grid, geometry_of(rules)
    squares = at.cover / at.cover.sum(axis=1, keepdims=True)
    lake = squares.reshape(-1, grid.height, grid.width)
    rings = at.to_shore.clip(max=2)[:, None] == np.arange(3)
    traits = np.column_stack([at.across, at.down, at.along_shore, rings, lake.sum(1), lake.sum(2)])
    row, column = np.divmod(np.arange(grid.size), grid.width)
    blur = np.exp(-((row - row[:, None]) ** 2 + (column - column[:, None]) ** 2) / 2)
    areas = squares @ (blur / blur.sum(axis=1, keepdims=True))
    return [
        (traits.astype(np.float32), 1.5, 1),
        (areas.astype(np.float32), 0.1, 2),
        (squares, 0.15, 1.5),
    ]


def _prior(families: list[_Family]) -> Floats:
    """A Dirichlet mixture, fitted by EM in which no game may vouch for its own habit."""
    likelihoods = np.concatenate([family.likelihoods for family in families], axis=1, dtype=float)
    sizes = np.array([len(family.weights) for family in families])
    of_habit = np.repeat(np.arange(len(families)), sizes)
    kin = (of_habit[:, None] == of_habit).astype(float)
    first_guess = np.array([family.first_guess for family in families])[of_habit]

    def predicted(counts: Floats) -> Floats:
        in_family = counts @ kin
        share = (counts + 1 / sizes[of_habit]) / (in_family + 1)
        odds: Floats = (in_family + first_guess) * share
        return odds

    recency = _DECAY ** np.arange(len(likelihoods))[::-1, None]
    shown = np.zeros_like(likelihoods)  # game × habit
    for _ in range(_EM_ROUNDS):
        posterior = predicted(shown.sum(axis=0) - shown) * likelihoods
        shown = recency * posterior / posterior.sum(axis=1, keepdims=True)
    prior = predicted(shown.sum(axis=0))
    prior /= prior.sum()
    return prior


def _meeting_demands(position: Position, chances: Floats) -> Floats:
    """Iterative proportional fitting, so that each open hit is explained once."""
    claims = position.claims
    shares = claims / claims.sum(axis=1, keepdims=True).clip(1)
    for _ in range(_FITTING_ROUNDS if len(position.demands) else 0):
        chances = chances * np.exp(shares @ np.log(position.demands / (chances @ claims + 1e-9)))
        chances /= position.boat_totals(chances) + _TINY
    return chances
