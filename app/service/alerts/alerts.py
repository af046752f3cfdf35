"""Switching a device's alerts on and off."""

from collections.abc import Collection

from app.engine import Malformed, NotAllowed
from app.service.alerts import push_keys
from app.service.alerts.endpoints import service_origin
from app.service.alerts.model import (
    Alert,
    Occasion,
    PushSubscription,
    PushSubscriptions,
    move_subscription,
    set_subscription,
    subscription_of,
)
from app.service.alerts.outbox import Outbox
from app.service.alerts.push_keys import SiteKey
from app.service.alerts.triggers import Triggers
from app.service.core import DAY, Core, Player, Transaction
from app.service.core.players import owner_of
from app.service.friends.rematches import Rematches
from app.service.games import SeatView
from app.service.games.cache import GameCache
from app.service.games.play import Play

_RENEW_EVERY = 30 * DAY
_SHOWN_AT_THE_END = Occasion.OFFERED, Occasion.JOINED  # a game's end screen tells of its rematch


class Alerts:
    def __init__(
        self,
        core: Core,
        cache: GameCache,
        play: Play,
        rematches: Rematches,
        push_services: Collection[str],
    ) -> None:
        self._documents = core.documents
        self._now = core.now
        self._cache = cache
        self._push_services = push_services
        self.public_key = ""  # for browsers to subscribe with. `start` reads it
        self.outbox = Outbox(core, cache, play, push_services)
        Triggers(core, cache, play, rematches)

    async def start(self) -> None:
        """Make the site's key now if there is none, so that every backup holds it."""
        self.public_key = (await self._documents.update(SiteKey(), SiteKey.made)).public()

    async def switch_on(self, player: Player, subscription: PushSubscription) -> None:
        """It takes the place of any that this device had."""
        if not service_origin(subscription.endpoint, self._push_services):
            raise Malformed("unknown_push_service")
        if not push_keys.are_valid(subscription.p256dh, subscription.auth):
            raise Malformed("bad_push_keys")

        async def switch_on(transaction: Transaction) -> None:
            if await owner_of(transaction, player.device) != player.id:
                raise NotAllowed("device_changed")
            old = await subscription_of(transaction, player.id, player.device)
            pause = old.not_before if old and old.endpoint == subscription.endpoint else 0.0
            new = subscription.model_copy(update={"renewed": self._now(), "not_before": pause})
            await set_subscription(transaction, player.id, player.device, new)

        await self._documents.transact(switch_on)

    async def switch_off(self, player: Player) -> None:
        await self._documents.transact(
            lambda transaction: move_subscription(transaction, player.device, player.id, None)
        )

    async def note_visit(self, player: Player, language: str) -> PushSubscription | None:
        """This device's subscription, which is kept alive and in the language of its pages."""

        async def renew(transaction: Transaction) -> None:
            if old := await subscription_of(transaction, player.id, player.device):
                new = old.model_copy(update={"renewed": self._now(), "language": language})
                await set_subscription(transaction, player.id, player.device, new)

        stored = await self._documents.get(PushSubscriptions, player.id)
        own = stored.by_device.get(player.device) if stored else None
        if own and (own.language != language or self._now() > own.renewed + _RENEW_EVERY):
            await self._documents.transact(renew)
        return own

    async def reach(self, player_id: str | None) -> bool:
        """Whether this player has alerts on any device."""
        return bool(player_id and await self._documents.get(PushSubscriptions, player_id))

    async def reach_the_friend(self, game: SeatView) -> bool:
        return await self.reach((await self._cache.get(game.id)).owners[1 - game.seat])

    async def note_seen(self, player: Player, game_id: str, version: int) -> None:
        """Drop the alerts of a game that the player sees as it stands, and of its rematch."""
        if not (stored := await self._documents.get(PushSubscriptions, player.id)):
            return

        async def drop(transaction: Transaction) -> None:
            match, _ = await self._cache.read_seat(transaction, game_id, player)
            if match.version == version:
                subjects = [match.id, *filter(None, [match.rematch_id])]
                ids = (Alert.id_of(device, it) for device in stored.by_device for it in subjects)
                for alert in await transaction.get_many(Alert, ids):
                    if alert.subject == match.id or alert.occasion in _SHOWN_AT_THE_END:
                        transaction.delete(alert)

        await self._documents.transact(drop)
