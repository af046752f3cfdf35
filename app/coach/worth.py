"""What a volley is worth before its answer is known."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property, reduce

import numpy as np

from app.coach.lessons import Volley
from app.coach.outlook import Outlook
from app.engine.grid import mask_of
from app.solver.beliefs import place_chances
from app.solver.deductions import candidates
from app.solver.places import Floats
from app.solver.position import Position


class Scales:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook

    def worth(self, volley: Volley) -> float:
        """One shot is worth its chance. A set is worth its hits, plus the doubt that it ends."""
        hits = self._outlook.expected_hits(volley)
        if len(volley) == 1:
            return hits
        return hits + self._bits_told(volley) + self._bits_made_moot(volley)

    def _bits_told(self, volley: Volley) -> float:
        """The entropy of the hits reported, taking the boats to be independent."""
        rules = self._outlook.chart.rules
        position, chances = self._places
        values = np.ones(len(volley)) if rules.pooled else 2.0 ** np.arange(len(volley))
        answers = (position.cover.take(volley, axis=1) @ values).astype(np.intp)
        of_each_boat: list[Floats] = [
            np.bincount(answers[own], chances[own], minlength=1).astype(float)
            for own in (position.boat == boat for boat in range(len(rules.fleet)))
        ]
        if rules.name_hits:
            return sum(map(_entropy, of_each_boat))
        if rules.pooled:
            return _entropy(reduce(np.convolve, of_each_boat))
        return _entropy(reduce(_overlaid, of_each_boat))

    def _bits_made_moot(self, volley: Volley) -> float:
        """Pooled shots at both ends of a boat tell nothing, but leave nothing to find out."""
        chart, fired = self._outlook.chart, mask_of(volley)
        if not chart.rules.pooled:
            return 0.0
        position, chances = self._places
        before: defaultdict[Hashable, float] = defaultdict(float)
        after: defaultdict[Hashable, float] = defaultdict(float)
        for row, boat, chance in zip(position.rows, position.boat, chances.tolist(), strict=True):
            left = position.table.masks[row] & chart.unfired
            before[boat, left] += chance
            after[boat, left & ~fired, (left & fired).bit_count()] += chance
        was, stays = (_entropy(np.array([*cases.values()])) for cases in (before, after))
        return len(chart.rules.fleet) * (was - stays)  # each boat's chances add up to 1

    @cached_property
    def _places(self) -> tuple[Position, Floats]:
        chart = self._outlook.chart
        position = Position.of(chart, candidates(chart))
        return position, place_chances(position)


def _overlaid(first: Floats, second: Floats) -> Floats:
    """The chance of each pattern of hits on two boats, which cannot share a square."""
    ones, others = np.ix_(first.nonzero()[0], second.nonzero()[0])
    both = first[ones] * second[others] * (ones & others == 0)
    return np.bincount((ones | others).ravel(), both.ravel(), minlength=1).astype(float)


def _entropy(weights: Floats) -> float:
    shares = weights[weights > 0] / weights.sum()
    return float(-shares @ np.log2(shares))
