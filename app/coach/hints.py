"""Hints: Master's own choice, and a sentence that says why it is good."""

from random import Random

from app.coach.outlook import Outlook
from app.engine.chart import Chart
from app.engine.english import listed
from app.engine.grid import Square, squares_of
from app.hop import Level, choose_volley
from app.solver import odds

_TOLERANCE = 0.02
_ABOUT_EQUAL = 0.01


def masters_choice(chart: Chart, size: int, seed: str) -> tuple[Square, ...]:
    """The same for the same seed and turn, so that the review suggests what the hint did."""
    return choose_volley(Level.MASTER, chart, size, Random(f"{seed}:{len(chart.reports)}"))


def hint(chart: Chart, size: int, seed: str) -> tuple[tuple[Square, ...], str]:
    squares = masters_choice(chart, size, seed)
    outlook = Outlook(chart, odds(chart, tolerance=_TOLERANCE))
    return squares, why_square(outlook, *squares) if size == 1 else why_volley(outlook, squares)


def why_square(outlook: Outlook, square: Square) -> str:
    name, chances = outlook.names[square], outlook.chances
    chance = f"Chance of a hit: {outlook.chance(square)}."
    if outlook.is_boat(square):
        return f"There must be a boat at {name}: nothing else fits what you know."
    if lead := outlook.lead_to(square):
        clue = "carries on your line of hits" if lead.in_line else f"is by your hit at {lead.hit}"
        return f"{name} {clue}. {chance}"
    likeliest = max(chances[other] for other in squares_of(outlook.chart.unfired))
    if chances[square] >= likeliest - _ABOUT_EQUAL:
        return f"{name} is one of the likeliest squares for a boat. {chance}"
    if boats := outlook.boats_that_reach(square):
        return f"{name} helps to corner the {outlook.boat_names[boats[0]]}. {chance}"
    return f"I would fire at {name}."


def why_volley(outlook: Outlook, squares: tuple[Square, ...]) -> str:
    chart = outlook.chart
    names = [outlook.names[square] for square in sorted(squares)]
    these = listed(names) if len(names) <= 5 else "These shots"
    sure = sum(map(outlook.is_boat, squares))
    if sure == chart.hits_needed:
        return f"{these} will sink all that is left."
    if sure == len(squares):
        return f"{these} are all sure to hit."
    if boat := outlook.boat_probed(squares):
        return f"{these} will help to show where the {boat} lies."
    if chart.hits_needed <= len(squares):
        return f"{these} give you a chance to sink all that is left."
    return f"{these} are spots where boats may hide, so the answer will tell you a lot."
