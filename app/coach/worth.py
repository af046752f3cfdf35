"""What a volley is worth before its answer is known: its hits, its news and its chance to win."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property, reduce

import numpy as np

from app.coach.analysis import Analysis, Volley
from app.engine import Mask, mask_of
from app.solver.beliefs import place_chances
from app.solver.listing import listed_layouts
from app.solver.places import Floats, Indices
from app.solver.position import Position

_WORTH_OF_WINNING = 2.0
_ROUNDING = 1e-6


class VolleyScorer:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def worth(self, volley: Volley) -> float:
        """One shot is worth its chance. A set is also worth the doubt it ends, and a win."""
        hits = self._analysis.expected_hits(volley)
        if len(volley) == 1:
            return hits
        winning = _WORTH_OF_WINNING * self._analysis.finishing_chance(volley)
        return hits + winning + self.bits(volley)

    def bits(self, volley: Volley) -> float:
        """How much doubt about the boats the volley ends."""
        return self._bits_told(volley) + self._bits_made_moot(volley)

    def leaves_less_doubt(self, volley: Volley, other: Volley, by: float = 0) -> bool:
        """By the estimate, and by the layouts themselves where they are few.

        The estimate takes the boats to be independent, which on a tight lake they are not.
        """
        if self.bits(volley) - self.bits(other) <= by:
            return False
        layouts = listed_layouts(self._places[0]) if self._analysis.odds.exact else None
        if layouts is None:
            return True
        return self._doubt_left(layouts, volley) < self._doubt_left(layouts, other) - _ROUNDING

    def _doubt_left(self, layouts: Indices, volley: Volley) -> float:
        """The bits still unknown about the boats' unfired squares, once the hits are told."""
        chart, position = self._analysis.chart, self._places[0]
        answers = self._answers(volley)[layouts]
        if not chart.rules.name_hits:
            answers = answers.sum(axis=1, keepdims=True)
        unfired, numbers = chart.unfired & ~mask_of(volley), dict[Mask, int]()
        left = (position.table.masks[row] & unfired for row in position.rows)
        rests = np.array([numbers.setdefault(squares, len(numbers)) for squares in left])
        return _entropy_of_rows(np.hstack([answers, rests[layouts]])) - _entropy_of_rows(answers)

    def _answers(self, volley: Volley) -> Indices:
        """For each place: its hits, as a count if they are pooled and otherwise as a pattern."""
        is_pooled = self._analysis.chart.rules.pooled
        values = np.ones(len(volley)) if is_pooled else 2.0 ** np.arange(len(volley))
        answers: Indices = (self._places[0].cover.take(volley, axis=1) @ values).astype(np.intp)
        return answers

    def _bits_told(self, volley: Volley) -> float:
        """The entropy of the hits reported, taking the boats to be independent."""
        rules = self._analysis.chart.rules
        position, chances = self._places
        answers = self._answers(volley)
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
        chart, fired = self._analysis.chart, mask_of(volley)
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
        position = Position.of(self._analysis.chart, self._analysis.places)
        return position, place_chances(position)


def _overlaid(first: Floats, second: Floats) -> Floats:
    """The chance of each pattern of hits on two boats, which cannot share a square."""
    ones, others = np.ix_(first.nonzero()[0], second.nonzero()[0])
    both = first[ones] * second[others] * (ones & others == 0)
    return np.bincount((ones | others).ravel(), both.ravel(), minlength=1).astype(float)


def _entropy_of_rows(rows: Indices) -> float:
    return _entropy(np.unique(rows, axis=0, return_counts=True)[1].astype(float))


def _entropy(weights: Floats) -> float:
    shares = weights[weights > 0] / weights.sum()
    return float(-shares @ np.log2(shares))
