"""Master's choice of one shot, or of a volley, for the sake of the shots still to come."""

import numpy as np

from app.engine import Chart, Square
from app.hop.hunting import plan_hunt
from app.hop.picking import TieBreak, best_square, best_squares, legal_scores
from app.hop.prospects import Prospects
from app.solver.places import Floats

# For one shot: what finishing a wounded boat is worth, where a good square of the hunt is worth 1.
# It is more pressing where a wreck clears the water around it.
_FINISHING_APART, _FINISHING_TOUCHING = 2.6, 2.0
_BOLDNESS_APART, _BOLDNESS_TOUCHING = 0.85, 0.47  # how much more a likely hit is worth
_MORE_ON_THE_NET = 0.75  # where even a miss is not wasted
_LEAST_RISK = 0.001
_FINISHING_AMONG_SINGLES, _BERTH_RISK = 2.0, 1.3

# For a volley: worth is in bits of news about where the boats lie.
_WORTH_OF_A_HIT, _WORTH_OF_A_LAST_HIT = 1.09, 4.6
_MORE_FOR_A_SURE_HIT = 0.25
_LESS_FOR_A_BIT_OF_DOUBT, _MOST_DOUBT = 0.024, 16
_MORE_FOR_A_WAITING_HIT, _MOST_WAITING = 0.043, 6
_WORTH_OF_WINNING = 2.1
_WORTH_OF_THE_HUNT = 0.24
_WORTH_OF_AN_EVEN_SPLIT = 2.0


def master_volley(
    chart: Chart, size: int, tie_break: TieBreak, style: int | None = None, memory: bytes = b""
) -> tuple[Square, ...]:
    prospects = Prospects.of(chart, style, memory)
    if size > 1:
        return _telling_volley(chart, prospects, size, tie_break)
    return best_squares(chart, shot_scores(prospects), 1, tie_break)


def shot_scores(prospects: Prospects) -> Floats:
    """How good each square is for a single shot. A sure hit costs nothing, so it comes first."""
    hits = prospects.hit_chances
    if hits.max() > 1 - _LEAST_RISK:
        return hits
    rules = prospects.position.rules
    ends_in_singles = 1 in rules.fleet and not (rules.touching or rules.all_straight)
    return _progress_per_waste(prospects) if ends_in_singles else _progress_per_miss(prospects)


def _progress_per_miss(prospects: Prospects) -> Floats:
    """Every game takes the same number of hits, so only the misses cost anything."""
    hunt = plan_hunt(prospects)
    touching, hits = prospects.position.rules.touching, prospects.hit_chances
    finishing = _FINISHING_TOUCHING if touching else _FINISHING_APART
    boldness = _BOLDNESS_TOUCHING if touching else _BOLDNESS_APART
    wounded = prospects.found @ prospects.position.cover
    progress = hunt.worth + (finishing + _MORE_ON_THE_NET * hunt.net) * wounded
    return progress * (1 + boldness * hits) / (1 - hits)


def _progress_per_waste(prospects: Prospects) -> Floats:
    """For shaped fleets with single squares, which are found only by firing at most of the lake.

    A miss in open water would then have been fired anyway, unless every single is found first. A
    miss in a larger boat's berth is always wasted, as its wreck would have cleared that square.
    """
    position, hits = prospects.position, prospects.hit_chances
    is_single = np.array(position.rules.fleet)[position.boat] == 1
    larger = prospects.chances * ~is_single
    berths = larger @ position.table.berth(position.rows) - larger @ position.cover
    in_a_berth = 1 - np.exp(-_BERTH_RISK * berths)
    waste = in_a_berth + (1 - in_a_berth) / (1 + prospects.hidden @ is_single)
    finds = prospects.hidden @ position.cover * prospects.style_weight
    progress = finds + _FINISHING_AMONG_SINGLES * prospects.found @ position.cover
    scores: Floats = progress / ((1 - hits) * waste)
    return scores


def _telling_volley(
    chart: Chart, prospects: Prospects, size: int, tie_break: TieBreak
) -> tuple[Square, ...]:
    """Greedily, square by square, to learn as much as to hit."""
    spare = size - chart.hits_needed  # the misses that a winning volley can afford
    per_hit = _WORTH_OF_A_LAST_HIT if spare >= 0 else _worth_of_a_hit(prospects)
    hits = prospects.hit_chances
    for_hits = legal_scores(chart, hits * (per_hit + _MORE_FOR_A_SURE_HIT * hits))
    damage = _Damage(prospects, size)
    volley: list[Square] = []
    for shots in range(1, size + 1):
        unfound = prospects._replace(hidden=prospects.hidden * (damage.of_place == 0))
        outcomes = damage.outcomes()
        scores = for_hits + damage.news(outcomes) + _WORTH_OF_THE_HUNT * plan_hunt(unfound).worth
        if 0 <= spare < shots:
            scores += _WORTH_OF_WINNING * _chance_of_at_least(shots - spare, outcomes)
        volley.append(best_square(scores, tie_break))
        if shots < size:
            for_hits[volley[-1]] = -np.inf
            damage.aim_at(volley[-1])
    return tuple(volley)


def _worth_of_a_hit(prospects: Prospects) -> float:
    """News comes first while there is much to learn, and hits once sure ones pile up."""
    doubt = float(np.log2(np.bincount(prospects.position.boat).clip(1)).sum())
    waiting = int(np.count_nonzero(prospects.hit_chances > 1 - _LEAST_RISK))
    return (
        _WORTH_OF_A_HIT
        - _LESS_FOR_A_BIT_OF_DOUBT * min(doubt, _MOST_DOUBT)
        + _MORE_FOR_A_WAITING_HIT * min(waiting, _MOST_WAITING)
    )


def _chance_of_at_least(hits: int, outcomes: Floats) -> Floats:
    """For each square, of that many hits on all the boats together, taken to be independent."""
    fewer = outcomes[0, :hits]
    for boat in outcomes[1:]:
        fewer = np.array([(fewer[: n + 1] * boat[n::-1]).sum(axis=0) for n in range(hits)])
    chance: Floats = 1 - fewer.sum(axis=0)
    return chance


class _Damage:
    """The chance of each number of hits on each boat, from the squares aimed at so far."""

    def __init__(self, prospects: Prospects, size: int) -> None:
        self._position, self._chances = position, chances = prospects.position, prospects.chances
        fleet = np.array(position.rules.fleet, np.float32)
        self.of_place = np.zeros(len(chances), np.intp)
        own = (position.boat == np.arange(len(fleet))[:, None]) * chances
        # Boat × hits × square: the chance of that many hits, and of the boat being on the square.
        self._on_square = np.zeros((len(fleet), size + 1, position.rules.grid.size), np.float32)
        self._on_square[:, 0] = own @ position.cover
        self._lengths = fleet[:, None, None]
        # News is harder to come by for a short boat, and for one with many places left.
        places = np.bincount(position.boat, minlength=len(fleet))
        self._value = (3 / fleet) ** 0.67 * (places / 10) ** 0.26

    def outcomes(self) -> Floats:
        """Boat × hits × square: the chance of that many hits if the square joins the volley."""
        on_square = self._on_square
        outcomes: Floats = on_square.sum(axis=2, keepdims=True) / self._lengths - on_square
        outcomes[:, 1:] += on_square[:, :-1]
        return outcomes

    def news(self, outcomes: Floats) -> Floats:
        """For each square, the entropy and the Gini impurity of the boats' damage."""
        surprise = _WORTH_OF_AN_EVEN_SPLIT * (1 - outcomes) - np.log2(outcomes.clip(1e-12))
        news: Floats = self._value @ (outcomes * surprise).sum(axis=1)
        return news

    def aim_at(self, square: Square) -> None:
        boats, most_hits, _ = self._on_square.shape
        struck = self._position.cover[:, square].nonzero()[0]
        outcome = self._position.boat[struck] * most_hits + self.of_place[struck]
        shares = (outcome == np.arange(boats * most_hits)[:, None]) * self._chances[struck]
        moved = (shares @ self._position.cover[struck]).reshape(self._on_square.shape)
        self._on_square -= moved
        self._on_square[:, 1:] += moved[:, :-1]
        self.of_place[struck] += 1
