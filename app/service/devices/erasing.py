"""Erasing a player altogether. One commit locks every device out, and a stored job follows."""

import asyncio
from contextlib import suppress
from typing import ClassVar

from app.engine.errors import NotAllowed
from app.service import keys
from app.service.devices.keyring import Keyring, assign, without_codes
from app.service.devices.links import delete_links_of
from app.service.devices.merging import Merging
from app.service.documents import Document, Documents, Transaction, id_in
from app.service.errors import NotFound
from app.service.events import Events
from app.service.friends.rematches import Rematches
from app.service.games.cache import GameCache
from app.service.games.games import Games
from app.service.games.play import Play
from app.service.players import Device, Player, Players, removed_from_index
from app.service.scheduler import Scheduler
from app.service.views import Kind, Listing


class Erasure(Document):
    """Its id is the player's."""

    kind: ClassVar[str] = "erasure"
    earlier_ids: tuple[str, ...] = ()  # of players who were still being merged into this one

    def due(self) -> float:
        return 0.0


class Erasing:
    def __init__(
        self,
        cache: GameCache,
        documents: Documents,
        events: Events,
        games: Games,
        merging: Merging,
        play: Play,
        players: Players,
        rematches: Rematches,
        scheduler: Scheduler,
    ) -> None:
        self._cache = cache
        self._documents = documents
        self._events = events
        self._games = games
        self._merging = merging
        self._play = play
        self._players = players
        self._rematches = rematches
        scheduler.when_due(Erasure, self._erase)

    async def begin(self, transaction: Transaction, keyring: Keyring) -> None:
        for device in keyring.devices:
            await assign(transaction, device.id, keyring.id, removed=True)
        await without_codes(transaction, keyring)
        transaction.delete(keyring)
        merges = await self._merging.merges_into(transaction, keyring.id)
        for merge in merges:
            transaction.delete(merge)
        transaction.put(Erasure(id=keyring.id, earlier_ids=tuple(merge.id for merge in merges)))

    async def _erase(self, transaction: Transaction, erasure: Erasure) -> None:
        """The player's own id comes last, as a sweep elsewhere may still be moving things to it."""
        for player_id in (*erasure.earlier_ids, erasure.id):
            for data in self._players.data:  # first, while features can still find the games
                await data.erase(player_id)
            await self._erase_games(player_id)
            for data in self._players.data:
                await data.erase(player_id)
                # What outlasts an erased record, such as a place in others' scores, is nobody's.
                await data.merge(player_id, keys.hash_of(keys.new_secret()))
            await self._erase_games(player_id)  # a room may have dealt one meanwhile
            hits = await self._documents.scan(removed_from_index(player_id))
            for device in await transaction.get_many(Device, (id_in(hit.key) for hit in hits)):
                await delete_links_of(self._documents, transaction, device.id)
                transaction.delete(device)
        transaction.delete(erasure)

    async def _erase_games(self, player_id: str) -> None:
        while listings := await self._cache.listings(player_id, 100):
            for listing in listings:
                if listing.kind is Kind.LINK and listing.phase != "over":
                    await self._release_the_friend(listing, Player(player_id, ""))
                await self._games.leave(listing, player_id)
                await asyncio.sleep(0)  # a long record must not hold up other players

    async def _release_the_friend(self, listing: Listing, player: Player) -> None:
        """Nobody is left waiting: a battle is given up, and a game in set-up is called off."""
        with suppress(NotAllowed, NotFound):
            if not listing.origin:
                await self._rematches.call_off(listing.game_id, player)
        with suppress(NotAllowed, NotFound):
            await self._play.resign(listing.game_id, player)
            await self._events.settle_all(listing.game_id)
