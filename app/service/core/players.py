"""Who a cookie or a token belongs to."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import ClassVar, NamedTuple

from app.service.core import keys
from app.service.core.clients import current_client, work_for
from app.service.core.clock import DAY, Now
from app.service.core.documents import MODELS, Doc, Document, Documents, Transaction, id_in
from app.service.core.scheduler import Scheduler
from app.storage import Entry, Store

COOKIE_DAYS = 400  # the longest that a browser keeps an unused cookie
DEVICES = "devices"  # the index of them all, by `idle_since`
NOTE_USE_EVERY = DAY
_STORE_USES_EVERY = 1.0
_USES_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Player:
    id: str
    secret: str = field(repr=False)  # the cookie or token that they came with

    @classmethod
    def of(cls, secret: str) -> "Player":
        """Whoever holds a secret that no device document names."""
        return cls(keys.hash_of(secret), secret)

    @property
    def device(self) -> str:
        return keys.hash_of(self.secret)


class Device(Document):
    """The player that a cookie or token belongs to. Its id is the hash of that secret.

    Without one, that hash is itself the player's id. A removed device keeps it, so that its secret
    stays useless. It is deleted when its player is erased, or by `DeviceExpiry`.
    """

    kind: ClassVar[str] = "device"
    player: str
    is_token: bool = False  # given out by `POST /players`
    removed: bool = False  # for good: this secret is nobody's
    seen: float = 0.0  # its last use, to within a day, or when it was removed
    reviewed: float = 0.0  # when expiry last let it stay
    replaced: float = 0.0  # when a recovery code was entered on what looked like the same browser

    @property
    def idle_since(self) -> float:
        return max(self.seen, self.reviewed)

    @property
    def is_replaced(self) -> bool:
        """Whether it seems to be a cookie that its browser has lost. Any use proves that wrong."""
        return self.replaced > 0 and self.replaced >= self.seen

    def entries(self) -> Mapping[str, Entry]:
        removed = {removed_from_index(self.player): Entry(0)} if self.removed else {}
        return {DEVICES: Entry(self.idle_since), **removed}


async def owner_of(transaction: Transaction, device_id: str) -> str | None:
    """The id of the device's player, or None if it has been removed."""
    device = await transaction.get(Device, device_id) or Device(id=device_id, player=device_id)
    return None if device.removed else device.player


def removed_from_index(player_id: str) -> str:
    return f"devices-removed-from/{player_id}"


def merges_into_index(player_id: str) -> str:
    return f"merges-into/{player_id}"


class PlayerData(NamedTuple):
    """How one feature deals with what it keeps about a player. Each may be repeated."""

    erase: Callable[[str], Awaitable[None]]  # with the record
    merge: Callable[[str, str], Awaitable[None]] | None = None  # the first player into the second
    erase_everything: Callable[[str], Awaitable[None]] | None = None  # what outlasts the record
    is_long: bool = False  # it grows with the record, so it is merged last


class Players:
    def __init__(self, store: Store, documents: Documents, scheduler: Scheduler, now: Now) -> None:
        self._store = store
        self._documents = documents
        self._now = now
        self._uses: dict[str, float] = {}  # by device, until they are stored
        self.data: list[PlayerData] = []
        # Each gives the name of an index that lists things of one player's.
        self.indexes: list[Callable[[str], str]] = [merges_into_index]
        scheduler.every(_STORE_USES_EVERY, self.store_uses)

    async def identify(self, secret: str) -> Player:
        """The player who holds this secret. A removed device is a newcomer with a new secret."""
        own_id = keys.hash_of(secret)
        device = await self._documents.get(Device, own_id)
        if not device:
            return Player(own_id, secret)
        if device.removed:
            return Player.of(keys.new_secret())
        self._note_use(device)
        if device.player != own_id:  # linked devices have one share of the workers
            work_for(current_client()._replace(player=device.player))
        return Player(device.player, secret)

    async def store_uses(self) -> None:
        """Store when devices were used. Requests only note that, so that none waits for a write."""

        async def store(uses: dict[str, float], transaction: Transaction) -> None:
            for device in await transaction.get_many(Device, uses):
                if not device.removed and device.seen < uses[device.id]:
                    transaction.put(device.replace(seen=uses[device.id]))

        while uses := dict(islice(self._uses.items(), _USES_AT_ONCE)):
            await self._documents.transact(partial(store, uses))
            for device_id, at in uses.items():
                if self._uses.get(device_id) == at:
                    del self._uses[device_id]

    async def has_something(self, player_id: str) -> bool:
        """Whether anything is stored for a player, other than their ways in."""
        own = [f"{kind}/{player_id}" for kind in MODELS if kind not in ("device", "keyring")]
        if any(await self._store.versions(own)):
            return True
        return any([await self._store.count(index(player_id)) for index in self.indexes])

    async def aliases(self, player: Player) -> list[str]:
        """The id that the player's device has now, and those that are being merged into it."""
        current = (await self.identify(player.secret)).id
        merges = await self._documents.scan(merges_into_index(current))
        return [current, *(id_in(merge.key) for merge in merges)]

    def keep(self, model: type[Doc], combine: Callable[[Doc, Doc], Doc]) -> None:
        """Erase and merge this kind of document, whose id is a player's, along with its player."""
        documents = self._documents
        self.data.append(
            PlayerData(partial(documents.delete, model), partial(documents.merge, model, combine))
        )

    async def erase(self, player_id: str) -> None:
        for data in self.data:
            await data.erase(player_id)
        self._documents.scrub_soon()

    async def erase_everything(self, player_id: str) -> None:
        """Erase the record, and what features keep only while the player can come back."""
        for data in self.data:
            if data.erase_everything:
                await data.erase_everything(player_id)
        await self.erase(player_id)

    async def merge(self, leaving: str, staying: str) -> None:
        for data in sorted(self.data, key=lambda data: data.is_long):
            if data.merge:
                await data.merge(leaving, staying)

    async def new_token(self) -> str:
        """Register a token, for a program that wants to be known from game to game."""
        token = keys.new_secret()

        async def register(transaction: Transaction) -> None:
            own_id = keys.hash_of(token)
            transaction.put(Device(id=own_id, player=own_id, is_token=True, seen=self._now()))

        await self._documents.transact(register)
        return token

    async def holder_of(self, token: str) -> Player | None:
        """None unless `new_token` gave it out."""
        device = await self._documents.get(Device, keys.hash_of(token))
        if device and device.is_token and not device.removed:
            self._note_use(device)
            return Player(device.player, token)
        return None

    def _note_use(self, device: Device) -> None:
        now = self._now()
        if now - device.seen > NOTE_USE_EVERY or device.is_replaced:
            self._uses[device.id] = now
