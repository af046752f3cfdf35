"""Working out the friendships of games that ended before friendships were kept."""

from contextlib import suppress
from functools import partial

from app.service.core import Core, Transaction
from app.service.core.batches import batches_of
from app.service.friends.friendships import Friendship, makes_friends
from app.service.games import codec
from app.service.games.cache import STARTED

_GAMES_AT_ONCE = 1_000


async def add_old_friendships(core: Core, done_key: str) -> None:
    """It writes only while there is no document under `done_key`, and may be repeated."""

    async def store(friendships: list[Friendship], transaction: Transaction) -> None:
        if not await transaction.read(done_key):
            for friendship in friendships:
                await transaction.read(Friendship.key(friendship.id))
                transaction.put(friendship)

    found: dict[str, Friendship] = {}
    keys = [hit.key for hit in await core.store.scan(STARTED)]
    for batch in batches_of(keys, _GAMES_AT_ONCE):
        for stored in filter(None, await core.store.get_many(batch)):
            if more := _friendship_in(stored.body):
                found[more.id] = found[more.id].plus(more) if more.id in found else more
    for friendships in batches_of(list(found.values()), _GAMES_AT_ONCE):
        await core.documents.transact(partial(store, list(friendships)))


def _friendship_in(record: bytes) -> Friendship | None:
    with suppress(codec.Damaged, codec.TooNew):
        if len(codec.read_sitters(record)) == 2:  # which spares most games their replay
            match = codec.read_match(record)
            return Friendship.of(match) if match.game.outcome and makes_friends(match) else None
    return None
