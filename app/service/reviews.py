"""What a review needs worked out, as plans for `Studies`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from app.coach.review import Verdict, is_large, judge
from app.coach.trials import Comparison, Trial, compare, play
from app.engine.chart import Chart
from app.engine.errors import NotAllowed
from app.engine.layout import Layout
from app.engine.rules import Rules
from app.engine.view import Side
from app.hop import Level
from app.service.studies import Job, Plan, Progress
from app.service.table import Table


class Shooter(NamedTuple):
    """One side of a finished game."""

    game_id: str
    seat: int
    level: Level | None  # set when this is Hop
    chart: Chart
    own_fleet: Layout
    target: Layout


class Practice(NamedTuple):
    played: int
    games: int
    comparison: Comparison | None  # once all are played


class _Games(NamedTuple):
    by_master: int
    at_own_fleet: int
    at_shuffles: int


def shooter_at(table: Table, side: Side) -> Shooter:
    view = table.view
    if not view.their_layout:
        raise NotAllowed("wrong_phase", "The review is ready once the game is over.")
    yours, theirs = view.your_layout, view.their_layout
    if side == "you":
        return Shooter(table.id, table.seat, None, view.your_chart, yours, theirs)
    return Shooter(table.id, 1 - table.seat, table.level, view.their_chart, theirs, yours)


def verdicts_plan(shooter: Shooter) -> Plan[Verdict]:
    """One job for each volley."""

    def jobs() -> Iterator[Job[Verdict]]:
        chart = Chart(shooter.chart.rules)
        for report in shooter.chart.reports:
            yield partial(judge, chart, report, shooter.game_id, shooter.level is Level.MASTER)
            chart = chart.after(report)

    return Plan(("verdicts", shooter.game_id, shooter.seat), jobs, urgent=True)


def trials_plan(shooter: Shooter) -> Plan[int]:
    """Master at the same target with volleys as large, and then Hard at the shooter's own fleet."""
    rules, seed = shooter.chart.rules, shooter.game_id

    def jobs() -> Iterator[Job[int]]:
        games = _games_for(rules)
        sizes = tuple(len(report.shots) for report in shooter.chart.reports)
        yield from _repeat(Trial(Level.MASTER, rules, shooter.target, seed, sizes), games.by_master)
        yield from _repeat(Trial(Level.HARD, rules, shooter.own_fleet, seed), games.at_own_fleet)

    return Plan(("trials", shooter.game_id, shooter.seat), jobs)


def shuffles_plan(rules: Rules) -> Plan[int]:
    """Hard against shuffled fleets. Every game under these rules shares it."""
    trial = Trial(Level.HARD, rules, None, "shuffled")
    return Plan(("shuffles", rules), partial(_repeat, trial, _games_for(rules).at_shuffles))


def practice_from(rules: Rules, trials: Progress[int], shuffles: Progress[int]) -> Practice:
    comparison, masters = None, _games_for(rules).by_master
    if trials.results and shuffles.results:
        comparison = compare(trials.results[:masters], trials.results[masters:], shuffles.results)
    return Practice(trials.done + shuffles.done, trials.total + shuffles.total, comparison)


def _games_for(rules: Rules) -> _Games:
    return _Games(2, 8, 16) if is_large(rules) else _Games(12, 40, 160)


def _repeat(trial: Trial, games: int) -> Iterator[Job[int]]:
    return (partial(play, trial._replace(seed=f"{trial.seed}:{game}")) for game in range(games))
