"""The coach, for seated players. Its thinking runs in the thinker's workers."""

import asyncio

from app.coach.assistant import Finding, findings
from app.coach.hints import hint
from app.coach.record import Praise, praise
from app.coach.review import Verdict
from app.engine.chart import Chart
from app.engine.errors import NotAllowed
from app.service.lobby import Lobby
from app.service.play import Play
from app.service.reviews import (
    Practice,
    Shooter,
    practice_from,
    shooter_at,
    shuffles_plan,
    trials_plan,
    verdicts_plan,
)
from app.service.studies import Progress, Studies
from app.service.table import Hint, Table
from app.service.thinker import Thinker

__all__ = ["Coach", "Praise"]

MOST_CHARTS_REMEMBERED = 256


class Coach:
    def __init__(self, lobby: Lobby, play: Play, thinker: Thinker) -> None:
        self._lobby = lobby
        self._play = play
        self._thinker = thinker
        self._studies = Studies(thinker)
        self._findings: dict[Chart, tuple[Finding, ...]] = {}  # oldest first

    async def findings(self, table: Table) -> tuple[Finding, ...]:
        if not table.notebook.assistant or table.view.phase != "battle":
            return ()
        chart = table.view.your_chart
        if chart not in self._findings:
            self._findings[chart] = await self._thinker.move(findings, chart)
            if len(self._findings) > MOST_CHARTS_REMEMBERED:
                del self._findings[next(iter(self._findings))]
        return self._findings[chart]

    def findings_already_given(self, table: Table) -> tuple[Finding, ...]:
        """Empty if this server never gave them, or has forgotten."""
        return self._findings.get(table.view.your_chart, ()) if table.notebook.assistant else ()

    async def hint(self, game_id: str, secret: str) -> Table:
        """Asking again before firing gives the same hint, and is not counted twice."""
        table = await self._play.look(game_id, secret)
        view = table.view
        if table.level is None:
            raise NotAllowed("no_hints", "There are no hints between friends.")
        if view.phase != "battle":
            raise NotAllowed("wrong_phase", "Hints are for the battle.")
        if table.notebook.hint:
            return table
        squares, reason = await self._thinker.move(
            hint, view.your_chart, view.shots_allowed, table.id
        )
        return await self._play.take_hint(game_id, secret, Hint(squares, reason), table.version)

    async def praise(self, secret: str, table: Table) -> Praise:
        """Against the games that ended before this one, so an old end screen stays as it was."""
        if table.level is None or table.view.phase != "over":
            return Praise()
        finished = [game for game in await self._lobby.games_of(secret) if game.phase == "over"]
        for index, game in enumerate(finished):
            if game.game_id == table.id:
                return praise(game, finished[index + 1 :])
        return Praise()

    def prepare_review(self, table: Table) -> None:
        """Start on the review of a game that has just ended."""
        self._studies.begin_if_idle(verdicts_plan(shooter_at(table, "you")))

    async def review(self, shooter: Shooter) -> tuple[Verdict, ...]:
        """However long it takes."""
        return await self._studies.finish(verdicts_plan(shooter))

    async def review_so_far(self, shooter: Shooter, patience: float) -> Progress[Verdict]:
        """Waits up to `patience` seconds. Asking keeps the work going."""
        return await self._studies.follow(verdicts_plan(shooter), patience)

    async def practice_so_far(self, shooter: Shooter, patience: float) -> Practice:
        """Waits up to `patience` seconds. Asking keeps the practice games going."""
        rules = shooter.chart.rules
        trials, shuffles = await asyncio.gather(
            self._studies.follow(trials_plan(shooter), patience),
            self._studies.follow(shuffles_plan(rules), patience),
        )
        return practice_from(rules, trials, shuffles)

    def close(self) -> None:
        self._studies.close()
