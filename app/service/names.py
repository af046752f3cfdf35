"""The name that a player last gave to friends, so that no device has to ask for it again."""

import time
from typing import ClassVar

from app.service.documents import Document, Documents, Transaction
from app.service.games.expiry import DAY
from app.service.games.games import tidy_name
from app.service.players import Player, PlayerData, Players
from app.service.scheduler import Scheduler

_KEPT_DAYS = 400  # as long as a browser keeps an unused cookie


class Name(Document):
    """Its id is the player's."""

    kind: ClassVar[str] = "name"
    name: str = ""
    expires: float = 0.0

    def due(self) -> float:
        return self.expires


class Names:
    def __init__(
        self, documents: Documents, players: Players, scheduler: Scheduler, keep_days: float | None
    ) -> None:
        self._documents = documents
        self._kept_seconds = min(keep_days or _KEPT_DAYS, _KEPT_DAYS) * DAY
        players.data.append(PlayerData(self._erase, self._merge))
        scheduler.when_due(Name, _delete)

    async def of(self, player: Player) -> str:
        stored = await self._documents.get(Name, player.id)
        return stored.name if stored else ""

    async def remember(self, player: Player, typed: str) -> None:
        """No name forgets the last one."""
        if name := tidy_name(typed):
            latest = Name(id=player.id, name=name, expires=time.time() + self._kept_seconds)
            await self._documents.update(Name(id=player.id), lambda _: latest)
        else:
            await self._erase(player.id)

    async def _erase(self, player_id: str) -> None:
        await self._documents.delete(Name, player_id)

    async def _merge(self, leaving: str, staying: str) -> None:
        async def merge(transaction: Transaction) -> None:
            if moving := await transaction.get(Name, leaving):
                transaction.delete(moving)
                if not await transaction.get(Name, staying):
                    transaction.put(moving.but(id=staying))

        await self._documents.transact(merge)


async def _delete(transaction: Transaction, name: Name) -> None:
    transaction.delete(name)
