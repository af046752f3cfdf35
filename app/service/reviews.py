"""What a review needs worked out, as plans for `Studies`."""

from collections.abc import Iterator
from functools import partial

from app.coach.review import Verdict, is_large, judge
from app.coach.trials import Lengths, Trial, run
from app.engine.chart import Chart
from app.engine.errors import NotAllowed
from app.engine.rules import Rules
from app.engine.view import Side
from app.hop import Level
from app.service.studies import Job, Plan
from app.service.table import Table


def verdicts_plan(table: Table, shooter: Side) -> Plan[Verdict]:
    """One job for each volley."""
    _require_over(table)
    yours = shooter == "you"
    final = table.view.your_chart if yours else table.view.their_chart
    by_master = not yours and table.level is Level.MASTER

    def jobs() -> Iterator[Job[Verdict]]:
        chart = Chart(final.rules)
        for report in final.reports:
            yield partial(judge, chart, report, table.id, by_master)
            chart = chart.after(report)

    return Plan(("verdicts", table.id, table.seat if yours else 1 - table.seat), jobs)


def trials_plan(table: Table) -> Plan[Lengths]:
    """Master against their fleet, with volleys as large as yours were, and Hard against yours."""
    _require_over(table)
    view, rules = table.view, table.view.rules
    masters, hards = (2, 8) if is_large(rules) else (8, 40)
    sizes = tuple(len(report.shots) for report in view.your_chart.reports)
    trials = (
        Trial(Level.MASTER, rules, view.their_layout, masters, table.id, sizes),
        Trial(Level.HARD, rules, view.your_layout, hards, table.id),
    )
    return Plan(("trials", table.id, table.seat), lambda: [partial(run, t) for t in trials])


def shuffles_plan(rules: Rules) -> Plan[Lengths]:
    """Hard against shuffled fleets. Every game under these rules shares it."""
    trial = Trial(Level.HARD, rules, None, 16 if is_large(rules) else 160, "shuffled")
    return Plan(("shuffles", rules), lambda: [partial(run, trial)])


def _require_over(table: Table) -> None:
    if table.view.phase != "over":
        raise NotAllowed("wrong_phase", "The review is ready once the game is over.")
