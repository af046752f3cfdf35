"""Where a player's alerts go, and the alerts that wait to be sent."""

from collections.abc import Mapping
from enum import StrEnum
from typing import ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from app.service.core import DAY, Document, Transaction, keys
from app.service.core.players import COOKIE_DAYS
from app.service.games import SeatView
from app.storage import Entry


class Occasion(StrEnum):
    """Why an alert is sent. It is stored, so keep the values."""

    JOINED = "joined"  # or accepted an offer
    YOUR_TURN = "your_turn"
    OFFERED = "offered"
    ENDED = "ended"
    LOW_CLOCK = "low_clock"
    CALLED_OFF = "called_off"
    DECLINED = "declined"
    CHALLENGE_TAKEN = "challenge_taken"


class Notice(NamedTuple):
    """All that an alert may be worded from."""

    occasion: Occasion
    subject: str  # the id of the game or challenge
    name: str = ""  # the other player's
    game: SeatView | None = None  # the reader's own


class PushAnswer(NamedTuple):
    outcome: Literal["done", "gone", "later"]  # a refusal is done too: it would only be repeated
    retry_after: float = 0.0  # seconds


class PushSubscription(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    endpoint: str
    p256dh: str  # this and `auth` are in base64url
    auth: str
    language: str
    site: str  # the game's address, as the device knows it
    renewed: float = 0.0
    not_before: float = 0.0  # as its service last asked, by Retry-After


class PushSubscriptions(Document):
    """The devices on which a player has switched alerts on. Its id is the player's.

    Each goes with its device, and the whole is deleted 400 days after any was last used.
    """

    kind: ClassVar[str] = "push-subscriptions"
    by_device: dict[str, PushSubscription] = {}  # noqa: RUF012

    def delete_at(self) -> float:
        return max(each.renewed for each in self.by_device.values()) + COOKIE_DAYS * DAY


class Alert(Document):
    """The newest news of one subject for one device. Its id is a hash of the two.

    It holds no words and no name: those are read from the game as it is sent. It is deleted once
    it is sent, seen or stale.
    """

    kind: ClassVar[str] = "alert"
    device: str
    occasion: Occasion
    subject: str
    game_id: str  # the subject, or for a challenge the game of whoever took it
    friendship: str = ""  # where to find the other player's name, if the game is gone
    queued: float
    next_try: float
    tries: int = 0
    sending_until: float = 0.0  # a server has claimed it, or an older one, until then

    @staticmethod
    def id_of(device_id: str, subject: str) -> str:
        return keys.game_id_from("alert", device_id, subject)

    def entries(self) -> Mapping[str, Entry]:
        return {_alerts_to(self.device): Entry(self.queued)}

    def due(self) -> float:
        return max(self.next_try, self.sending_until)


def _alerts_to(device_id: str) -> str:
    return f"alerts-to/{device_id}"


async def subscription_of(
    transaction: Transaction, player_id: str, device_id: str
) -> PushSubscription | None:
    stored = await transaction.get(PushSubscriptions, player_id)
    return stored.by_device.get(device_id) if stored else None


async def set_subscription(
    transaction: Transaction, player_id: str, device_id: str, new: PushSubscription | None
) -> None:
    stored = await transaction.get(PushSubscriptions, player_id)
    others = (
        {id: each for id, each in stored.by_device.items() if id != device_id} if stored else {}
    )
    if by_device := others | ({device_id: new} if new else {}):
        transaction.put(PushSubscriptions(id=player_id, by_device=by_device))
    elif stored:
        transaction.delete(stored)


async def move_subscription(
    transaction: Transaction, device_id: str, old_player: str, new_player: str | None
) -> None:
    """Let a device's alerts follow it to another player, or with None end them."""
    if not (subscription := await subscription_of(transaction, old_player, device_id)):
        return
    await set_subscription(transaction, old_player, device_id, None)
    if new_player:
        await set_subscription(transaction, new_player, device_id, subscription)
    else:
        for alert in await transaction.listed(Alert, _alerts_to(device_id)):
            transaction.delete(alert)
