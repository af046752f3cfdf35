"""The review's words. They name nobody, so that they suit either side's shots."""

from app.coach.review import Verdict
from app.coach.words import percent
from app.engine.chart import Chart
from app.engine.english import listed
from app.engine.grid import Grid, squares_of
from app.web.pages.words.remarks import Remark

_SKILL_TITLES = ((95, "Masterly"), (85, "Sharp-eyed"), (70, "Steady"), (0, "Learning the ropes"))
_MOST_NAMED = 5
_CLEARLY_LIKELIER = 0.04


def remark_on_volley(chart: Chart, verdict: Verdict) -> Remark:
    """`chart` is from before the volley."""
    mood, line = _judgement(chart.rules.grid, verdict)
    if not chart.reports:
        line += " The brighter a square, the likelier a boat."
    elif _passes_over_the_likeliest(chart, verdict):
        line += " Master plans ahead, so his star isn’t always on the likeliest square."
    return Remark(mood, line)


def _passes_over_the_likeliest(chart: Chart, verdict: Verdict) -> bool:
    if verdict.lesson or len(verdict.suggested) > 1:
        return False
    likeliest = max(verdict.chances[square] for square in squares_of(chart.unfired))
    return likeliest - verdict.chances[verdict.suggested[0]] > _CLEARLY_LIKELIER


def _judgement(grid: Grid, verdict: Verdict) -> Remark:
    if verdict.lesson:
        return Remark("thinking", f"{verdict.lesson.tip}! {verdict.lesson.reason}")
    prospect, pick = _prospect(verdict), _masters_pick(grid, verdict)
    if verdict.as_suggested:
        return Remark("pleased", f"Just what Master would do! {prospect}")
    if verdict.score == 1:
        return Remark("pleased", f"As good as Master’s pick, {pick}. {prospect}")
    return Remark("happy", f"A fair try. {prospect} Master would pick {pick}.")


def _prospect(verdict: Verdict) -> str:
    squares = verdict.report.squares
    if len(squares) > 1:
        return f"On average these squares bring {verdict.deserved:.1f} hits."
    if verdict.deserved == 1:
        return "It was sure to hit."
    return f"The chance of a hit was {percent(verdict.deserved)}."


def _masters_pick(grid: Grid, verdict: Verdict) -> str:
    squares = verdict.suggested
    if len(squares) == 1:
        return f"{grid.names[squares[0]]} ({percent(verdict.chances[squares[0]])})"
    return listed([grid.names[s] for s in squares]) if len(squares) <= _MOST_NAMED else "the stars"


def skill_title(skill: int) -> str:
    return next(title for least, title in _SKILL_TITLES if skill >= least)


def luck_title(luck: float, usual: float) -> str:
    """`usual` is the standard deviation, so about one game in seven is very lucky or unlucky."""
    if abs(luck) <= max(usual / 2, 0.1):
        return "About even"
    return f"{'Very' if abs(luck) > 1.5 * usual else 'A bit'} {'lucky' if luck > 0 else 'unlucky'}"


def signed(luck: float) -> str:
    """`+2.4`, `-0.7` with a true minus sign, or `0.0`."""
    size = f"{abs(luck):.1f}"
    return size if size == "0.0" else ("+" if luck > 0 else "\N{MINUS SIGN}") + size
