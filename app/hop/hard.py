"""Hard: fire where the boats still afloat most likely fit, taking each boat by itself."""

from random import Random

from app.engine.chart import Chart
from app.engine.grid import Square
from app.hop.picking import best_squares
from app.solver.density import density


def hard_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    return best_squares(chart, density(chart), size, rng)
