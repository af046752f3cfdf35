"""From a chart to the odds on every square."""

from app.solver.consistency import Contradiction
from app.solver.counting import Odds, first_impossible, odds

__all__ = ["Contradiction", "Odds", "first_impossible", "odds"]
