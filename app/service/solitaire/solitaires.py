"""Keeping each player's marks, and the days that they have solved."""

from collections.abc import Callable, Mapping
from datetime import date

from app.service.contests import days
from app.service.contests.days import DayOutcome
from app.service.core import Core, Player, PlayerData, Transaction
from app.service.core.batches import transact_each
from app.service.core.documents import id_in
from app.service.solitaire.progress import SolitaireDays, SolitaireProgress, solitaires_of
from app.service.solitaire.puzzles import DailySolitaire, SolitairePuzzles
from app.service.solitaire.sheets import Sheet

_LATEST = 30  # among which those under way are looked for


class Solitaires:
    """Looking at a puzzle stores nothing."""

    def __init__(self, core: Core) -> None:
        self._documents, self._now = core.documents, core.now
        self.puzzles = SolitairePuzzles(core)
        core.players.data.append(PlayerData(self._erase, self._merge))
        core.players.indexes.append(solitaires_of)

    async def progress(self, player: Player, sheet: Sheet) -> SolitaireProgress:
        blank = SolitaireProgress.blank(player.id, sheet)
        return await self._documents.get(SolitaireProgress, blank.id) or blank

    async def under_way(self, player: Player) -> list[SolitaireProgress]:
        """The latest first."""
        ids = await self._ids_of(player.id, _LATEST)
        return [
            it for it in await self._documents.get_many(SolitaireProgress, ids) if not it.is_over
        ]

    async def days(self, player: Player) -> Mapping[date, DayOutcome]:
        stored = await self._documents.get(SolitaireDays, player.id)
        return stored.days if stored else {}

    async def change(
        self,
        player: Player,
        sheet: Sheet,
        edit: Callable[[SolitaireProgress], SolitaireProgress],
        seconds: int = 0,
        ago: int = 0,
    ) -> SolitaireProgress:
        """A puzzle that is over stays as it is. It is solved once just its boats are marked.

        `seconds` is the time spent so far. `ago` is how long the change has waited for a network.
        """
        solution = await self.puzzles.solution(sheet.puzzle)
        blank = SolitaireProgress.blank(player.id, sheet)

        async def work(transaction: Transaction) -> SolitaireProgress:
            before = await transaction.get(SolitaireProgress, blank.id) or blank
            edited = edit(before)
            solved = edited.working.boats == solution.occupied
            if before.is_over or (edited == blank and not solved):
                return before
            after = edited.judged(before, solution.occupied).replace(
                seconds=max(before.seconds, seconds),
                solved=solved,
                gave_up=edited.gave_up and not solved,
            )
            if after != before:
                transaction.put(after := after.replace(used=self._now()))
                if sheet.day and (after.is_over or before is blank):
                    await _note_day(transaction, player.id, after, sheet.day, self._now() - ago)
            return after

        return await self._documents.transact(work)

    async def _ids_of(self, player_id: str, most: int | None = None) -> list[str]:
        hits = await self._documents.scan(solitaires_of(player_id), descending=True, most=most)
        return [id_in(hit.key) for hit in hits]

    async def _erase(self, player_id: str) -> None:
        async def erase(transaction: Transaction, id: str) -> None:
            await transaction.discard(SolitaireProgress.key(id))

        await transact_each(self._documents, await self._ids_of(player_id), erase)
        await self._documents.delete(SolitaireDays, player_id)

    async def _merge(self, leaving: str, staying: str) -> None:
        def both(one: SolitaireDays, other: SolitaireDays) -> SolitaireDays:
            return other.with_days(one.days)

        await self._documents.merge(SolitaireDays, both, leaving, staying)
        for id in await self._ids_of(leaving):
            new_id = staying + id.removeprefix(leaving)
            await self._documents.merge(SolitaireProgress, SolitaireProgress.better_of, id, new_id)


async def _note_day(
    transaction: Transaction, player_id: str, progress: SolitaireProgress, day: date, at: float
) -> None:
    outcome = DayOutcome.GIVEN_UP if progress.gave_up else DayOutcome.BEGUN
    if progress.solved:
        outcome = DayOutcome.WON if days.is_today_somewhere(day, at) else DayOutcome.WON_LATER
    diary = await transaction.get(SolitaireDays, player_id) or SolitaireDays(id=player_id)
    transaction.put(diary.with_days({day: outcome}))
    if not await transaction.get(DailySolitaire, day.isoformat()):
        transaction.put(DailySolitaire(id=day.isoformat(), code=progress.code))
