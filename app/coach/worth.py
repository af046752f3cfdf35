"""What a volley is worth before its answer is known."""

from functools import cached_property, reduce

import numpy as np

from app.coach.lessons import Volley
from app.coach.outlook import Outlook
from app.solver.beliefs import place_chances
from app.solver.deductions import candidates
from app.solver.places import Floats
from app.solver.position import Position


class Scales:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook

    def worth(self, volley: Volley) -> float:
        """One shot is worth its chance. A set is worth its hits, plus the bits in its answer."""
        hits = self._outlook.expected_hits(volley)
        return hits if len(volley) == 1 else hits + self.bits(volley)

    def bits(self, volley: Volley) -> float:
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
