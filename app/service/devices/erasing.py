"""Erasing a player altogether. One commit locks every device out, and a stored job follows."""

from contextlib import suppress
from typing import ClassVar

from app.engine import NotAllowed
from app.service.core import Core, Document, NotFound, Player, Transaction, keys
from app.service.core.batches import BATCH
from app.service.core.players import Device, removed_from_index
from app.service.devices.keyring import Keyring, assign, without_codes
from app.service.devices.links import delete_links_of
from app.service.devices.merging import Merging
from app.service.friends.rematches import Rematches
from app.service.games import Kind, Listing
from app.service.games.cache import GameCache
from app.service.games.lists import games_of_index, listing_in
from app.service.games.play import Play
from app.service.games.records import Records


class Erasure(Document):
    """An erasure that is under way. Its id is the player's, and it is deleted when that is done."""

    kind: ClassVar[str] = "erasure"
    earlier_ids: tuple[str, ...] = ()  # of players who were still being merged into this one

    def due(self) -> float:
        return 0.0


class Erasing:
    def __init__(
        self,
        core: Core,
        cache: GameCache,
        records: Records,
        play: Play,
        merging: Merging,
        rematches: Rematches,
    ) -> None:
        self._players = core.players
        self._documents = core.documents
        self._now = core.now
        self._cache = cache
        self._records = records
        self._play = play
        self._merging = merging
        self._rematches = rematches
        core.scheduler.when_due(Erasure, self._erase)

    async def begin(self, transaction: Transaction, keyring: Keyring) -> None:
        for device in keyring.devices:
            await assign(transaction, device.id, keyring.id, self._now(), removed=True)
        await without_codes(transaction, keyring)
        transaction.delete(keyring)
        merges = await self._merging.merges_into(transaction, keyring.id)
        for merge in merges:
            transaction.delete(merge)
        transaction.put(Erasure(id=keyring.id, earlier_ids=tuple(merge.id for merge in merges)))

    async def _erase(self, transaction: Transaction, erasure: Erasure) -> None:
        """Erase each id. The player's own is last, as a sweep may still be moving things to it."""
        for player_id in (*erasure.earlier_ids, erasure.id):
            await self._players.erase_everything(player_id)  # while features can find the games
            await self._erase_games(player_id)
            await self._players.erase(player_id)
            # What outlasts an erased record, such as the fleets that they met, is nobody's.
            await self._players.merge(player_id, keys.hash_of(keys.new_secret()))
            await self._erase_games(player_id)  # a room may have dealt one meanwhile
            for device in await transaction.listed(Device, removed_from_index(player_id)):
                await delete_links_of(transaction, device.id)
                transaction.delete(device)
        transaction.delete(erasure)
        transaction.scrub_afterwards()

    async def _erase_games(self, player_id: str) -> None:
        """Leave every game, and erase the totals that giving them up has added to."""
        while games := await self._documents.scan(games_of_index(player_id), most=BATCH):
            for listing in filter(None, map(listing_in, games)):
                if listing.kind is Kind.LINK and listing.phase != "over":
                    await self._release_the_friend(listing, Player(player_id, ""))
            await self._records.leave(player_id, games)
        await self._records.erase(player_id)

    async def _release_the_friend(self, listing: Listing, player: Player) -> None:
        """Give up a battle, or call off a game in set-up, so that nobody is left waiting."""
        with suppress(NotAllowed, NotFound):
            await self._rematches.call_off(listing.game_id, player)
        with suppress(NotAllowed, NotFound):
            await self._play.resign(listing.game_id, player)
            await self._cache.events.settle_all(listing.game_id)
