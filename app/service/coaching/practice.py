"""Practice: which puzzle comes next, and how a player has been doing."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import ClassVar, NamedTuple, TypeAlias

from pydantic import Field

from app.coach.puzzles import Grade, PracticeMode, Puzzle, PuzzleId, PuzzleKind, make_puzzle
from app.service.core import DAY, Core, Document, NotFound, Player, Unavailable
from app.service.core.jobs import CachedJob
from app.service.core.players import COOKIE_DAYS
from app.service.games.play import Play

RIGHT_TO_GO_UP, WRONG_TO_GO_DOWN = 3, 2  # in a row
MOST_MISTAKES = 30
SEEDS = 10**9
_SHARE_OF_MISTAKES = 0.25
_MOST_REMEMBERED = 100
_ANSWERS_BEFORE_A_RETRY = 4
_MOST_CACHED = 256


class PastMove(NamedTuple):
    """A mistake in one of the player's games."""

    mode: PracticeMode
    game_id: str
    shot: int  # the volley's number, from 1


Task: TypeAlias = PuzzleId | PastMove


class PracticeLevel(NamedTuple):
    grade: Grade = Grade.HITS
    run: int = 0  # of right answers, or below 0 of wrong ones

    def after(self, grade: Grade, right: bool) -> "PracticeLevel":
        """A player who chooses another grade starts afresh there."""
        run = self.run if grade == self.grade else 0
        run = max(run, 0) + 1 if right else min(run, 0) - 1
        step = (run >= RIGHT_TO_GO_UP) - (run <= -WRONG_TO_GO_DOWN)
        if step and min(Grade) <= grade + step <= max(Grade):
            return PracticeLevel(Grade(grade + step))
        return PracticeLevel(grade, run)


class PracticeProgress(Document):
    """A player's grades, up to 30 mistakes and last 100 puzzles. Its id is the player's.

    It is deleted with the record, or after 400 unused days.
    """

    kind: ClassVar[str] = "practice"
    mode: PracticeMode = PracticeMode.SINGLE  # the last that was practised
    standings: dict[PracticeMode, PracticeLevel] = Field(default_factory=dict)
    mistakes: tuple[Task, ...] = ()  # oldest first
    recent: tuple[Task, ...] = ()  # the latest that were answered, oldest first
    used: float = 0

    def delete_at(self) -> float:
        return self.used + COOKIE_DAYS * DAY

    def standing(self, mode: PracticeMode) -> PracticeLevel:
        return self.standings.get(mode, PracticeLevel())

    def is_open(self, task: Task) -> bool:
        """Whether an answer counts: the first does, and so does one to a mistake that is due."""
        if task in self.mistakes:
            return task not in self.recent[-_ANSWERS_BEFORE_A_RETRY:]
        return task not in self.recent

    def with_answered(self, tasks: Sequence[Task]) -> "PracticeProgress":
        earlier = [task for task in self.recent if task not in tasks]
        return self.replace(recent=(*earlier, *tasks)[-_MOST_REMEMBERED:])

    def with_mistakes(self, tasks: Iterable[Task]) -> "PracticeProgress":
        mistakes = tuple(dict.fromkeys([*self.mistakes, *tasks]))
        return self.replace(mistakes=mistakes[-MOST_MISTAKES:])

    def merged_into(self, other: "PracticeProgress") -> "PracticeProgress":
        """The answers and mistakes of both, and the higher levels."""
        standings = {mode: max(self.standing(mode), other.standing(mode)) for mode in PracticeMode}
        both = other.replace(standings=standings, used=max(self.used, other.used))
        return both.with_answered(self.recent).with_mistakes(self.mistakes)

    def after(self, task: Task, right: bool) -> "PracticeProgress":
        """A mistake that comes back moves nobody up or down."""
        if not self.is_open(task):
            return self
        standings = self.standings
        if isinstance(task, PuzzleId) and task not in self.mistakes:
            standings = standings | {task.mode: self.standing(task.mode).after(task.grade, right)}
        mistakes = tuple(other for other in self.mistakes if other != task)
        progress = self.replace(mode=task.mode, standings=standings, mistakes=mistakes)
        return progress.with_answered([task]).with_mistakes([] if right else [task])


class Practice:
    """Only an answer, or the review of a player's own game, stores anything."""

    def __init__(self, core: Core, play: Play) -> None:
        self._documents = core.documents
        self._now = core.now
        self._play = play
        self._rng = Random()
        self.puzzle: CachedJob[PuzzleId, Puzzle] = CachedJob(
            lambda puzzle_id: core.workers.background(make_puzzle, puzzle_id), _MOST_CACHED
        )
        self._spares: dict[tuple[PracticeMode, Grade], asyncio.Task[PuzzleId]] = {}
        core.players.keep(PracticeProgress, PracticeProgress.merged_into)

    async def progress(self, player: Player) -> PracticeProgress:
        stored = await self._documents.get(PracticeProgress, player.id)
        return stored or PracticeProgress(id=player.id)

    async def next_task(
        self, player: Player, mode: PracticeMode | None, grade: Grade | None
    ) -> Task:
        """Whatever is left out is as the player's progress has it."""
        progress, rng = await self.progress(player), self._rng
        mode = mode or progress.mode
        due = [task for task in progress.mistakes if task.mode == mode and progress.is_open(task)]
        if due and not grade and rng.random() < _SHARE_OF_MISTAKES:
            task = rng.choice(due)
            if isinstance(task, PuzzleId) or await self._still_has(player, task.game_id):
                return task
        return self._new_puzzle(mode, grade or progress.standing(mode).grade)

    async def answer(self, player: Player, task: Task, right: bool) -> None:
        await self._update(player, lambda progress: progress.after(task, right))

    async def note_mistakes(self, player: Player, moves: list[PastMove]) -> None:
        if moves:
            await self._update(player, lambda progress: progress.with_mistakes(moves))

    def close(self) -> None:
        for spare in self._spares.values():
            spare.cancel()

    async def _update(
        self, player: Player, edit: Callable[[PracticeProgress], PracticeProgress]
    ) -> None:
        await self._documents.update(
            PracticeProgress(id=player.id),
            lambda progress: edit(progress).replace(used=self._now()),
        )

    def _new_puzzle(self, mode: PracticeMode, grade: Grade) -> PuzzleId:
        """A puzzle made ahead if there is one, since some take long to find. It starts the next."""
        spare = self._spares.get((mode, grade))
        if spare and not spare.done():
            return self._draw(mode, grade)
        self._spares[mode, grade] = asyncio.create_task(self._make_ahead(mode, grade))
        return spare.result() if spare else self._draw(mode, grade)

    async def _make_ahead(self, mode: PracticeMode, grade: Grade) -> PuzzleId:
        puzzle_id = self._draw(mode, grade)
        with suppress(Unavailable):  # it is then made when it is asked for
            await self.puzzle(puzzle_id)
        return puzzle_id

    def _draw(self, mode: PracticeMode, grade: Grade) -> PuzzleId:
        return PuzzleId(mode, grade, self._rng.choice(list(PuzzleKind)), self._rng.randrange(SEEDS))

    async def _still_has(self, player: Player, game_id: str) -> bool:
        try:
            await self._play.look(game_id, player)
        except NotFound:
            return False
        return True
