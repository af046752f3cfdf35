"""Taking turns at a few workers: whoever has had least of them lately goes next."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from app.service.askers import Asker, AskerGone
from app.service.errors import Unavailable

_HALF_LIFE_SECONDS = 10  # of the memory of who has had the workers
_NEGLIGIBLE_SECONDS = 0.001

_Account: TypeAlias = str | tuple[str, int]


def _accounts(asker: Asker) -> tuple[_Account, _Account]:
    """Addresses share first, so that inventing players gains nothing against other addresses."""
    return asker.address, (asker.address, asker.player)


class _Waiter(NamedTuple):
    asker: Asker
    turn: asyncio.Future[Callable[[], None]]


class FairQueue:
    """One address never holds every worker, so a newcomer need not wait for its long jobs."""

    def __init__(self, workers: int, most_waiting: int) -> None:
        self._free = workers
        self._most_for_one_address = workers - 1
        self._most_waiting = most_waiting
        self._waiting: list[_Waiter] = []  # oldest first
        self._running: Counter[_Account] = Counter()
        self._seconds_used: dict[_Account, float] = {}
        self._faded_at = time.monotonic()

    async def take_turn(self, asker: Asker) -> Callable[[], None]:
        """Wait for a worker. Call the result to give it back. Raises `Unavailable`."""
        if self._may_start(asker):
            return self._start(asker)
        waiter = _Waiter(asker, asyncio.get_running_loop().create_future())
        self._waiting.append(waiter)
        if len(self._waiting) > self._most_waiting:
            self._make_room()
        try:
            return await waiter.turn
        except asyncio.CancelledError:
            if not waiter.turn.cancelled() and not waiter.turn.exception():
                waiter.turn.result()()  # the turn came in the same instant
            raise

    def _may_start(self, asker: Asker) -> bool:
        return self._free > 0 and self._running[asker.address] < self._most_for_one_address

    def _start(self, asker: Asker) -> Callable[[], None]:
        accounts, started = _accounts(asker), time.monotonic()
        self._free -= 1
        self._running.update(accounts)

        def give_back() -> None:
            self._free += 1
            self._running -= Counter(accounts)
            self._charge(accounts, time.monotonic() - started)
            self._call_next()

        return give_back

    def _call_next(self) -> None:
        self._drop_the_gone()
        while ready := [waiter for waiter in self._waiting if self._may_start(waiter.asker)]:
            waiter = min(ready, key=self._share_taken)
            self._waiting.remove(waiter)
            waiter.turn.set_result(self._start(waiter.asker))

    def _share_taken(self, waiter: _Waiter) -> list[tuple[int, float]]:
        return [
            (self._running[account], self._seconds_used.get(account, 0))
            for account in _accounts(waiter.asker)
        ]

    def _charge(self, accounts: tuple[_Account, ...], seconds: float) -> None:
        used, now = self._seconds_used, time.monotonic()
        if (halvings := (now - self._faded_at) / _HALF_LIFE_SECONDS) >= 1:
            faded = ((account, old * 0.5**halvings) for account, old in used.items())
            used = {account: left for account, left in faded if left > _NEGLIGIBLE_SECONDS}
            self._seconds_used, self._faded_at = used, now
        for account in accounts:
            used[account] = used.get(account, 0) + seconds

    def _drop_the_gone(self) -> None:
        for waiter in self._waiting:
            if not waiter.turn.done() and waiter.asker.has_gone():
                waiter.turn.set_exception(AskerGone())
        self._waiting = [waiter for waiter in self._waiting if not waiter.turn.done()]

    def _make_room(self) -> None:
        """Whoever has most waiting loses their newest."""
        self._drop_the_gone()
        if len(self._waiting) > self._most_waiting:
            places = Counter(one for waiter in self._waiting for one in _accounts(waiter.asker))
            loser = max(
                reversed(self._waiting),
                key=lambda waiter: [places[account] for account in _accounts(waiter.asker)],
            )
            self._waiting.remove(loser)
            loser.turn.set_exception(Unavailable("solver_busy"))
