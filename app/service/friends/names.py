"""The name that a player last gave to friends, so that no device has to ask for it again."""

from typing import ClassVar

from app.engine.nicknames import is_reserved
from app.service.core import Core, Document, Player, Transaction
from app.service.games.games import tidy_name


class Name(Document):
    """The name that a player last typed for friends. Its id is the player's.

    It is deleted with the record, or after 400 days.
    """

    kind: ClassVar[str] = "name"
    name: str = ""
    expires: float = 0.0

    def delete_at(self) -> float:
        return self.expires


async def forget_name(transaction: Transaction, player_id: str, name: str) -> None:
    """Forget the player's name, if it is this one."""
    if (stored := await transaction.get(Name, player_id)) and stored.name == name:
        transaction.delete(stored)


class Names:
    def __init__(self, core: Core) -> None:
        self._documents = core.documents
        self._expiry = core.personal_data_expiry
        core.players.keep(Name, lambda _leavers, stayers: stayers)

    async def of(self, player: Player) -> str:
        stored = await self._documents.get(Name, player.id)
        return stored.name if stored and not is_reserved(stored.name) else ""

    async def remember(self, player: Player, typed: str) -> None:
        """Keep the name. An empty one forgets the last."""
        if name := tidy_name(typed):
            latest = Name(id=player.id, name=name, expires=self._expiry())
            await self._documents.update(Name(id=player.id), lambda _: latest)
        else:
            await self._documents.delete(Name, player.id)
