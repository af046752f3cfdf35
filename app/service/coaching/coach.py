"""The coach, for seated players. Its thinking runs in the workers."""

from collections.abc import Sequence
from contextlib import suppress

from app.coach.assistant import Finding, findings
from app.coach.hints import hint
from app.coach.puzzles import PracticeMode
from app.coach.review import Verdict, skill, worst_moments
from app.coach.slips import costs_of
from app.engine import Chart, NotAllowed
from app.service.coaching.practice import PastMove, Practice
from app.service.coaching.review import Reviews, shooter_at
from app.service.coaching.slips import GameCosts, SlipLog
from app.service.core import Core, NotFound, Player
from app.service.core.jobs import CachedJob
from app.service.games import Kind, SeatView
from app.service.games.play import Play
from app.service.games.records import Records
from app.service.games.views import Hint

MOST_CHARTS_REMEMBERED = 256


class Coach:
    def __init__(self, core: Core, records: Records, play: Play) -> None:
        self._records = records
        self._play = play
        self._documents = core.documents
        core.players.keep(SlipLog, SlipLog.merged_into)
        self._workers = workers = core.workers
        self.reviews = Reviews(workers)
        self.practice = Practice(core, play)
        self._findings: CachedJob[Chart, tuple[Finding, ...]] = CachedJob(
            lambda chart: workers.move_under(chart.rules, findings, chart), MOST_CHARTS_REMEMBERED
        )

    async def findings(self, game: SeatView) -> tuple[Finding, ...]:
        if not game.notebook.assistant or game.view.phase != "battle":
            return ()
        return await self._findings(game.view.your_chart)

    def findings_already_given(self, game: SeatView) -> tuple[Finding, ...]:
        """The cached findings. Empty if this server never gave them, or has forgotten."""
        given = self._findings.results
        return given.get(game.view.your_chart, ()) if game.notebook.assistant else ()

    async def hint(self, game_id: str, player: Player) -> SeatView:
        """The game with a hint. Asking again before firing gives the same one, uncounted."""
        game = await self._play.look(game_id, player)
        view = game.view
        if not game.mode.hints:
            raise NotAllowed("no_hints")
        if view.phase != "battle":
            raise NotAllowed("wrong_phase", "hints_are_for_battle")
        if game.notebook.hint:
            return game
        squares, reason = await self._workers.move_under(
            view.rules, hint, view.your_chart, view.shots_allowed, game.id
        )
        return await self._play.take_hint(game_id, player, Hint(squares, reason), game.version)

    def prepare_review(self, game: SeatView) -> None:
        """Start on the review of a game that has just ended."""
        if game.view.their_layout and game.skill is None:
            self.reviews.prepare(shooter_at(game))

    async def learn_from(self, player: Player, game: SeatView, verdicts: Sequence[Verdict]) -> None:
        """Keep the Skill and slips of the player's own side, and at first its worst moments."""
        score = skill(verdicts, game.notebook.hinted)
        if score is None or game.kind is Kind.ONE_DEVICE:
            return
        costs = GameCosts(game.moved, game.id, costs_of(verdicts, game.notebook.hinted))
        await self._documents.update(SlipLog(id=player.id), lambda log: log.plus([costs]))
        if score == game.skill:
            return
        if game.skill is None:
            mode = PracticeMode.of(game.view.rules)
            moves = [PastMove(mode, game.id, index + 1) for index in worst_moments(verdicts)]
            await self.practice.note_mistakes(player, moves)
        await self._play.note_skill(game.id, player, score)

    async def slips(self, player: Player) -> SlipLog:
        return await self._documents.get(SlipLog, player.id) or SlipLog(id=player.id)

    async def catch_up(self, player: Player, wait: float) -> bool:
        """Learn from one charted game that has yet to be judged. True if there is none."""
        slips = await self.slips(player)
        for point in await self._records.skills(player):
            if point.skill is None or slips.lacks(point):
                with suppress(NotFound, NotAllowed):  # damaged, or its fleet is still secret
                    game = await self._play.look(point.game_id, player)
                    progress = await self.reviews.verdicts_so_far(shooter_at(game), wait)
                    if progress.results:
                        await self.learn_from(player, game, progress.results)
                    return False
        return True

    def close(self) -> None:
        self.reviews.close()
        self.practice.close()
