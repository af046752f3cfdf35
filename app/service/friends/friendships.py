"""The people whom a player has played by link, and inviting one of them again with no link."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar, NamedTuple

from app.engine import Ending, NotAllowed, Rules
from app.service.core import DAY, Core, Document, NotFound, Player, PlayerData, Transaction, keys
from app.service.core.documents import Documents, id_in
from app.service.core.players import COOKIE_DAYS
from app.service.games import SeatView
from app.service.games.cache import GameCache
from app.service.games.games import Games, first_seat, new_seat
from app.service.games.match import Match
from app.service.games.modes import FRIEND
from app.service.games.views import First, Options
from app.storage import Entry

FOLLOWER = "friendships"
MOST_LISTED = 100


class FriendshipSide(NamedTuple):
    name: str = ""  # the last that this player gave in a game between the two
    wins: int = 0
    mutes: bool = False  # this player takes no offers from the other


class Friendship(Document):
    """Two players who have finished a game by link, and their score. Its id is a hash of theirs.

    It is deleted with either's record, or 400 days after their last game.
    """

    kind: ClassVar[str] = "friendship"
    sides: dict[str, FriendshipSide]  # by player
    played: float  # when their last game ended
    invitation: str = ""  # the last game that one offered the other from the list

    @staticmethod
    def id_of(*players: str | None) -> str:
        return keys.game_id_from("friendship", *sorted(filter(None, players)))

    @classmethod
    def of(cls, match: Match) -> "Friendship":
        """What one finished game adds to a friendship."""
        counts = match.game.outcome and match.game.outcome.ending is not Ending.ABANDONED
        sides = {
            seat.owner: FriendshipSide(seat.name, int(bool(counts) and match.game.winner == number))
            for number, seat in enumerate(match.seats)
            if seat.owner
        }
        return cls(id=cls.id_of(*sides), sides=sides, played=match.moved)

    def other(self, player_id: str) -> str:
        return next(id for id in self.sides if id != player_id)

    def plus(self, more: "Friendship") -> "Friendship":
        older, newer = sorted((self, more), key=lambda each: each.played)
        sides = {
            id: FriendshipSide(
                side.name or older.sides[id].name,
                side.wins + older.sides[id].wins,
                side.mutes or older.sides[id].mutes,
            )
            for id, side in newer.sides.items()
        }
        return newer.replace(sides=sides, invitation=self.invitation or more.invitation)

    def entries(self) -> Mapping[str, Entry]:
        return {friends_of(player_id): Entry(self.played) for player_id in self.sides}

    def delete_at(self) -> float:
        return self.played + COOKIE_DAYS * DAY


class Friend(NamedTuple):
    """A friendship as one of the two may know it. It holds no player's id."""

    id: str
    name: str
    score: tuple[int, int]  # your wins and theirs
    played: float
    is_muted: bool  # by you
    has_muted_you: bool
    offer: str | None = None  # the game that one has offered the other, until that is answered


def friends_of(player_id: str) -> str:
    return f"friends-of/{player_id}"


def makes_friends(match: Match) -> bool:
    """Whether both players can be reached again. A token for one seat opens no other game."""
    return match.mode is FRIEND and all(s.owner not in (None, s.token_hash) for s in match.seats)


async def has_muted(reader: Documents | Transaction, player_id: str, other_id: str) -> bool:
    friendship = await reader.get(Friendship, Friendship.id_of(player_id, other_id))
    return bool(friendship and friendship.sides[player_id].mutes)


class Friendships:
    def __init__(self, core: Core, cache: GameCache, games: Games) -> None:
        self._documents = core.documents
        self._cache = cache
        self._games = games
        cache.events.on_game_end(FOLLOWER, makes_friends, _count)
        core.players.data.append(PlayerData(self._erase, self._merge))
        core.players.indexes.append(friends_of)

    async def of(self, player: Player) -> list[Friend]:
        """The player's friends, the last played first."""
        hits = await self._documents.scan(friends_of(player.id), most=MOST_LISTED, descending=True)
        found = await self._documents.get_many(Friendship, (id_in(hit.key) for hit in hits))
        offers = await self._offers(player) if found else []
        offer_of = {Friendship.id_of(*offer.owners): offer.id for offer in offers}
        return [_as_seen_by(player.id, it)._replace(offer=offer_of.get(it.id)) for it in found]

    async def in_game(self, game: SeatView, player: Player) -> Friend | None:
        """The other player of this game, if the two have a friendship."""
        match = await self._cache.get(game.id)
        found = await self._documents.get(Friendship, Friendship.id_of(*match.owners))
        return _as_seen_by(player.id, found) if found and player.id in found.sides else None

    async def invite(
        self,
        player: Player,
        friend_id: str,
        rules: Rules,
        first: First,
        name: str,
        options: Options,
    ) -> str:
        """Offer a friend a game, and return its id. An offer that awaits an answer is reused."""

        async def invite(transaction: Transaction) -> str:
            friendship = await _own(transaction, player, friend_id)
            other = friendship.other(player.id)
            if friendship.sides[other].mutes:
                raise NotAllowed("takes_no_offers")
            earlier = await self._cache.read(transaction, friendship.invitation)
            if earlier and earlier.yet_to_accept is not None:
                return earlier.id
            host = new_seat(player.id, name)
            host = host._replace(name=host.name or friendship.sides[player.id].name)
            seats = host, new_seat(other)._replace(name=friendship.sides[other].name)
            match = await self._games.two_player_match(seats, rules, first_seat(first), **options)
            await self._cache.write(transaction, match._replace(offered_to=1))
            transaction.put(friendship.replace(invitation=match.id))
            return match.id

        return await self._documents.transact(invite)

    async def mute(self, player: Player, friend_id: str, mutes: bool) -> list[str]:
        """Refuse this friend's offers from now on, or take them again.

        It returns the ids of the offers that the player should now decline.
        """

        async def mute(transaction: Transaction) -> str:
            friendship = await _own(transaction, player, friend_id)
            side = friendship.sides[player.id]._replace(mutes=mutes)
            transaction.put(friendship.replace(sides=friendship.sides | {player.id: side}))
            return friendship.other(player.id)

        other = await self._documents.transact(mute)
        offers = await self._offers(player) if mutes else []
        return [it.id for it in offers if _is_from(other, it)]

    async def _offers(self, player: Player) -> list[Match]:
        """The invitations and rematches, by or to the player, that await an answer."""
        unbegun = await self._cache.lists.unbegun_by_link(player.id)
        games = [await self._cache.find(game_id) for game_id in unbegun]
        return [game for game in games if game and game.yet_to_accept is not None]

    async def _erase(self, player_id: str) -> None:
        await self._rewrite(player_id, lambda _: None)

    async def _merge(self, leaving: str, staying: str) -> None:
        def moved(old: Friendship) -> Friendship | None:
            sides = {staying if id == leaving else id: side for id, side in old.sides.items()}
            return old.replace(id=Friendship.id_of(*sides), sides=sides) if len(sides) > 1 else None

        await self._rewrite(leaving, moved)

    async def _rewrite(
        self, player_id: str, change: Callable[[Friendship], Friendship | None]
    ) -> None:
        """Delete each of a player's friendships, and add what `change` makes of it."""

        async def rewrite(id: str, transaction: Transaction) -> None:
            if old := await transaction.get(Friendship, id):
                transaction.delete(old)
                if new := change(old):
                    await _add(transaction, new)

        for hit in await self._documents.scan(friends_of(player_id)):
            await self._documents.transact(partial(rewrite, id_in(hit.key)))


async def _count(transaction: Transaction, match: Match) -> None:
    if makes_friends(match):  # unless one has erased their record since it ended
        await _add(transaction, Friendship.of(match))


async def _add(transaction: Transaction, more: Friendship) -> None:
    earlier = await transaction.get(Friendship, more.id)
    transaction.put(earlier.plus(more) if earlier else more)


async def _own(transaction: Transaction, player: Player, friend_id: str) -> Friendship:
    found = await transaction.get(Friendship, friend_id) if keys.is_game_id(friend_id) else None
    if not found or player.id not in found.sides:
        raise NotFound("unknown_friend")
    return found


def _is_from(player_id: str, offer: Match) -> bool:
    return offer.yet_to_accept is not None and offer.owners[1 - offer.yet_to_accept] == player_id


def _as_seen_by(player_id: str, friendship: Friendship) -> Friend:
    you, them = friendship.sides[player_id], friendship.sides[friendship.other(player_id)]
    score = you.wins, them.wins
    return Friend(friendship.id, them.name, score, friendship.played, you.mutes, them.mutes)
