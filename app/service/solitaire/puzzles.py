"""Making and solving puzzles, in the workers. Nothing here is about any one player."""

import asyncio
import secrets
from collections import defaultdict, deque
from contextlib import suppress
from datetime import date
from typing import ClassVar

from app.coach.solitaire.grades import SolitaireGrade, make_solitaire
from app.coach.solitaire.hints import NextStep, next_step
from app.engine import Layout, Malformed
from app.engine.solitaire import Solitaire, Working
from app.service.contests import days
from app.service.core import Core, Document, Unavailable
from app.service.core.clients import current_client, work_for
from app.service.core.jobs import CachedJob
from app.service.solitaire.sheets import Sheet
from app.solver.solitaire import Solutions, solutions

_, EASY, MEDIUM, HARD, EXPERT = SolitaireGrade
WEEK = (EASY, EASY, MEDIUM, MEDIUM, HARD, HARD, EXPERT)  # from Monday
SPARES = 4  # of each grade that is being played, since a hard one can take a second to make
_MOST_CACHED = 512


class DailySolitaire(Document):
    """The code of a date's puzzle. Its id is the date.

    The first mark by anyone stores it for good, so that no release changes it.
    """

    kind: ClassVar[str] = "daily-solitaire"
    code: str


def grade_of_day(day: date) -> SolitaireGrade:
    return WEEK[day.weekday()]


class SolitairePuzzles:
    def __init__(self, core: Core) -> None:
        self._documents, self._now = core.documents, core.now
        self._run = run = core.workers.background
        self.solutions: CachedJob[Solitaire, Solutions] = CachedJob(
            lambda puzzle: run(solutions, puzzle), _MOST_CACHED
        )
        self._seeded: CachedJob[tuple[SolitaireGrade, str], Sheet] = CachedJob(
            lambda key: self._make(*key), _MOST_CACHED
        )
        self._steps: CachedJob[tuple[Solitaire, Working, Layout], NextStep] = CachedJob(
            lambda key: run(next_step, *key), _MOST_CACHED
        )
        self._spares: defaultdict[SolitaireGrade, deque[Sheet]] = defaultdict(deque)
        self._wanted: set[SolitaireGrade] = set()
        self._restocking: asyncio.Task[None] | None = None

    async def of_day(self, day: date) -> Sheet:
        days.require_served(day, self._now())
        if stored := await self._documents.get(DailySolitaire, day.isoformat()):
            return Sheet.read(stored.code, day)
        return (await self._seeded((grade_of_day(day), f"daily/{day}")))._replace(day=day)

    async def seeded(self, grade: SolitaireGrade, seed: int) -> Sheet:
        return await self._seeded((grade, str(seed)))

    async def new(self, grade: SolitaireGrade) -> Sheet:
        spares = self._spares[grade]
        sheet = spares.popleft() if spares else await self._make(grade, secrets.token_hex(8))
        self.prepare(grade)
        return sheet

    def prepare(self, *grades: SolitaireGrade) -> None:
        """Make spare puzzles of these grades, one at a time, so that Next puzzle need not wait."""
        self._wanted.update(grades)
        if not self._restocking or self._restocking.done():
            self._restocking = asyncio.create_task(self._restock())

    async def solution(self, puzzle: Solitaire) -> Layout:
        """Raises `Malformed`, with the reason, unless there is exactly one."""
        if why := puzzle.wrong_totals():
            raise Malformed("bad_puzzle", why.code, **dict(why.values))
        number, example = await self.solutions(puzzle)
        if not example or number > 1:
            raise Malformed("bad_puzzle", "several_solutions" if number else "no_solution")
        return example

    async def next_step(self, puzzle: Solitaire, marks: Working) -> NextStep:
        return await self._steps((puzzle, marks, await self.solution(puzzle)))

    def close(self) -> None:
        if self._restocking:
            self._restocking.cancel()

    async def _make(self, grade: SolitaireGrade, seed: str) -> Sheet:
        puzzle, solution = await self._run(make_solitaire, grade, seed)
        self.solutions.results[puzzle] = Solutions(1, solution)
        return Sheet(puzzle, grade)

    async def _restock(self) -> None:
        work_for(current_client()._replace(has_gone=lambda: False))  # it outlasts their request
        with suppress(Unavailable):  # one is then made when it is asked for
            while short := [grade for grade in self._wanted if len(self._spares[grade]) < SPARES]:
                grade = min(short, key=lambda each: len(self._spares[each]))
                self._spares[grade].append(await self._make(grade, secrets.token_hex(8)))
