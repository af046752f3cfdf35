"""Practice: which puzzle comes next, and how a player has been doing."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import ClassVar, NamedTuple, TypeAlias

from pydantic import Field

from app.coach.puzzles import Grade, Mode, Puzzle, PuzzleId, Question, make_puzzle
from app.service.documents import Document, Documents, Transaction
from app.service.errors import NotFound, Unavailable
from app.service.games.play import Play
from app.service.players import Player, PlayerData, Players
from app.service.scheduler import Scheduler
from app.service.workers import WorkerPool

RIGHT_TO_GO_UP, WRONG_TO_GO_DOWN = 3, 2  # in a row
MOST_MISTAKES = 30
SEEDS = 10**9
_SHARE_OF_MISTAKES = 0.25
_RECENT = 4
_KEPT_SECONDS = 400 * 24 * 3600  # as long as a browser keeps an unused cookie
_MOST_CACHED = 256


class PastMove(NamedTuple):
    """A mistake in one of the player's games."""

    mode: Mode
    game_id: str
    shot: int  # the volley's number, from 1


Task: TypeAlias = PuzzleId | PastMove


class Standing(NamedTuple):
    grade: Grade = Grade.HITS
    run: int = 0  # of right answers, or below 0 of wrong ones

    def after(self, grade: Grade, right: bool) -> "Standing":
        """A player who chooses another grade starts afresh there."""
        run = self.run if grade == self.grade else 0
        run = max(run, 0) + 1 if right else min(run, 0) - 1
        step = (run >= RIGHT_TO_GO_UP) - (run <= -WRONG_TO_GO_DOWN)
        if step and min(Grade) <= grade + step <= max(Grade):
            return Standing(Grade(grade + step))
        return Standing(grade, run)


class Progress(Document):
    """Its id is the player's."""

    kind: ClassVar[str] = "practice"
    mode: Mode = Mode.SINGLE  # the last that was practised
    standings: dict[Mode, Standing] = Field(default_factory=dict)
    mistakes: tuple[Task, ...] = ()  # oldest first
    recent: tuple[Task, ...] = ()  # only the first answer to each counts
    used: float = 0

    def due(self) -> float:
        return self.used + _KEPT_SECONDS

    def standing(self, mode: Mode) -> Standing:
        return self.standings.get(mode, Standing())

    def with_mistakes(self, tasks: Iterable[Task]) -> "Progress":
        mistakes = tuple(dict.fromkeys([*self.mistakes, *tasks]))
        return self.but(mistakes=mistakes[-MOST_MISTAKES:], used=time.time())

    def after(self, task: Task, right: bool) -> "Progress":
        """A mistake that comes back moves nobody up or down."""
        if task in self.recent:
            return self
        standings = self.standings
        if isinstance(task, PuzzleId) and task not in self.mistakes:
            standings = standings | {task.mode: self.standing(task.mode).after(task.grade, right)}
        return self.but(
            mode=task.mode,
            standings=standings,
            mistakes=tuple(other for other in self.mistakes if other != task),
            recent=(*self.recent, task)[-_RECENT:],
        ).with_mistakes([] if right else [task])


class Practice:
    """Only an answer, or the review of a player's own game, stores anything."""

    def __init__(
        self,
        documents: Documents,
        scheduler: Scheduler,
        players: Players,
        play: Play,
        workers: WorkerPool,
    ) -> None:
        self._documents = documents
        self._play = play
        self._workers = workers
        self._rng = Random()
        self._puzzles: dict[PuzzleId, Puzzle] = {}  # oldest first
        self._spares: dict[tuple[Mode, Grade], asyncio.Task[PuzzleId]] = {}
        players.data.append(PlayerData(self._erase, self._merge))
        scheduler.when_due(Progress, _forget)

    async def progress(self, player: Player) -> Progress:
        return await self._documents.get(Progress, player.id) or Progress(id=player.id)

    async def next_task(self, player: Player, mode: Mode | None, grade: Grade | None) -> Task:
        """Whatever is left out is as the player's progress has it."""
        progress, rng = await self.progress(player), self._rng
        mode = mode or progress.mode
        due = [
            task for task in progress.mistakes if task.mode == mode and task not in progress.recent
        ]
        if due and not grade and rng.random() < _SHARE_OF_MISTAKES:
            task = rng.choice(due)
            if isinstance(task, PuzzleId) or await self._still_has(player, task.game_id):
                return task
        return self._new_puzzle(mode, grade or progress.standing(mode).grade)

    async def puzzle(self, puzzle_id: PuzzleId) -> Puzzle:
        if not (puzzle := self._puzzles.get(puzzle_id)):
            puzzle = self._puzzles[puzzle_id] = await self._workers.background(
                make_puzzle, puzzle_id
            )
            if len(self._puzzles) > _MOST_CACHED:
                del self._puzzles[next(iter(self._puzzles))]
        return puzzle

    async def answer(self, player: Player, task: Task, right: bool) -> None:
        await self._documents.update(Progress(id=player.id), lambda old: old.after(task, right))

    async def note_mistakes(self, player: Player, moves: list[PastMove]) -> None:
        if moves:
            await self._documents.update(Progress(id=player.id), lambda p: p.with_mistakes(moves))

    def close(self) -> None:
        for spare in self._spares.values():
            spare.cancel()

    def _new_puzzle(self, mode: Mode, grade: Grade) -> PuzzleId:
        """Some take long to find, so one of each kind is made while the player thinks."""
        spare = self._spares.get((mode, grade))
        if spare and not spare.done():
            return self._draw(mode, grade)
        self._spares[mode, grade] = asyncio.create_task(self._make_ahead(mode, grade))
        return spare.result() if spare else self._draw(mode, grade)

    async def _make_ahead(self, mode: Mode, grade: Grade) -> PuzzleId:
        puzzle_id = self._draw(mode, grade)
        with suppress(Unavailable):  # it is then made when it is asked for
            await self.puzzle(puzzle_id)
        return puzzle_id

    def _draw(self, mode: Mode, grade: Grade) -> PuzzleId:
        return PuzzleId(mode, grade, self._rng.choice(list(Question)), self._rng.randrange(SEEDS))

    async def _still_has(self, player: Player, game_id: str) -> bool:
        try:
            await self._play.look(game_id, player)
        except NotFound:
            return False
        return True

    async def _erase(self, player_id: str) -> None:
        await self._documents.delete(Progress, player_id)

    async def _merge(self, source_id: str, target_id: str) -> None:
        """Both lists of mistakes, and the higher standing."""

        async def merge(transaction: Transaction) -> None:
            if not (source := await transaction.get(Progress, source_id)):
                return
            target = await transaction.get(Progress, target_id) or Progress(id=target_id)
            standings = {mode: max(source.standing(mode), target.standing(mode)) for mode in Mode}
            transaction.put(target.but(standings=standings).with_mistakes(source.mistakes))
            transaction.delete(source)

        await self._documents.transact(merge)


async def _forget(transaction: Transaction, progress: Progress) -> None:
    transaction.delete(progress)
