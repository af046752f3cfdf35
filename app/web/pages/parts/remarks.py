"""Which face Hop makes, and which line he says.

Both follow from the reports alone, so they give nothing away and a reload gives the same line.
In a battle he keeps no memory of what he has said. Instead a milestone comes once in a game,
and each everyday list has more than ten lines and moves on by at most one for each of your volleys.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain, groupby, zip_longest
from operator import attrgetter
from typing import NamedTuple

from app.engine import Chart, Ending, Report, View
from app.hop import Level
from app.i18n import _, ngettext, say
from app.service.games import Kind, SeatView
from app.web.pages.parts import lines
from app.web.pages.parts.lines import Occasion
from app.web.pages.parts.players import their_name, your_name

_COMEBACK_HITS = 4  # how far behind you must have been
_DRY_SPELL = 10  # volleys without a hit; any fewer, and the line could come again too soon


class Remark(NamedTuple):
    mood: str  # happy, thinking, pleased, splashed or gracious
    line: str


def greetings(returning: bool) -> tuple[str, list[str]]:
    """A mood, and lines for the first screen. A returning player has started a game before."""
    return ("pleased", _each(lines.WELCOMES)) if returning else ("happy", _each(lines.FIRST_WORDS))


def hellos(game: SeatView) -> list[str]:
    """What he may say as a battle begins. Between two people he only says whose turn it is."""
    if game.level:
        return _each([lines.TEMPERS[game.level].hello, *lines.HELLOS])
    if game.kind is Kind.SOLO:
        return [_("Find the hidden boats!"), *_each(lines.HELLOS)]
    return [_your_turn(game)]


def goodbyes(game: SeatView) -> tuple[str, list[str]]:
    """A mood, and what he may say of a finished game. The most fitting line is first."""
    mood, line = remark_on_result(game)
    view = game.view
    won = view.winner == "you" or game.kind is Kind.ONE_DEVICE
    is_a_win = won and view.ended_by is not Ending.ABANDONED
    return mood, [line, *_each(lines.CONGRATULATIONS if is_a_win else lines.FAREWELLS)]


def _each(english: Sequence[str]) -> list[str]:
    return [_(line) for line in english]


def remark_on_battle(game: SeatView, their_turn: Sequence[Report], hello: str = "") -> Remark:
    """`their_turn` is what the opponent has fired since your last volley."""
    view = game.view
    if game.notebook.hint:
        return Remark("thinking", say(game.notebook.hint.reason))
    if view.turn == "opponent":
        return Remark("thinking", _waiting(game))
    if not view.your_chart.reports:
        return Remark("happy", f"{hello or hellos(game)[0]} {_how_to_fire(game)}")
    if their_turn and not game.level:
        return Remark("happy", _your_turn(game))
    return (
        _milestone(view, their_turn, game.level)
        or _on_sinking(view, their_turn, game.level)
        or _small_milestone(view, their_turn, game.level)
        or _everyday(view, their_turn, game.level)
    )


def _waiting(game: SeatView) -> str:
    if game.level:
        return _("Let me think…")
    if game.kind is Kind.LINK and not game.their_name:
        return _("Waiting for your friend…")
    return _("Waiting for %(name)s…", name=their_name(game))


def _your_turn(game: SeatView) -> str:
    if game.kind is Kind.ONE_DEVICE:
        return _("Your turn, %(name)s!", name=your_name(game))
    return _("Your turn!")


def _how_to_fire(game: SeatView) -> str:
    view = game.view
    if game.call_shots:
        return _("Call your shot! Type the square’s name, then press Fire.")
    if not view.rules.salvo:
        return _("Tap a square to fire.")
    return ngettext(
        "Aim at %(num)s square, then Fire.",
        "Aim at %(num)s squares, then Fire.",
        view.shots_allowed,
    )


def _on_your_success(line: str, level: Level | None) -> Remark:
    """He is splashed only when the boats are his."""
    return Remark("splashed" if level else "pleased", line)


def _milestone(view: View, his: Sequence[Report], level: Level | None) -> Remark | None:
    """News that is bigger than a sinking."""
    yours, theirs = view.your_chart, view.their_chart
    last, all_but_one = yours.reports[-1], len(view.rules.fleet) - 1
    you_sank = last.sunk and yours.sinkings == all_but_one
    he_sank = theirs.sinkings == all_but_one and any(report.sunk for report in his)
    if (you_sank or he_sank) and yours.sinkings == theirs.sinkings:
        return Remark("thinking", _("One boat left on each lake. How exciting!"))
    if you_sank:
        return _on_your_success(_("Sunk! Only one boat left to find."), level)
    if he_sank:
        return Remark("thinking", _("You have one boat left. It isn’t over yet!"))
    if level and last.hits and _is_comeback(view, his):
        return Remark("splashed", _("What a comeback! Now you have more hits than I do."))
    return None


def _is_comeback(view: View, his: Sequence[Report]) -> bool:
    """Whether this turn gave you the lead in hits, for the first time since you fell far behind."""
    lead = view.your_chart.hit_count - view.their_chart.hit_count
    gain = view.your_chart.reports[-1].hits - sum(report.hits for report in his)
    if not 0 < lead <= gain:
        return False
    yours, theirs = iter(view.your_chart.reports), iter(view.their_chart.reports)
    lead, was_far_behind = 0, False
    for you_fire in view.shooters:
        if you_fire:  # so this is the lead as a turn began
            if was_far_behind and lead > 0:
                return False
            was_far_behind |= lead <= -_COMEBACK_HITS
        lead += next(yours).hits if you_fire else -next(theirs).hits
    return was_far_behind


def _on_sinking(view: View, his: Sequence[Report], level: Level | None) -> Remark | None:
    """Each of these lines is said once. In a big fleet, the later sinkings pass as hits."""
    yours, sinkings = view.your_chart, view.their_chart.sinkings
    if yours.reports[-1].sunk and yours.sinkings <= len(_lines("you_sank", level)):
        return _on_your_success(_line("you_sank", level, yours, yours.sinkings), level)
    if any(report.sunk for report in his) and sinkings <= len(_lines("hop_sank", level)):
        return Remark("pleased", _line("hop_sank", level, yours, sinkings))
    return None


def _small_milestone(view: View, his: Sequence[Report], level: Level | None) -> Remark | None:
    yours, theirs = view.your_chart, view.their_chart
    if yours.reports[-1].hits:
        line = _notable_hit(yours)
        return _on_your_success(line, level) if line else None
    if his_hits := sum(report.hits for report in his):
        if theirs.hits_needed == 1:
            return Remark("thinking", _("I need just one more hit. Take your best shot!"))
        if theirs.hit_count == his_hits:
            return Remark("pleased", _("I found my first boat!"))
    elif _run_length(yours.reports) == _DRY_SPELL:
        return Remark("gracious", _("The boats are out there. Keep looking!"))
    return None


def _notable_hit(chart: Chart) -> str | None:
    last = chart.reports[-1]
    if chart.hits_needed == 1:
        return _("Just one more hit to go!")
    if _is_perfect(last) and not any(map(_is_perfect, chart.reports[:-1])):
        return _("Every shot in that volley hit!")
    if chart.hit_count == last.hits:
        if chart.rules.again_on_hit:
            return _("Your first hit! Now you fire again.")
        return _("You found your first boat!")
    streak = 0 if chart.rules.salvo else _run_length(chart.reports)
    if streak in lines.STREAKS and streak > _longest_streak(chart.reports[:-streak]):
        return _(lines.STREAKS[streak])
    return None


def _is_perfect(report: Report) -> bool:
    return report.hits == len(report.shots) > 1


def _run_length(reports: Sequence[Report]) -> int:
    """How many of the latest volleys in a row have hit, or in a row have missed."""
    hit = bool(reports[-1].hits)
    unlike = (n for n, report in enumerate(reversed(reports)) if bool(report.hits) != hit)
    return next(unlike, len(reports))


def _longest_streak(reports: Sequence[Report]) -> int:
    runs = groupby(bool(report.hits) for report in reports)
    return max((len(list(run)) for hit, run in runs if hit), default=0)


def _everyday(view: View, his: Sequence[Report], level: Level | None) -> Remark:
    chart = view.your_chart
    hitting_volleys = sum(map(bool, map(attrgetter("hits"), chart.reports)))
    if chart.reports[-1].hits:
        return _on_your_success(_line("you_hit", level, chart, hitting_volleys), level)
    missing_volleys = len(chart.reports) - hitting_volleys
    if any(report.hits for report in his):
        return Remark("pleased", _line("hop_hit", level, chart, missing_volleys))
    return Remark("happy", _line("you_missed", level, chart, missing_volleys))


@cache
def _lines(occasion: Occasion, level: Level | None) -> tuple[str, ...]:
    """The common lines, with the level's own spread among them."""
    common = lines.COMMON[occasion]
    own = lines.TEMPERS[level].lines[occasion] if level else ()
    groups = [common[start : start + 4] for start in range(0, len(common), 4)]
    mixed = chain.from_iterable((*group, line) for group, line in zip_longest(groups, own))
    return tuple(filter(None, mixed))


def _line(occasion: Occasion, level: Level | None, chart: Chart, count: int) -> str:
    """Your first square decides where each list starts, so that games differ."""
    choices = _lines(occasion, level)
    return _(choices[(chart.reports[0].shots[0].square + count) % len(choices)])


def remark_on_result(game: SeatView) -> Remark:
    view = game.view
    forfeited = view.ended_by in (Ending.RESIGNED, Ending.TIMEOUT)
    if forfeited and view.winner == "you" and game.kind is not Kind.ONE_DEVICE:
        # Translators: to the winner, when the other player gave up or ran out of time.
        return Remark("pleased", _("The lake is yours, Captain!"))
    if view.ended_by is Ending.RESIGNED:
        return Remark("gracious", _("The white flag is up. There’s always next time!"))
    if view.ended_by is Ending.TIMEOUT:
        return Remark("gracious", _("Time ran out. There’s always next time!"))
    if view.ended_by is Ending.OUT_OF_SHOTS:
        return Remark("gracious", _("That was the last shot. Shall we try again?"))
    if view.ended_by is Ending.ABANDONED:
        return Remark("gracious", _("This game was left unfinished."))
    if game.kind is Kind.SOLO:
        return Remark("pleased", _("You found every boat!"))
    if not game.level:
        return Remark("pleased", _("What a battle! Well played, both of you."))
    if view.winner == "you":
        if view.their_chart.hits_needed == 1:
            return Remark("gracious", _("You won, and I was just one hit away. What a finish!"))
        return Remark("gracious", _(lines.TEMPERS[game.level].you_won))
    if view.your_chart.hits_needed == 1:
        return Remark("gracious", _("So close! You were just one hit away."))
    return Remark("happy", _(lines.TEMPERS[game.level].hop_won))
