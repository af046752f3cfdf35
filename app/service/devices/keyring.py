"""Every way in to one player: their devices and their recovery codes."""

from typing import ClassVar, NamedTuple

from app.engine import NotAllowed
from app.service.alerts.model import move_subscription
from app.service.core import Document, Player, Transaction
from app.service.core.players import Device, owner_of

MOST_DEVICES = 30
MOST_CODES = 10


class Description(NamedTuple):
    """Product names. Either is empty if it is unknown."""

    browser: str = ""
    system: str = ""


class KnownDevice(NamedTuple):
    id: str
    description: Description
    added: float


class KnownCode(NamedTuple):
    hash: str
    made: float
    seen_by: frozenset[str]  # the devices that it was shown or typed on
    salt: str = ""  # kept only until the code has been shown


class Keyring(Document):
    """A player's devices, and the hashes of their recovery codes. Its id is the player's.

    A player with one device and no code needs none. It is deleted with their last way in.
    """

    kind: ClassVar[str] = "keyring"
    devices: tuple[KnownDevice, ...] = ()  # oldest first
    codes: tuple[KnownCode, ...] = ()  # more than one only after a merge, or from the host

    def device(self, device_id: str) -> KnownDevice | None:
        return next((device for device in self.devices if device.id == device_id), None)

    def with_device(self, device_id: str, description: Description, now: float) -> "Keyring":
        """With this device on it. One that had no description gets this."""
        if not (known := self.device(device_id)):
            return self.replace(devices=(*self.devices, KnownDevice(device_id, description, now)))
        if any(known.description):
            return self
        described = known._replace(description=description)
        return self.replace(devices=[described if d == known else d for d in self.devices])

    def has_shown_a_code_to(self, device_id: str) -> bool:
        return any(device_id in code.seen_by for code in self.codes)


class Recovery(Document):
    """The player that a recovery code opens. Its id is the hash of the code.

    One that the host has made is due at once, and a server then adds it to the keyring. It is
    deleted when the code is replaced or cancelled.
    """

    kind: ClassVar[str] = "recovery"
    player: str
    issued: float | None = None  # when the host made it, until a server has put it on the keyring

    def due(self) -> float | None:
        return None if self.issued is None else 0.0


async def keyring_of(transaction: Transaction, player_id: str) -> Keyring:
    return await transaction.get(Keyring, player_id) or Keyring(id=player_id)


async def own_keyring(transaction: Transaction, player: Player) -> Keyring:
    """The commit then fails if the asking device was removed while its request was on the way."""
    if await owner_of(transaction, player.device) != player.id:
        raise NotAllowed("device_changed")
    return await keyring_of(transaction, player.id)


async def assign(
    transaction: Transaction, device_id: str, player_id: str, now: float, *, removed: bool = False
) -> None:
    """Store whose a device is. Every device on a keyring has this, and expiry goes by it."""
    before = await transaction.get(Device, device_id)
    device = before or Device(id=device_id, player=device_id, seen=now)
    if removed or device.player != player_id:
        await move_subscription(
            transaction, device_id, device.player, None if removed else player_id
        )
    device = device.replace(player=player_id, removed=removed, seen=now if removed else device.seen)
    if device != before:
        transaction.put(device)


async def without_device(
    transaction: Transaction, keyring: Keyring, device_id: str, now: float
) -> Keyring:
    await assign(transaction, device_id, keyring.id, now, removed=True)
    return keyring.replace(devices=[device for device in keyring.devices if device.id != device_id])


async def without_codes(transaction: Transaction, keyring: Keyring, keep: int = 0) -> Keyring:
    """All but the newest few stop working."""
    codes = sorted(keyring.codes, key=lambda code: -code.made)
    for recovery in await transaction.get_many(Recovery, (code.hash for code in codes[keep:])):
        transaction.delete(recovery)
    return keyring.replace(codes=codes[:keep])
