"""A change to a game, as an event that any part may follow.

A follower of changes writes in the change's own commit. The end of a game is one such change: its
commit stores one `GameEnded` for each follower of ends (a transactional outbox). That follower's
writes and the event's deletion are one commit, so it hears exactly once, even across a crash or
several servers.
"""

from collections.abc import Awaitable, Callable
from typing import ClassVar, NamedTuple, TypeAlias

from app.service.core import Core, Document, Transaction
from app.service.games.match import Match

# It is given the match as it was, or None for a new one, and as it is being stored.
ChangeHandler: TypeAlias = Callable[[Transaction, Match | None, Match], Awaitable[None]]


class GameEnded(Document):
    """A game's end that one follower has yet to hear of. Its id is `GAME.FOLLOWER`.

    It is deleted by the follower's commit.
    """

    kind: ClassVar[str] = "game-ended"
    follower: str
    game_id: str

    def due(self) -> float:
        return 0.0


class _Follower(NamedTuple):
    wants: Callable[[Match], bool]
    handle: Callable[[Transaction, Match], Awaitable[None]]


class Events:
    def __init__(
        self, core: Core, read_game: Callable[[Transaction, str], Awaitable[Match | None]]
    ) -> None:
        self._scheduler = core.scheduler
        self._read_game = read_game
        self._followers: dict[str, _Follower] = {}
        self._change_handlers: list[ChangeHandler] = [self._announce_end]
        core.scheduler.when_due(GameEnded, self._deliver)
        core.store.listen(self._notice)

    def on_change(self, handle: ChangeHandler) -> None:
        """Follow every write of a game. A tap waits for `handle`, so it must be quick.

        The commit depends on what `handle` writes, and may not on what it only reads.
        """
        self._change_handlers.append(handle)

    def on_game_end(
        self,
        name: str,
        wants: Callable[[Match], bool],
        handle: Callable[[Transaction, Match], Awaitable[None]],
    ) -> None:
        """Follow the ends of the games that `wants` picks. `name` is stored, so keep it.

        `handle` may run twice, so let it act only by writing. It is not called for a game that was
        erased before the event's turn came.
        """
        self._followers[name] = _Follower(wants, handle)

    async def changed(self, transaction: Transaction, before: Match | None, after: Match) -> None:
        for handle in self._change_handlers:
            await handle(transaction, before, after)

    async def settle(self, game_id: str, name: str) -> None:
        """Make sure that this follower has heard, for a page that shows what it made of it."""
        await self._scheduler.handle_now(GameEnded.key(f"{game_id}.{name}"))

    async def settle_all(self, game_id: str) -> None:
        for name in self._followers:
            await self.settle(game_id, name)

    async def _announce_end(
        self, transaction: Transaction, before: Match | None, after: Match
    ) -> None:
        if after.game.outcome and not (before and before.game.outcome):
            for name, follower in self._followers.items():
                if follower.wants(after):
                    id = f"{after.id}.{name}"
                    transaction.put(GameEnded(id=id, follower=name, game_id=after.id))

    def _notice(self, key: str, version: int) -> None:
        """Wake the scheduler, so that a new event need not wait for its next look."""
        if version and key.startswith(GameEnded.kind):
            self._scheduler.wake()

    async def _deliver(self, transaction: Transaction, event: GameEnded) -> None:
        if match := await self._read_game(transaction, event.game_id):
            await self._followers[event.follower].handle(transaction, match)
        transaction.delete(event)
