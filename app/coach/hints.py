"""Hints: Master's own choice, and a sentence that says why it is good."""

from random import Random

from app.coach.words import first_that_fits, listed
from app.engine.chart import Chart
from app.engine.grid import Square
from app.hop import Level, choose_volley


def hint(chart: Chart, size: int, rng: Random) -> tuple[tuple[Square, ...], str]:
    squares = choose_volley(Level.MASTER, chart, size, rng)
    names = listed(chart.rules.grid.names[square] for square in squares)
    return squares, first_that_fits(f"I would fire at {names}.", "I would fire at these.")
