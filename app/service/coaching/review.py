"""Reviews of finished games, worked out as small jobs and kept only in a cache."""

import asyncio
from collections.abc import Iterator
from functools import partial
from statistics import fmean
from typing import NamedTuple

from app.coach.analysis import Volley, is_large
from app.coach.review import JudgedVolley, Verdict, judge, luck, skill, usual_luck, weigh
from app.coach.trials import Hiding, Lengths, Trial, compare, play
from app.engine import Chart, Layout, NotAllowed, Rules
from app.engine.rules import AFLOAT
from app.engine.view import Side
from app.hop import Level
from app.service.core.jobs import Job, Jobs, Plan, Progress
from app.service.core.workers import WorkerPool
from app.service.games import SeatView

# Trial games, on an ordinary lake and on a large one.
_BY_MASTER, AT_OWN_FLEET, AT_SHUFFLES = (12, 2), (40, 8), (160, 16)


class Shooter(NamedTuple):
    """One side of a finished game."""

    game_id: str
    seat: int
    level: Level | None  # set when this is Hop
    chart: Chart
    own_fleet: Layout  # empty in a solo game
    target: Layout
    hinted: frozenset[int] = frozenset()  # the indexes of the volleys that followed a hint
    hints: int = 0  # taken, whether they were followed or not
    assisted: bool = False

    def chart_before(self, index: int) -> Chart:
        return Chart.of(self.chart.rules, self.chart.reports[:index])


class Score(NamedTuple):
    skill: int | None  # from 0 to 100; None if too few volleys were judged
    luck: float  # the hits got, less the hits deserved
    usual_luck: float  # its standard deviation


class Comparison(NamedTuple):
    """The trial games, all with volleys as large as the shooter's."""

    played: int
    games: int
    masters: Lengths | None  # at the same target, once all are played
    hiding: Hiding | None  # the same, and never in a solo game


def shooter_at(game: SeatView, side: Side = "you") -> Shooter:
    view = game.view
    if view.their_layout is None:
        reason = "still_private" if game.fleet_is_secret else "review_needs_the_end"
        raise NotAllowed("wrong_phase", reason)
    yours, theirs = view.your_layout, view.their_layout
    if side == "opponent":
        return Shooter(game.id, 1 - game.seat, game.level, view.their_chart, theirs, yours)
    notebook = game.notebook
    hinted = frozenset(index for index in notebook.hinted if index < len(view.your_chart.reports))
    hints = notebook.hints_taken - (len(notebook.hinted) - len(hinted))  # one may have gone unused
    aids = hinted, hints, notebook.assisted
    return Shooter(game.id, game.seat, None, view.your_chart, yours, theirs, *aids)


def score_of(shooter: Shooter, verdicts: tuple[Verdict, ...]) -> Score:
    return Score(skill(verdicts, shooter.hinted), luck(verdicts), usual_luck(verdicts))


class Reviews:
    """A call with `wait` waits up to that many seconds, and asking keeps the work going.

    The others take as long as they need, and raise `Unavailable` if the workers are too busy.
    """

    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._jobs = Jobs(workers)

    def prepare(self, shooter: Shooter) -> None:
        """Start on the review of a game that has just ended, if there is nothing else to do."""
        self._jobs.begin_if_idle(_verdicts_plan(shooter))

    async def verdicts(self, shooter: Shooter) -> tuple[Verdict, ...]:
        return await self._jobs.finish(_verdicts_plan(shooter))

    async def verdicts_so_far(self, shooter: Shooter, wait: float) -> Progress[Verdict]:
        return await self._jobs.follow(_verdicts_plan(shooter), wait)

    async def par(self, rules: Rules, fleet: Layout) -> float:
        """Master's mean volleys to sink this fleet. It is the same on every server, and cached."""
        return fmean(await self._jobs.finish(_masters_plan(rules, fleet)._replace(urgent=True)))

    async def comparison_so_far(self, shooter: Shooter, wait: float) -> Comparison:
        rules, sizes = shooter.chart.rules, _volley_sizes(shooter.chart)
        plans = [_masters_plan(rules, shooter.target, sizes)]
        if shooter.own_fleet.boats:
            own = Trial(Level.HARD, rules, shooter.own_fleet, "own", sizes)
            shuffled = Trial(Level.HARD, rules, None, "shuffled", sizes)
            plans += [_trials_plan(own, AT_OWN_FLEET), _trials_plan(shuffled, AT_SHUFFLES)]
        so_far = await asyncio.gather(*(self._jobs.follow(plan, wait) for plan in plans))
        played, games = sum(part.done for part in so_far), sum(part.total for part in so_far)
        if played < games:
            return Comparison(played, games, None, None)
        masters, *by_hard = (part.results or () for part in so_far)
        return Comparison(played, games, masters, compare(*by_hard) if by_hard else None)

    async def try_again(self, shooter: Shooter, index: int, volley: Volley) -> JudgedVolley:
        """How the review would have judged another volley in place of this one."""
        chart = shooter.chart_before(index)
        return await self._workers.background(weigh, chart, volley, shooter.game_id)

    def close(self) -> None:
        self._jobs.close()


def _verdicts_plan(shooter: Shooter) -> Plan[Verdict]:
    """One job for each volley."""

    def jobs() -> Iterator[Job[Verdict]]:
        chart = Chart(shooter.chart.rules)
        for report in shooter.chart.reports:
            yield partial(judge, chart, report, shooter.game_id)
            chart = chart.after(report)

    return Plan(("verdicts", shooter.game_id, shooter.seat), jobs, urgent=True)


def _volley_sizes(chart: Chart) -> tuple[int, ...]:
    """Empty unless they shrank, so that games can share their trials."""
    sizes = tuple(len(report.shots) for report in chart.reports)
    shrank = chart.rules.shots == AFLOAT and any(size < len(chart.rules.fleet) for size in sizes)
    return sizes if shrank else ()


def _masters_plan(rules: Rules, fleet: Layout, sizes: tuple[int, ...] = ()) -> Plan[int]:
    return _trials_plan(Trial(Level.MASTER, rules, fleet, "par", sizes), _BY_MASTER)


def _trials_plan(trial: Trial, games: tuple[int, int]) -> Plan[int]:
    def jobs() -> Iterator[Job[int]]:
        for game in range(games[is_large(trial.rules)]):
            yield partial(play, trial._replace(seed=f"{trial.seed}:{game}"))

    return Plan(trial, jobs)
