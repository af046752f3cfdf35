"""Why a volley fell short of a better one."""

from typing import NamedTuple

from app.coach.analysis import Analysis, Volley
from app.coach.marks import Marks
from app.coach.reasons import reason_for
from app.coach.worth import VolleyScorer
from app.engine import Message, Square
from app.engine.messages import Value, chance_of, message

_CLEARLY_MORE_HITS = 0.1  # so that the two figures differ when they are rounded
_CLEARLY_LIKELIER_TO_FINISH = 0.05


class Lesson(NamedTuple):
    tip: Message  # for any game, so it gives no square away
    reason: Message  # about this position


def lesson(analysis: Analysis, fired: Volley, better: Volley) -> Lesson | None:
    """None if nothing true can be said against the volley that was fired."""
    wasted = [square for square in fired if analysis.is_water(square)]
    if len(wasted) > sum(map(analysis.is_water, better)):  # a late volley may have spare shots
        return had_to_be_water(analysis, wasted[0])
    if len(fired) == 1:
        return _about_a_shot(analysis, *fired, *better)
    return _about_a_volley(analysis, fired, better)


def had_to_be_water(analysis: Analysis, square: Square) -> Lesson:
    name = analysis.name(square)
    if analysis.chart.dimmed >> square & 1:
        return _lesson("tip_skip_wrecks", "was_beside_wreck", square=name)
    why = reason_for(Marks.of(analysis.chart), square, holds_boat=False)
    return _lesson("tip_check_room", "was_water", square=name, why=why)


def _lesson(tip: str, reason: str, **values: Value) -> Lesson:
    return Lesson(message(tip), message(reason, **values))


def _about_a_shot(analysis: Analysis, fired: Square, better: Square) -> Lesson:
    both = {
        "square": analysis.name(fired),
        "chance": analysis.chance(fired),
        "better": analysis.name(better),
    }
    if analysis.is_boat(better):
        return _lesson("tip_sure_hit", "was_sure", **both)
    both["better_chance"] = analysis.chance(better)
    lead, followed = analysis.lead_to(better), analysis.lead_to(fired)
    if lead and lead.in_line and not (followed and followed.in_line):
        return _lesson("tip_follow_line", "was_likelier", **both)
    if lead and not followed:
        return _lesson("tip_next_to_hit", "was_by_hit", hit=analysis.name(lead.hit), **both)
    return _lesson("tip_likelier_side" if lead else "tip_most_ways", "was_likelier", **both)


def _about_a_volley(analysis: Analysis, fired: Volley, better: Volley) -> Lesson | None:
    instead = analysis.names(better)
    finish, better_finish = map(analysis.finishing_chance, (fired, better))
    if better_finish - finish >= _CLEARLY_LIKELIER_TO_FINISH:
        chances = {"chance": chance_of(finish), "better_chance": chance_of(better_finish)}
        return _lesson("tip_finish", "could_finish", better=instead, **chances)
    if (boat := analysis.boat_probed(better)) is not None and analysis.boat_probed(fired) is None:
        return _lesson("tip_track", "would_probe", better=instead, boat=analysis.boat_name(boat))
    hits, better_hits = (float(analysis.expected_hits(volley)) for volley in (fired, better))
    if better_hits - hits >= _CLEARLY_MORE_HITS:
        figures = {"hits": hits, "better_hits": better_hits}
        return _lesson("tip_most_ways", "would_hit_more", better=instead, **figures)
    if VolleyScorer(analysis).leaves_less_doubt(better, fired):
        return _lesson("tip_learn", "would_tell_more", better=instead)
    return None
