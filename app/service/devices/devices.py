"""What a player can do about their devices: add, remove, recover and erase."""

import asyncio
import secrets
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from app.engine import NotAllowed
from app.service.core import Core, NotFound, Player, Transaction, Unavailable, keys
from app.service.core.players import Device, owner_of
from app.service.devices import codes
from app.service.devices.erasing import Erasing, Erasure
from app.service.devices.keyring import (
    MOST_CODES,
    MOST_DEVICES,
    Description,
    Keyring,
    KnownCode,
    Recovery,
    assign,
    keyring_of,
    own_keyring,
    without_codes,
    without_device,
)
from app.service.devices.links import LINK_SECONDS, Guest, Link, delete_links_of, links_of
from app.service.devices.merging import Merge, Merging
from app.service.games.lists import games_of_index

_TIMEOUT_SECONDS = 3.0  # for a job that a request has begun; the scheduler finishes a longer one
_UNKNOWN = Description()


class Belongings(NamedTuple):
    """What a device brings to a merge."""

    games: int
    other_devices: int
    has_recovery_code: bool


class Devices:
    """`here` describes the asking device, which is put on the keyring if it is not there yet."""

    def __init__(self, core: Core, merging: Merging, erasing: Erasing) -> None:
        self._core = core
        self._documents = core.documents
        self._now = core.now
        self._merging = merging
        self._erasing = erasing
        self.is_merging = merging.is_under_way
        core.scheduler.when_due(Recovery, self._adopt_code)

    async def keyring(self, player: Player, here: Description) -> Keyring:
        """The player's devices and codes. Asking stores nothing."""
        stored = await self._documents.get(Keyring, player.id) or Keyring(id=player.id)
        return stored.with_device(player.device, here, self._now())

    async def replaced(self, player: Player) -> set[str]:
        """The player's devices that seem to be earlier cookies of ones that are listed."""
        keyring = await self._documents.get(Keyring, player.id) or Keyring(id=player.id)
        ids = {known.id for known in keyring.devices} - {player.device}
        return {one.id for one in await self._documents.get_many(Device, ids) if one.is_replaced}

    async def has_one_way_in(self, player: Player) -> bool:
        """Whether the player has neither a recovery code nor a second device."""
        keyring = await self._documents.get(Keyring, player.id)
        return not keyring or (not keyring.codes and len(keyring.devices) < 2)

    async def belongings(self, player_id: str) -> Belongings:
        keyring = await self._documents.get(Keyring, player_id) or Keyring(id=player_id)
        games = await self._documents.count(games_of_index(player_id))
        return Belongings(games, len(keyring.devices[1:]), bool(keyring.codes))

    async def offer_link(self, player: Player) -> None:
        """A new code, in place of any that this device showed before."""

        async def offer(transaction: Transaction) -> None:
            _require_room(len((await own_keyring(transaction, player)).devices) + 1)
            await delete_links_of(transaction, player.device)
            salt, expires = keys.new_secret(), self._now() + LINK_SECONDS
            code = codes.derived(player.secret, salt, codes.LINK_LENGTH)
            link = Link(id=keys.hash_of(code), host=player.device, salt=salt, expires=expires)
            transaction.put(link)

        await self._documents.transact(offer)

    async def link_of(self, player: Player) -> Link | None:
        """The one that this device has offered, or asked to join."""
        links = await self._documents.transact(partial(links_of, device_id=player.device))
        return next((link for link in links if self._is_live(link)), None)

    async def watch_link(self, player: Player) -> AsyncGenerator[Link | None, None]:
        if not (link := await self.link_of(player)):
            yield None
            return
        async with self._core.subscriptions.subscribe(player, [Link.key(link.id)]) as changes:
            async for _ in changes:
                yield await self.link_of(player)

    async def ask_to_link(self, player: Player, here: Description, code: str) -> None:
        """Spend a code to ask its host. Nothing is linked until the host agrees."""

        async def ask(transaction: Transaction) -> None:
            link = await transaction.get(Link, keys.hash_of(code))
            host = await owner_of(transaction, link.host) if link and self._is_live(link) else None
            if link and host and link.guest and link.guest.device == player.device:
                return  # a double tap
            if not link or not host or link.guest:
                raise NotFound("unknown_device_code")
            if host == player.id:
                raise NotAllowed("already_linked")
            await self._merging.require_apart(player.id, host)
            await delete_links_of(transaction, player.device)
            guest = Guest(player.device, player.id, here, str(1000 + secrets.randbelow(9000)))
            transaction.put(link.replace(guest=guest, state="asked"))

        await self._documents.transact(ask)

    async def agree_to_link(self, player: Player, here: Description, number: str) -> None:
        """`number` is the one on the screen that was agreed to."""

        async def agree(transaction: Transaction) -> str:
            staying = await self._keyring_with(transaction, player, here)
            link, guest = await self._request_to(transaction, player, number)
            if link.state == "linked":
                return guest.player  # a double tap
            if (
                guest.player == player.id
                or await owner_of(transaction, guest.device) != guest.player
            ):
                raise NotAllowed("device_changed")
            leaving = await keyring_of(transaction, guest.player)
            leaving = leaving.with_device(guest.device, guest.description, self._now())
            _require_room(len(staying.devices + leaving.devices))
            transaction.put(await self._merging.begin(transaction, leaving, staying))
            transaction.put(link.replace(state="linked"))
            return guest.player

        await self._try_to_finish(Merge.key(await self._documents.transact(agree)))

    async def cancel_link(self, player: Player) -> None:
        """Cancel the attempt from either device. The other is then told."""

        async def cancel(transaction: Transaction) -> None:
            for link in await links_of(transaction, player.device):
                if link.state == "asked":
                    transaction.put(link.replace(state="refused"))
                elif link.state == "shown":
                    transaction.delete(link)

        await self._documents.transact(cancel)

    async def remove(self, player: Player, *device_ids: str, cancel_codes: bool = False) -> None:
        """Remove devices, even the asking one. Their cookies are never honoured again."""

        async def remove(transaction: Transaction) -> None:
            keyring = await own_keyring(transaction, player)
            if not (own := [id for id in device_ids if id == player.device or keyring.device(id)]):
                return
            for device_id in own:
                keyring = await without_device(transaction, keyring, device_id, self._now())
                await delete_links_of(transaction, device_id)
            keyring = await without_codes(transaction, keyring) if cancel_codes else keyring
            if keyring.devices or keyring.codes:
                transaction.put(keyring)
            else:
                transaction.delete(keyring)

        await self._documents.transact(remove)

    async def new_recovery_code(self, player: Player, here: Description) -> None:
        """Any earlier one stops working. `show_recovery_code` gives the new one."""

        async def replace(transaction: Transaction) -> None:
            keyring = await self._keyring_with(transaction, player, here)
            salt = keys.new_secret()
            code_hash = keys.hash_of(codes.derived(player.secret, salt, codes.RECOVERY_LENGTH))
            known = KnownCode(code_hash, self._now(), frozenset([player.device]), salt)
            transaction.put((await without_codes(transaction, keyring)).replace(codes=[known]))
            transaction.put(Recovery(id=code_hash, player=player.id))

        await self._documents.transact(replace)

    async def show_recovery_code(self, player: Player) -> str | None:
        """The new code, given once to the device that asked. After that nobody can work it out."""

        async def show(transaction: Transaction) -> str | None:
            keyring = await own_keyring(transaction, player)
            for known in keyring.codes:
                if known.salt and player.device in known.seen_by:
                    transaction.put(_with_code(keyring, known._replace(salt="")))
                    return codes.derived(player.secret, known.salt, codes.RECOVERY_LENGTH)
            return None

        return await self._documents.transact(show)

    async def recover(self, player: Player, here: Description, code: str) -> None:
        """This device joins the code's player, with all that it has. The code goes on working."""

        async def recover(transaction: Transaction) -> None:
            if not (recovery := await transaction.get(Recovery, keys.hash_of(code))):
                raise NotFound("unknown_recovery_code")
            if await owner_of(transaction, player.device) == recovery.player:
                return
            leaving = await self._keyring_with(transaction, player, here)
            staying = await keyring_of(transaction, recovery.player)
            known = next((known for known in staying.codes if known.hash == recovery.id), None)
            if not known:  # it was replaced between the two reads
                raise NotFound("unknown_recovery_code")
            seen_by = known.seen_by & {device.id for device in staying.devices} | {player.device}
            staying = _with_code(staying, known._replace(seen_by=seen_by, salt=""))
            await self._replace_twin(transaction, staying, here)
            both = await self._merging.begin(transaction, leaving, staying)
            for oldest in both.devices[:-MOST_DEVICES]:  # a refusal could lock the player out
                both = await without_device(transaction, both, oldest.id, self._now())
            transaction.put(both)

        await self._core.scheduler.handle_now(Recovery.key(keys.hash_of(code)))  # if the host's
        await self._documents.transact(recover)
        await self._try_to_finish(Merge.key(player.id))

    async def erase_everything(self, player: Player) -> bool:
        """Whether it is done already. If not, it soon will be."""

        async def begin(transaction: Transaction) -> None:
            keyring = await self._keyring_with(transaction, player, _UNKNOWN)
            await self._erasing.begin(transaction, keyring)

        await self._documents.transact(begin)
        return await self._try_to_finish(Erasure.key(player.id))

    async def _keyring_with(
        self, transaction: Transaction, asker: Player, here: Description
    ) -> Keyring:
        keyring = await own_keyring(transaction, asker)
        await assign(transaction, asker.device, asker.id, self._now())
        return keyring.with_device(asker.device, here, self._now())

    async def _adopt_code(self, transaction: Transaction, recovery: Recovery) -> None:
        """Put a code that the host has made on its player's keyring."""
        merge = await transaction.get(Merge, recovery.player)
        player_id = merge.into if merge else recovery.player
        if await transaction.get(Erasure, player_id):
            transaction.delete(recovery)
            return
        keyring = await keyring_of(transaction, player_id)
        if await owner_of(transaction, player_id) == player_id and not keyring.devices:
            # Their first cookie still opens the games, so they must be able to remove it.
            keyring = keyring.with_device(player_id, _UNKNOWN, self._now())
            if not await transaction.get(Device, player_id):
                transaction.put(Device(id=player_id, player=player_id, reviewed=self._now()))
        keyring = await without_codes(transaction, keyring, keep=MOST_CODES - 1)
        known = KnownCode(recovery.id, recovery.issued or self._now(), frozenset())
        transaction.put(keyring.replace(codes=(*keyring.codes, known)))
        transaction.put(recovery.replace(player=player_id, issued=None))

    async def _replace_twin(
        self, transaction: Transaction, keyring: Keyring, here: Description
    ) -> None:
        """Take the longest unused device that looks like this one for its lost cookie.

        It may be another phone of the same kind, so it is only left off the list until it is used.
        """
        for description in here, _UNKNOWN:
            alike = (known.id for known in keyring.devices if known.description == description)
            devices = await transaction.get_many(Device, alike)
            if twins := [one for one in devices if not one.is_replaced]:
                twin = min(twins, key=lambda one: one.seen)
                transaction.put(twin.replace(replaced=self._now()))
                return

    def _is_live(self, link: Link) -> bool:
        return self._now() < link.expires

    async def _request_to(
        self, transaction: Transaction, host: Player, number: str
    ) -> tuple[Link, Guest]:
        for link in await links_of(transaction, host.device):
            is_open = link.host == host.device and self._is_live(link) and link.state != "refused"
            if is_open and link.guest and link.guest.number == number:
                return link, link.guest
        raise NotAllowed("link_is_over")

    async def _try_to_finish(self, job_key: str) -> bool:
        with suppress(TimeoutError, Unavailable):
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                await self._core.scheduler.handle_now(job_key)
                return True
        return False


def code_of(link: Link, host: Player) -> str:
    return codes.derived(host.secret, link.salt, codes.LINK_LENGTH)


def _with_code(keyring: Keyring, changed: KnownCode) -> Keyring:
    return keyring.replace(codes=[changed if c.hash == changed.hash else c for c in keyring.codes])


def _require_room(devices: int) -> None:
    if devices > MOST_DEVICES:
        raise NotAllowed("too_many_devices", most=MOST_DEVICES)
