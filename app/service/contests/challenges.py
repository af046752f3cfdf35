"""Challenges: a link to attack one fleet, and the scores of all who did.

A score's name and Skill are read from its game, so erasing a game takes them with it.
"""

import asyncio
from collections.abc import Callable, Collection, Mapping
from typing import ClassVar, NamedTuple

from app.engine import Layout, NotAllowed, Rules
from app.service.contests.contests import Contests
from app.service.contests.model import Encounter, Result, SharedFleet
from app.service.core import DAY, Core, Document, NotFound, Player, PlayerData, Transaction, keys
from app.service.games.cache import GameCache
from app.service.games.games import new_seat, tidy_name
from app.service.games.modes import CHALLENGE
from app.storage import Entry

MOST_TAKERS = 40
KEPT_DAYS = 60  # after it was made, or last taken


class ChallengeEntry(NamedTuple):
    """A game that has a line in the table of scores."""

    game_id: str
    seat: int = 0


class Challenge(Document):
    """A fleet, its maker, and how many have taken it. Its id is all that the link holds.

    It is deleted by its maker, with their record, or 60 days after it was made or last taken.
    """

    kind: ClassVar[str] = "challenge"
    fleet: SharedFleet
    maker: str
    name: str  # the maker's
    used: float
    makers_game: ChallengeEntry | None = None  # if they attacked the fleet without knowing it
    taken: int = 0
    ended: float | None = None  # when its maker ended it

    @property
    def closes(self) -> float:
        return self.ended or self.delete_at()

    def entries(self) -> Mapping[str, Entry]:
        return {challenges_of(self.maker): Entry(self.used), **self.fleet.open_until(self.closes)}

    def delete_at(self) -> float:
        return self.used + KEPT_DAYS * DAY


class ChallengeScore(NamedTuple):
    name: str
    is_yours: bool
    is_makers: bool
    result: Result
    sunk: bool
    skill: int | None
    helped: bool  # by hints or the assistant, in the game that the challenge was made from

    @property
    def rank(self) -> tuple[bool, int, int]:
        """The least is the best."""
        return not self.result.over, -self.result.hits, self.result.shots


class ChallengeView(NamedTuple):
    """What one player may know of a challenge. It holds no boat and no square."""

    id: str
    rules: Rules
    name: str
    is_yours: bool
    is_open: bool
    your_game: str | None  # if you have taken it, and still have the game
    obstacle: str | None  # the code of the reason why you cannot begin an attack
    scores: tuple[ChallengeScore, ...]  # best first. Until you have a part in it, only the maker's


class ChallengeSummary(NamedTuple):
    id: str
    rules: Rules
    takers: int
    used: float
    closes: float


class Challenges:
    """A `request_id` names one press of a button, so that a double press makes one challenge."""

    def __init__(self, core: Core, cache: GameCache, contests: Contests) -> None:
        self._documents = core.documents
        self._now = core.now
        self._cache = cache
        self._contests = contests
        core.players.data.append(PlayerData(self._erase, self._merge))

    async def existing(self, player: Player, game_id: str) -> str | None:
        """The open challenge that this game was played for, or that the player made of its fleet.

        Raises `NotAllowed` if there is none and the game cannot become one.
        """
        match = await self._cache.get(game_id)
        fleet_id = match.id_of_fleet(1 - match.seat_of(player))
        if not match.game.outcome:
            raise NotAllowed("wrong_phase", "challenge_needs_the_end")
        contests = await self._contests.open_on([fleet_id])
        if match.mode is CHALLENGE and Challenge.key(match.origin_id) in contests:
            return match.origin_id
        if own := await self.open_by(player.id, contests):
            return own[0].id
        only_challenges = all(key.startswith(Challenge.key("")) for key in contests)
        if not only_challenges or (match.fleet_id and not await self._contests.may_reveal(match)):
            raise NotAllowed("still_private")
        return None

    async def of_game(self, player: Player, game_id: str, name: str, request_id: str) -> str:
        """Make a challenge of the fleet that the player attacked. It ends the game's watch link."""

        async def make(transaction: Transaction) -> str:
            match, seat = await self._cache.read_seat(transaction, game_id, player)
            game = match.game
            fleet = SharedFleet.of(match.id_of_fleet(1 - seat), game.rules, game.layouts[1 - seat])
            if hider := match.owners[1 - seat]:
                await self._contests.meet(transaction, hider, fleet.id)
            known = await self._contests.meet(transaction, player.id, fleet.id)
            is_fair = not match.fleet_id or (known.attack and known.attack.game_id == game_id)
            if match.share_code:
                await self._cache.write(transaction, match._replace(share_code=None))
            entry = ChallengeEntry(game_id, seat) if is_fair else None
            return await self._add(transaction, player, fleet, name, request_id, entry)

        return await self.existing(player, game_id) or await self._documents.transact(make)

    async def of_fleet(
        self, player: Player, rules: Rules, layout: Layout, name: str, request_id: str
    ) -> str:
        """Make a challenge of a fleet that the player hid. Hidden again, it is the same fleet."""
        fleet_id = hidden_fleet_id(player.id, rules, layout)
        for known in await self._contests.encounters_of(player.id):  # a merge changes their id
            if known.fleet_id.partition(".")[0] == fleet_id.partition(".")[0]:
                fleet_id = known.fleet_id
        fleet = SharedFleet.of(fleet_id, rules, layout)

        async def make(transaction: Transaction) -> str:
            await self._contests.meet(transaction, player.id, fleet.id)
            return await self._add(transaction, player, fleet, name, request_id)

        return await self._documents.transact(make)

    async def view(self, challenge_id: str, player: Player) -> ChallengeView:
        """The challenge and its scores. Looking starts nothing."""
        challenge = await self._get(challenge_id)
        known = await self._contests.encounter(player.id, challenge.fleet.id)
        attackers = await self._contests.attackers_in(CHALLENGE.origin(challenge.id))
        games = {each.player: each.attack.game_id for each in attackers if each.attack}
        is_yours, own = challenge.maker == player.id, games.get(player.id)
        entries = [challenge.makers_game] if challenge.makers_game else []
        entries += map(ChallengeEntry, games.values() if is_yours or own else ())
        scores = await asyncio.gather(*(self._score(challenge, each, player) for each in entries))
        return ChallengeView(
            id=challenge.id,
            rules=challenge.fleet.rules,
            name=challenge.name,
            is_yours=is_yours,
            is_open=self._now() < challenge.closes,
            your_game=own if own and await self._cache.find(own) else None,
            obstacle=self._obstacle(challenge, known),
            scores=tuple(sorted(filter(None, scores), key=lambda score: score.rank)),
        )

    async def take(self, challenge_id: str, player: Player, name: str = "") -> str:
        """The id of the player's game, which is made if there is none."""
        seat, contest = new_seat(player.id, name), CHALLENGE.origin(challenge_id)

        async def take(transaction: Transaction) -> str:
            challenge = await self._get(challenge_id, transaction)
            known = await transaction.get(Encounter, Encounter.id_of(player.id, challenge.fleet.id))
            own = known.attack if known and known.attack else None
            if own and own.contest == contest and await self._cache.read(transaction, own.game_id):
                return own.game_id
            if obstacle := self._obstacle(challenge, known):
                raise NotAllowed(obstacle)
            transaction.put(challenge.replace(taken=challenge.taken + 1, used=self._now()))
            return await self._contests.attack(transaction, contest, challenge.fleet, seat)

        return await self._documents.transact(take)

    async def made_by(self, player: Player) -> list[ChallengeSummary]:
        """The player's challenges, the last used first."""
        return [
            ChallengeSummary(each.id, each.fleet.rules, each.taken, each.used, each.closes)
            for each in await self._made_by(player.id)
        ]

    async def open_by(self, player_id: str, contests: Collection[str]) -> list[Challenge]:
        """Those of these open contests, by their keys, that are this player's challenges."""
        own = await self._made_by(player_id) if contests else ()
        return [challenge for challenge in own if Challenge.key(challenge.id) in contests]

    async def end(self, challenge_id: str, player_id: str) -> None:
        """End the player's own challenge. Finished scores stay, and no other attack counts."""
        now = self._now()
        await self._edit(challenge_id, player_id, lambda own: own.replace(ended=own.ended or now))

    async def withdraw(self, challenge_id: str, player_id: str) -> None:
        """Delete the player's own challenge. Friends keep their games."""
        await self._edit(challenge_id, player_id, lambda _: None)
        self._documents.scrub_soon()

    async def _edit(
        self, id: str, maker: str, change: Callable[[Challenge], Challenge | None]
    ) -> None:
        if keys.is_game_id(id):
            await self._documents.edit(
                Challenge, id, lambda c: change(c) if c.maker == maker else c
            )

    async def _add(
        self,
        transaction: Transaction,
        maker: Player,
        fleet: SharedFleet,
        name: str,
        request_id: str,
        makers_game: ChallengeEntry | None = None,
    ) -> str:
        # Nobody else knows the player's id, so the challenge's id cannot be told from a random one.
        id = keys.game_id_from(CHALLENGE.feature, maker.id, request_id, fleet)
        if not await transaction.get(Challenge, id):
            new = Challenge(
                id=id, fleet=fleet, maker=maker.id, name=tidy_name(name), used=self._now()
            )
            transaction.put(new.replace(makers_game=makers_game))
        return id

    async def _get(self, id: str, transaction: Transaction | None = None) -> Challenge:
        reader = transaction or self._documents
        if keys.is_game_id(id) and (challenge := await reader.get(Challenge, id)):
            return challenge
        raise NotFound("unknown_challenge")

    async def _made_by(self, player_id: str) -> list[Challenge]:
        return await self._documents.listed(Challenge, challenges_of(player_id))

    def _obstacle(self, challenge: Challenge, known: Encounter | None) -> str | None:
        if self._now() >= challenge.closes:
            return "challenge_ended"
        if known:
            return "fleet_is_known"
        return "challenge_full" if challenge.taken >= MOST_TAKERS else None

    async def _score(
        self, challenge: Challenge, entry: ChallengeEntry, reader: Player
    ) -> ChallengeScore | None:
        """None if the game is gone, or was not finished before the challenge closed."""
        if not (match := await self._cache.find(entry.game_id)):
            return None
        seat, result = match.seats[entry.seat], Result.of(match, entry.seat)
        if self._now() >= challenge.closes and not result.ended_before(challenge.closes):
            return None
        is_makers = entry == challenge.makers_game
        return ChallengeScore(
            name=challenge.name if is_makers else seat.name,
            is_yours=seat.owner == reader.id,
            is_makers=is_makers,
            result=result,
            sunk=not match.game.charts[entry.seat].hits_needed,
            skill=seat.skill if seat.notebook.earns_skill(match.game.charts[entry.seat]) else None,
            helped=bool(seat.notebook.hints_taken or seat.notebook.assisted),
        )

    async def _erase(self, player_id: str) -> None:
        for challenge in await self._made_by(player_id):
            await self.withdraw(challenge.id, player_id)

    async def _merge(self, leaving: str, staying: str) -> None:
        for challenge in await self._made_by(leaving):
            await self._edit(challenge.id, leaving, lambda own: own.replace(maker=staying))


def hidden_fleet_id(hider_id: str, rules: Rules, layout: Layout) -> str:
    """`SQUARES.HIDER`, as hashes. Two people who happen to hide alike have different fleets."""
    return f"{keys.game_id_from(rules.width, layout.occupied)}.{keys.game_id_from(hider_id)}"


def challenges_of(player_id: str) -> str:
    return f"challenges-of/{player_id}"


async def unname_challenges(transaction: Transaction, maker: str, name: str) -> None:
    """Take this name off the player's challenges."""
    for challenge in await transaction.listed(Challenge, challenges_of(maker)):
        if challenge.name == name:
            transaction.put(challenge.replace(name=""))
