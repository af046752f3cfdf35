"""Master's volleys of several shots, built to learn as much as to hit."""

from random import Random

import numpy as np

from app.engine.chart import Chart
from app.engine.grid import Square
from app.hop.hunting import plan_hunt
from app.hop.picking import best_square, legal_scores
from app.hop.prospects import Prospects
from app.solver.places import Floats

# Worth is in bits of news about where the boats lie.
_WORTH_OF_A_HIT, _WORTH_OF_A_WINNING_HIT = 0.85, 3.4
_MORE_FOR_A_SURE_HIT = 0.42
_WORTH_OF_THE_HUNT = 0.35


def telling_volley(
    chart: Chart, prospects: Prospects, size: int, rng: Random
) -> tuple[Square, ...]:
    """Square by square, each the best addition to those already chosen."""
    can_win = chart.hits_needed <= size
    per_hit = _WORTH_OF_A_WINNING_HIT if can_win else _WORTH_OF_A_HIT
    hits = prospects.hit_chances
    for_hits = legal_scores(chart, hits * (per_hit + _MORE_FOR_A_SURE_HIT * hits))
    damage = _Damage(prospects, size)
    volley: list[Square] = []
    for _ in range(size):
        unfound = prospects._replace(hidden=prospects.hidden * (damage.of_place == 0))
        scores = for_hits + damage.news() + _WORTH_OF_THE_HUNT * plan_hunt(unfound).worth
        volley.append(best_square(scores, rng))
        for_hits[volley[-1]] = -np.inf
        damage.aim_at(volley[-1])
    return tuple(volley)


class _Damage:
    """The chance of each number of hits on each boat, from the squares aimed at so far."""

    def __init__(self, prospects: Prospects, size: int) -> None:
        self._position, self._chances = position, chances = prospects.position, prospects.chances
        fleet = np.array(position.rules.fleet)
        self.of_place = np.zeros(len(chances), np.intp)
        own = (position.boat == np.arange(len(fleet))[:, None]) * chances
        # Boat × hits × square: the chance of that many hits, and of the boat being on the square.
        self._on_square = np.zeros((len(fleet), size + 1, position.rules.grid.size), np.float32)
        self._on_square[:, 0] = own @ position.cover
        self._lengths = fleet[:, None, None]
        # News is harder to come by for a short boat, and for one with many places left.
        places = np.bincount(position.boat, minlength=len(fleet))
        self._value = (3 / fleet) ** 0.5 * (places / 10) ** 0.17

    def news(self) -> Floats:
        """For each square, the entropy of the boats' damage if it joins the volley."""
        on_square = self._on_square
        outcomes = on_square.sum(axis=2, keepdims=True) / self._lengths - on_square
        outcomes[:, 1:] += on_square[:, :-1]
        entropy: Floats = -self._value @ (outcomes * np.log2(outcomes.clip(1e-12))).sum(axis=1)
        return entropy

    def aim_at(self, square: Square) -> None:
        boats, most_hits, _ = self._on_square.shape
        struck = self._position.cover[:, square].nonzero()[0]
        outcome = self._position.boat[struck] * most_hits + self.of_place[struck]
        shares = (outcome == np.arange(boats * most_hits)[:, None]) * self._chances[struck]
        moved = (shares @ self._position.cover[struck]).reshape(self._on_square.shape)
        self._on_square -= moved
        self._on_square[:, 1:] += moved[:, :-1]
        self.of_place[struck] += 1
