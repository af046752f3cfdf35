"""Master's advice to a person: it either looks right on the lake, or comes with a reason."""

from random import Random

from app.coach.analysis import Analysis, Volley
from app.coach.worth import VolleyScorer
from app.engine import Message, Square, squares_of
from app.engine.messages import chance_of, message
from app.hop import best_volley
from app.hop.master import shot_scores
from app.hop.picking import best_square
from app.hop.prospects import Prospects

_ABOUT_AS_LIKELY = 0.03
_CLEARLY_LIKELIER = 0.04
_CLEARLY_MORE_BITS = 0.1
_SHOWN_AS_MORE = 0.01  # so that two chances differ when they are rounded


def advice(analysis: Analysis, size: int, seed: str) -> Volley:
    """The same for the same seed and turn, so that the review suggests what the hint did."""
    chart = analysis.chart
    rng = Random(f"{seed}:{len(chart.reports)}")
    if size == 1:
        choices = _natural_shots(analysis)
        scores = shot_scores(Prospects.of(chart, style=None, memory=b""))
        return (choices[best_square(scores[choices], rng.choice)],)
    volley = best_volley(chart, size, rng)
    if _passed_over(analysis, volley) is None or why_it_looks_odd(analysis, volley):
        return volley
    return _likeliest(analysis, size)


def why_it_looks_odd(analysis: Analysis, volley: Volley) -> Message | None:
    """Why a shot leaves a hit alone, or a volley a likelier square. None if there is no saying."""
    if len(volley) == 1:
        return _why_not_by_a_hit(analysis, *volley)
    if (likelier := _passed_over(analysis, volley)) is None:
        return None
    if finish := chance_to_finish(analysis, volley):
        return finish
    square, squares = analysis.name(likelier), analysis.names(volley)
    likeliest = _likeliest(analysis, len(volley))
    tells_more = VolleyScorer(analysis).leaves_less_doubt(volley, likeliest, _CLEARLY_MORE_BITS)
    if tells_more and analysis.is_boat(likelier):
        return message("hint_sure_can_wait", square=square, squares=squares)
    if (boat := analysis.boat_probed(volley)) is not None:
        name = analysis.boat_name(boat)
        return message("hint_probes_first", square=square, squares=squares, boat=name)
    return message("hint_tells_more", squares=squares) if tells_more else None


def chance_to_finish(analysis: Analysis, volley: Volley) -> Message | None:
    """That the volley will or may win. None if it cannot."""
    squares, chance = analysis.names(volley), analysis.finishing_chance(volley)
    if chance == 1:
        return message("hint_will_finish", squares=squares)
    return message("hint_may_finish", squares=squares, chance=chance_of(chance)) if chance else None


def about_as_likely_as_any(analysis: Analysis) -> list[Square]:
    chances, unfired = analysis.chances, squares_of(analysis.chart.unfired)
    best = max(chances[square] for square in unfired)
    least = max(best - _ABOUT_AS_LIKELY, best / 2)  # on a vast lake, three points is all there is
    return [square for square in unfired if chances[square] >= least]


def _natural_shots(analysis: Analysis) -> list[Square]:
    """Of the likeliest squares, the sure hits, or else those next to a hit, or else all."""
    likely = about_as_likely_as_any(analysis)
    return [*filter(analysis.is_boat, likely)] or [*filter(analysis.lead_to, likely)] or likely


def _likeliest(analysis: Analysis, size: int) -> Volley:
    unfired = squares_of(analysis.chart.unfired)
    return tuple(sorted(unfired, key=analysis.chances.__getitem__, reverse=True)[:size])


def _passed_over(analysis: Analysis, volley: Volley) -> Square | None:
    """The likeliest square outside the volley, if it is clearly likelier than one inside."""
    enough = min(analysis.chances[square] for square in volley) + _CLEARLY_LIKELIER
    outside = (square for square in _likeliest(analysis, len(volley)) if square not in volley)
    return next((square for square in outside if analysis.chances[square] > enough), None)


def _why_not_by_a_hit(analysis: Analysis, square: Square) -> Message | None:
    chart, chances = analysis.chart, analysis.chances
    if analysis.is_boat(square) or analysis.lead_to(square):
        return None
    by_hits = squares_of(chart.rules.onward(chart.hits & ~chart.wrecks) & chart.unfired)
    leads = {other: lead for other in by_hits if (lead := analysis.lead_to(other))}
    best = max(leads, key=chances.__getitem__, default=None)
    if best is None or chances[best] > chances[square] - _SHOWN_AS_MORE:
        return None
    return message(
        "hint_past_hit",
        hit=analysis.name(leads[best].hit),
        other=analysis.name(best),
        other_chance=analysis.chance(best),
        square=analysis.name(square),
        chance=analysis.chance(square),
    )
