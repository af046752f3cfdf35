"""Which changes are news to whom. Each alert is queued in the commit of the change itself."""

from typing import ClassVar

from app.engine.game import SeatNumber
from app.service.alerts.model import Alert, Occasion, PushSubscriptions
from app.service.contests.challenges import Challenge
from app.service.core import Core, Document, Transaction
from app.service.friends.friendships import Friendship, has_muted
from app.service.friends.rematches import Rematches
from app.service.games.cache import GameCache
from app.service.games.match import Match
from app.service.games.modes import CHALLENGE
from app.service.games.play import Play
from app.service.games.views import is_long_clock, warning_from

# Before sending. A page that is being reloaded has come back by then, and needs no alert.
GRACE_SECONDS = 2.0


class ClockCheck(Document):
    """When to look whether a game's long clock is running low. Its id is the game's.

    Moves leave it alone, so it may fall due early. It is deleted when the game ends.
    """

    kind: ClassVar[str] = "clock-check"
    at: float  # in running time
    warned_of: float | None = None  # the end of the last turn that had its warning

    def deadline(self) -> float:
        return self.at


class Triggers:
    def __init__(self, core: Core, cache: GameCache, play: Play, rematches: Rematches) -> None:
        self._core = core
        self._documents = core.documents
        self._cache = cache
        self._play = play
        cache.events.on_change(self._game_changed)
        rematches.when_closed.append(self._game_closed)
        core.scheduler.when_due(ClockCheck, self._check_clock)

    async def _game_changed(
        self, transaction: Transaction, before: Match | None, after: Match
    ) -> None:
        if (mode := after.mode).reminders:
            for seat, owner in enumerate(after.owners):
                if occasion := _news_for(seat, before, after):
                    await self._queue(transaction, owner, occasion, after.id)
            if is_long_clock(after.turn_seconds):
                await self._follow_clock(transaction, after)
        elif mode is CHALLENGE and not before:
            await self._challenge_taken(transaction, after)

    async def _game_closed(
        self, transaction: Transaction, match: Match, seat: SeatNumber, is_declined: bool
    ) -> None:
        """Presence is asked now, since the page will have moved on by the time of sending."""
        await transaction.discard(ClockCheck.key(match.id))
        if match.mode.reminders and not await self._play.is_present(match, seat):
            occasion = Occasion.DECLINED if is_declined else Occasion.CALLED_OFF
            friendship = Friendship.id_of(*match.owners)
            await self._queue(
                transaction, match.owners[seat], occasion, match.id, friendship=friendship
            )

    async def _challenge_taken(self, transaction: Transaction, game: Match) -> None:
        challenge = await transaction.get(Challenge, game.origin_id)
        if challenge and not await has_muted(transaction, challenge.maker, game.owners[0] or ""):
            occasion = Occasion.CHALLENGE_TAKEN
            await self._queue(transaction, challenge.maker, occasion, challenge.id, game.id)

    async def _follow_clock(self, transaction: Transaction, match: Match) -> None:
        if match.game.outcome:
            await transaction.discard(ClockCheck.key(match.id))
        elif match.turn_ends and not await self._documents.get(ClockCheck, match.id):
            transaction.put(ClockCheck(id=match.id, at=0))

    async def _check_clock(self, transaction: Transaction, check: ClockCheck) -> None:
        match = await self._cache.read(transaction, check.id)
        if not match or match.game.outcome or not match.turn_seconds:
            transaction.delete(check)
            return
        now, low = await self._core.running_clock.now(), warning_from(match.turn_seconds)
        if match.turn_ends and now < match.turn_ends - low:
            transaction.put(check.replace(at=match.turn_ends - low))
            return
        if match.turn_ends not in (None, check.warned_of):
            owner = match.owners[match.game.turn]
            await self._queue(transaction, owner, Occasion.LOW_CLOCK, match.id)
        # No turn that begins from now on can run low any sooner.
        transaction.put(check.replace(at=now + match.turn_seconds - low, warned_of=match.turn_ends))

    async def _queue(
        self,
        transaction: Transaction,
        player_id: str | None,
        occasion: Occasion,
        subject: str,
        game_id: str = "",
        friendship: str = "",
    ) -> None:
        """Queue an alert for each of the player's devices, in place of any older one."""
        subscriptions = player_id and await self._documents.get(PushSubscriptions, player_id)
        now = self._core.now()
        for device in subscriptions.by_device if subscriptions else ():
            older = await transaction.get(Alert, id := Alert.id_of(device, subject))
            is_unheard_of = older and older.occasion is Occasion.OFFERED and not older.tries
            if older and is_unheard_of and occasion is Occasion.CALLED_OFF:
                transaction.delete(older)
                continue
            transaction.put(
                Alert(
                    id=id,
                    device=device,
                    occasion=occasion,
                    subject=subject,
                    game_id=game_id or subject,
                    friendship=friendship,
                    queued=now,
                    next_try=now + GRACE_SECONDS,
                    sending_until=older.sending_until if older else 0,  # so it arrives second
                )
            )


def _news_for(seat: SeatNumber, before: Match | None, after: Match) -> Occasion | None:
    """What the other player, or the clock, has just done that this seat should hear of."""
    if not before:
        return Occasion.OFFERED if after.yet_to_accept == seat else None
    if after.game.outcome:
        return Occasion.ENDED if after.seats[seat].unseen and not before.game.outcome else None
    if after.game.phase == "battle" and after.awaits(seat) and not before.awaits(seat):
        return Occasion.YOUR_TURN
    took_the_link = seat == 0 and after.joined and not before.joined
    accepted = before.yet_to_accept == 1 - seat and after.yet_to_accept is None
    return Occasion.JOINED if took_the_link or accepted else None
