"""Sending the queued alerts.

A server claims an alert by a commit, sends it, and settles it by another. So one server sends each,
and if that server is killed in between, the claim runs out and the alert is sent again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from app.service.alerts.endpoints import service_origin
from app.service.alerts.model import (
    Alert,
    Notice,
    Occasion,
    PushAnswer,
    PushSubscription,
    move_subscription,
    set_subscription,
    subscription_of,
)
from app.service.alerts.push_keys import SiteKey
from app.service.core import DAY, Core, Transaction
from app.service.core.players import owner_of
from app.service.friends.friendships import Friendship
from app.service.games import SeatView
from app.service.games.cache import GameCache
from app.service.games.match import Match
from app.service.games.play import Play

if TYPE_CHECKING:
    from app.service.alerts.push import PushClient

STALE_SECONDS = 3 * DAY  # or sooner, once the turn that it tells of is over
SEND_SECONDS = 8.0
CLAIM_SECONDS = SEND_SECONDS + 2
_CONFIRM_SECONDS = 8.0  # for an open page to say that it shows the news
_LOOK_AGAIN_SECONDS = 60.0
_FIRST_RETRY_SECONDS = 2.0
_MOST_RETRY_SECONDS = 3600.0


class _Parcel(NamedTuple):
    alert: Alert
    to: PushSubscription
    origin: str
    notice: Notice
    seems_seen: bool  # the game is open on one of the player's screens


class Outbox:
    def __init__(
        self, core: Core, cache: GameCache, play: Play, push_services: Collection[str]
    ) -> None:
        self._core = core
        self._now = core.now
        self._cache = cache
        self._play = play
        self._push_services = push_services
        self._client: PushClient | None = None
        self._making_client = asyncio.Lock()
        # The pages supply this: the message for a notice, in the language that has this tag.
        self.compose: Callable[[Notice, str], Awaitable[bytes]]
        core.scheduler.when_due(Alert, self._claim)

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def _claim(self, transaction: Transaction, alert: Alert) -> None:
        if not (parcel := await self._parcel(transaction, alert)):
            transaction.delete(alert)
        elif (until := self._held_until(parcel)) > self._now():
            transaction.put(alert.replace(next_try=until))
        else:
            until = self._now() + CLAIM_SECONDS
            transaction.put(claimed := alert.replace(sending_until=until, tries=alert.tries + 1))
            send = partial(self._send, parcel._replace(alert=claimed))
            transaction.afterwards(partial(self._core.scheduler.run_soon, send))

    def _held_until(self, parcel: _Parcel) -> float:
        """An open page confirms a change, which drops its alert, unless the connection is dead."""
        if not parcel.seems_seen:
            return parcel.to.not_before
        if parcel.alert.occasion is Occasion.LOW_CLOCK:  # no change, so nothing to confirm
            return self._now() + _LOOK_AGAIN_SECONDS
        return max(parcel.alert.queued + _CONFIRM_SECONDS, parcel.to.not_before)

    async def _parcel(self, transaction: Transaction, alert: Alert) -> _Parcel | None:
        """None if the alert is no longer wanted, true or allowed."""
        player_id = await owner_of(transaction, alert.device)
        if not player_id or self._now() >= alert.queued + STALE_SECONDS:
            return None
        to = await subscription_of(transaction, player_id, alert.device)
        origin = to and service_origin(to.endpoint, self._push_services)
        match = await self._cache.find(alert.game_id)
        notice = await self._notice(alert, match, player_id)
        if not (to and origin and notice):
            return None
        seems_seen = match and notice.game and await self._play.is_present(match, notice.game.seat)
        return _Parcel(alert, to, origin, notice, bool(seems_seen))

    async def _notice(self, alert: Alert, match: Match | None, player_id: str) -> Notice | None:
        notice = Notice(alert.occasion, alert.subject)
        if alert.occasion in (Occasion.CALLED_OFF, Occasion.DECLINED):  # the game is gone
            friends = await self._core.documents.get(Friendship, alert.friendship)
            name = friends.sides[friends.other(player_id)].name if friends else ""
            return notice._replace(name=name)
        if match and alert.occasion is Occasion.CHALLENGE_TAKEN:
            return notice._replace(name=match.seats[0].name)
        if not (match and match.joined and player_id in match.owners):
            return None
        game = match.view_from(match.owners.index(player_id), self._core.running_clock.downtime)
        is_true = _still_holds(alert.occasion, game)
        return notice._replace(name=game.their_name, game=game) if is_true else None

    async def _send(self, parcel: _Parcel) -> None:
        alert, to, origin, notice, _ = parcel
        client, message = await self._push_client(), await self.compose(notice, to.language)
        turn_ends = notice.game.deadline if notice.game and notice.game.view.turn == "you" else None
        stale_at = min(filter(None, [alert.queued + STALE_SECONDS, turn_ends]))
        ttl, limit = max(0, int(stale_at - self._now())), self._time_left(alert)
        answer = await client.send(to, origin, alert.subject, message, ttl, limit)
        await self._core.documents.transact(partial(self._settle, parcel, answer))

    def _time_left(self, claimed: Alert) -> float:
        """For sending. The rest of the claim is for settling."""
        return claimed.sending_until - (CLAIM_SECONDS - SEND_SECONDS) - self._now()

    async def _push_client(self) -> "PushClient":
        """Made at the first alert, on a thread, as its libraries and certificates load slowly."""

        def make(key: SiteKey) -> "PushClient":
            from app.service.alerts.push import PushClient

            return PushClient(key, self._now)

        async with self._making_client:
            if not self._client:
                key = await self._core.documents.update(SiteKey(), SiteKey.made)
                self._client = await asyncio.to_thread(make, key)
        return self._client

    async def _settle(self, parcel: _Parcel, answer: PushAnswer, transaction: Transaction) -> None:
        sent = parcel.alert
        stored = await transaction.get(Alert, sent.id)
        if stored == sent and answer.outcome == "later":
            wait = min(_FIRST_RETRY_SECONDS * 2 ** (sent.tries - 1), _MOST_RETRY_SECONDS)
            transaction.put(sent.replace(next_try=self._now() + wait, sending_until=0))
        elif stored == sent:
            transaction.delete(sent)
        elif stored and stored.sending_until == sent.sending_until:  # newer news waits behind it
            transaction.put(stored.replace(sending_until=0))
        if answer.outcome == "gone" or answer.retry_after > 0:
            await self._heed(transaction, parcel, answer)

    async def _heed(self, transaction: Transaction, parcel: _Parcel, answer: PushAnswer) -> None:
        """Apply what the service said of the subscription, unless the device has a new one."""
        device_id = parcel.alert.device
        player_id = await owner_of(transaction, device_id) or ""
        current = await subscription_of(transaction, player_id, device_id)
        if not current or current.endpoint != parcel.to.endpoint:
            return
        if answer.outcome == "gone":
            await move_subscription(transaction, device_id, player_id, None)
        else:
            not_before = self._now() + min(answer.retry_after, STALE_SECONDS)
            paused = current.model_copy(update={"not_before": not_before})
            await set_subscription(transaction, player_id, device_id, paused)


def _still_holds(occasion: Occasion, game: SeatView) -> bool:
    match occasion:
        case Occasion.JOINED:
            return not (game.view.your_chart.reports or game.view.winner)
        case Occasion.OFFERED:
            return game.offered_to_you
        case Occasion.YOUR_TURN | Occasion.LOW_CLOCK:
            return game.view.turn == "you"
    return True
