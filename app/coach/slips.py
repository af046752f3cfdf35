"""The kinds of poor choice, and which kind costs a player the most."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from enum import StrEnum

from app.coach.review import Verdict

FEWEST_GAMES = 5  # from which a player is told what costs them most


class Slip(StrEnum):
    """The values are stored. The first four are the review's mistakes, grouped by their tips."""

    LEFT_HIT = "left_hit"
    NO_ROOM = "no_room"
    POOR_ODDS = "poor_odds"
    WEAK_VOLLEY = "weak_volley"
    ANY = "any"  # of those four
    OFF_COLOUR = "off_colour"  # of the checkerboard
    EASY_TO_FIND = "easy_to_find"  # a fleet that is no better hidden than a shuffle
    WRONG_BOAT = "wrong_boat"  # in solitaire


TIPS = {
    Slip.LEFT_HIT: ("tip_sure_hit", "tip_follow_line", "tip_next_to_hit"),
    Slip.NO_ROOM: ("tip_skip_wrecks", "tip_check_room"),
    Slip.POOR_ODDS: ("tip_most_ways", "tip_likelier_side"),
    Slip.WEAK_VOLLEY: ("tip_finish", "tip_track", "tip_learn"),
}
_BY_TIP = {tip: slip for slip, tips in TIPS.items() for tip in tips}


def slip_in(verdict: Verdict) -> Slip | None:
    return _BY_TIP[verdict.lesson.tip.code] if verdict.lesson else None


def costs_of(verdicts: Sequence[Verdict], hinted: Container[int] = ()) -> dict[Slip, float]:
    """The shots that each kind threw away. A shot worth a quarter of the best wastes the rest."""
    costs: dict[Slip, float] = {}
    for index, verdict in enumerate(verdicts):
        if index not in hinted and (slip := slip_in(verdict)):
            wasted = (1 - verdict.score) * len(verdict.report.shots)
            costs[slip] = round(costs.get(slip, 0) + wasted, 2)
    return costs


def costliest(games: Iterable[Mapping[Slip, float]]) -> Slip | None:
    total = sum(map(Counter, games), Counter[Slip]())
    return next((slip for slip, _ in total.most_common(1)), None)
