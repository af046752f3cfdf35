"""The review: each volley judged by what could be known before it, and skill apart from luck."""

from array import array
from collections.abc import Container, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from app.coach.advice import advice, why_it_looks_odd
from app.coach.analysis import Analysis, Volley
from app.coach.lessons import Lesson, lesson
from app.coach.worth import VolleyScorer
from app.engine import Chart, Message, Report
from app.hop import is_best_volley

MOMENTS = 3
FEWEST_FOR_SKILL = 5  # judged volleys; one miss at a good square would score 100
GOOD_SCORE = 0.75
# A smaller gap in worth may be only the sampling, or for a volley the estimate of its news.
_NOISE_OF_A_SHOT, _NOISE_OF_A_VOLLEY = 0.015, 0.3


class JudgedVolley(NamedTuple):
    """How good a volley is, before its answer is known."""

    chances: Sequence[float]  # of a boat on each square
    suggested: Volley
    score: float  # the volley's worth as a share of the suggested one's, at most 1
    lesson: Lesson | None  # only for a mistake
    why_suggested: Message | None = None  # only where that may look wrong


class Verdict(NamedTuple):
    """A `JudgedVolley` that was fired."""

    report: Report
    chances: Sequence[float]
    suggested: Volley
    score: float
    lesson: Lesson | None
    why_suggested: Message | None = None

    @property
    def deserved(self) -> float:
        """The hits that this volley gets on average."""
        return sum(self.chances[square] for square in self.report.squares)

    @property
    def as_suggested(self) -> bool:
        return set(self.report.squares) == set(self.suggested)


def weigh(chart: Chart, volley: Volley, seed: str) -> JudgedVolley:
    analysis = Analysis.of(chart)
    chances = array("f", analysis.chances)  # reviews are cached, and floats take eight times this
    suggested = advice(analysis, len(volley), seed)
    faultless = JudgedVolley(chances, suggested, 1.0, None, why_it_looks_odd(analysis, suggested))
    # A sure hit must be fired some time, and Master himself may play otherwise than he advises.
    if all(map(analysis.is_boat, volley)) or is_best_volley(chart, volley):
        return faultless
    worth, best = map(VolleyScorer(analysis).worth, (volley, suggested))
    if worth >= best or set(volley) == set(suggested):
        return faultless
    noise = _NOISE_OF_A_SHOT if len(volley) == 1 else _NOISE_OF_A_VOLLEY
    mistake = worth < GOOD_SCORE * best and (best - worth > noise or not worth)
    taught = lesson(analysis, volley, suggested) if mistake else None
    if mistake and not taught:
        return faultless
    judged = faultless._replace(score=worth / best, lesson=taught)
    is_explained = taught and taught.reason == judged.why_suggested
    return judged._replace(why_suggested=None) if is_explained else judged


def judge(chart: Chart, report: Report, seed: str) -> Verdict:
    """`chart` is from before the volley. What the volley hit has no bearing on its score.

    But there is nothing to learn from the volley that won, so it is never a mistake.
    """
    verdict = Verdict(report, *weigh(chart, report.squares, seed))
    return verdict._replace(lesson=None) if report.hits == chart.hits_needed else verdict


def skill(
    verdicts: Sequence[Verdict], hinted: Container[int] = (), fewest: int = FEWEST_FOR_SKILL
) -> int | None:
    """From 0 to 100, without the volleys whose indexes are `hinted`. None if too few are left."""
    scores = [verdict.score for index, verdict in enumerate(verdicts) if index not in hinted]
    return int(100 * fmean(scores) + 0.5) if len(scores) >= fewest else None


def luck(verdicts: Sequence[Verdict]) -> float:
    """The hits got, less the hits deserved."""
    return sum(verdict.report.hits - verdict.deserved for verdict in verdicts)


def usual_luck(verdicts: Sequence[Verdict]) -> float:
    """Luck's standard deviation, taking the shots of a volley to be independent."""
    chances = [verdict.chances[s] for verdict in verdicts for s in verdict.report.squares]
    return sqrt(sum(chance * (1 - chance) for chance in chances))


def worst_moments(verdicts: Sequence[Verdict]) -> list[int]:
    """The indexes of the lowest-scoring mistakes, worst first, each with a different tip."""
    worst_by_tip: dict[str, int] = {}
    for index, verdict in sorted(enumerate(verdicts), key=lambda item: item[1].score):
        if verdict.lesson:
            worst_by_tip.setdefault(verdict.lesson.tip.code, index)
    return list(worst_by_tip.values())[:MOMENTS]
