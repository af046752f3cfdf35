"""The review: each volley judged by what could be known before it, and skill apart from luck."""

from array import array
from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from app.coach.hints import masters_choice
from app.coach.lessons import Lesson, Volley, lesson
from app.coach.outlook import Outlook
from app.coach.worth import Scales
from app.engine.chart import Chart
from app.engine.report import Report
from app.engine.rules import Rules
from app.hop import Level, choose_volley
from app.solver import odds

MOMENTS = 3
GOOD_SCORE = 0.75
_TOLERANCE, _ROUGH_TOLERANCE = 0.02, 0.03
_LARGE = 1_500  # boats times squares
_NOISE = 0.015  # a smaller gap between two chances may be only the sampling


class Verdict(NamedTuple):
    report: Report
    chances: Sequence[float]  # of a boat on each square, before the volley
    suggested: Volley
    score: float  # the volley's worth as a share of the suggested one's, at most 1
    lesson: Lesson | None  # only for a mistake

    @property
    def deserved(self) -> float:
        """The hits that this volley gets on average."""
        return sum(self.chances[square] for square in self.report.squares)

    @property
    def as_suggested(self) -> bool:
        return set(self.report.squares) == set(self.suggested)


class _Inclined(Random):
    """Breaks Master's ties towards a volley, to learn whether he might have fired it."""

    volley: Volley = ()

    def choice(self, seq: Any) -> Any:
        return next((square for square in self.volley if square in seq), seq[0])


def is_large(rules: Rules) -> bool:
    """Whether the odds and the games are so slow that a review should ask for less."""
    return len(rules.fleet) * rules.grid.size > _LARGE


def judge(chart: Chart, report: Report, seed: str, by_master: bool = False) -> Verdict:
    """`chart` is from before the volley. What the volley hit has no bearing on the verdict."""
    tolerance = _ROUGH_TOLERANCE if is_large(chart.rules) else _TOLERANCE
    outlook, fired = Outlook(chart, odds(chart, tolerance=tolerance)), report.squares
    chances = array("f", outlook.chances)  # reviews are cached, and floats take eight times this
    if by_master or _master_might_fire(chart, fired):
        return Verdict(report, chances, fired, 1.0, None)
    suggested, scales = masters_choice(chart, len(fired), seed), Scales(outlook)
    worth, best = scales.worth(fired), scales.worth(suggested)
    if worth >= best or all(map(outlook.is_boat, fired)):  # a sure hit has to be fired some time
        return Verdict(report, chances, suggested, 1.0, None)
    mistake = worth < GOOD_SCORE * best and (best - worth > _NOISE or not worth)
    taught = lesson(outlook, fired, suggested) if mistake else None
    return Verdict(report, chances, suggested, worth / best, taught)


def _master_might_fire(chart: Chart, volley: Volley) -> bool:
    rng = _Inclined(0)
    rng.volley = volley
    return set(choose_volley(Level.MASTER, chart, len(volley), rng)) == set(volley)


def skill(verdicts: Sequence[Verdict]) -> float:
    return fmean(verdict.score for verdict in verdicts)


def luck(verdicts: Sequence[Verdict]) -> float:
    """The hits got, less the hits deserved."""
    return sum(verdict.report.hits - verdict.deserved for verdict in verdicts)


def usual_luck(verdicts: Sequence[Verdict]) -> float:
    """Luck's standard deviation, taking the shots of a volley to be independent."""
    chances = [verdict.chances[s] for verdict in verdicts for s in verdict.report.squares]
    return sqrt(sum(chance * (1 - chance) for chance in chances))


def costliest(verdicts: Sequence[Verdict]) -> list[int]:
    """The indexes of the lowest-scoring mistakes. Among equals, variety decides."""
    tips = {index: verdict.lesson.tip for index, verdict in enumerate(verdicts) if verdict.lesson}
    chosen: list[int] = []

    def rank(index: int) -> tuple[float, bool, int]:
        told_already = any(tips[index] == tips[other] for other in chosen)
        nearest = min((abs(index - other) for other in chosen), default=0)
        return round(verdicts[index].score, 2), told_already, -nearest

    for _ in range(min(MOMENTS, len(tips))):
        chosen.append(min((index for index in tips if index not in chosen), key=rank))
    return chosen
