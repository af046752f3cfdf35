"""Master: weigh whole fleets, then choose for the sake of the shots still to come."""

from random import Random

from app.engine.chart import Chart
from app.engine.grid import Square
from app.hop.hunting import plan_hunt
from app.hop.picking import best_squares
from app.hop.prospects import Prospects
from app.hop.volleys import telling_volley
from app.solver.places import Floats

# Against the hunt. Sinking a boat is more pressing where it clears the water around it.
_WORTH_OF_FINISHING_APART, _WORTH_OF_FINISHING_TOUCHING = 4.4, 2.7
_MORE_ON_THE_NET = 0.7  # where even a miss is not wasted
_LEAST_RISK = 0.001


def master_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    prospects = Prospects.of(chart)
    if size > 1:
        return telling_volley(chart, prospects, size, rng)
    if prospects.hit_chances.max() > 1 - _LEAST_RISK:  # a sure hit costs nothing, so take it now
        return best_squares(chart, prospects.hit_chances, 1, rng)
    return best_squares(chart, _progress_per_miss(prospects), 1, rng)


def _progress_per_miss(prospects: Prospects) -> Floats:
    """Every game takes the same number of hits, so only the misses cost anything."""
    position, chances, hidden, hit_chances = prospects
    hunt = plan_hunt(prospects)
    on_a_wounded_boat = (chances - hidden) @ position.cover
    touching = position.rules.touching
    finishing = _WORTH_OF_FINISHING_TOUCHING if touching else _WORTH_OF_FINISHING_APART
    progress = hunt.worth + (finishing + _MORE_ON_THE_NET * hunt.net) * on_a_wounded_boat
    return progress / (1 - hit_chances)
