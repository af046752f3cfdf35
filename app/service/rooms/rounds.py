"""A round, from dealing its games to revealing them. A race is a contest on a new fleet."""

import asyncio
from contextlib import suppress
from functools import partial
from random import SystemRandom

from app.engine import Ending
from app.engine.symmetry import square_images, symmetries
from app.hop import Level
from app.service.contests.contests import Contests
from app.service.contests.model import Encounter, SharedFleet
from app.service.core import Core, NotFound, Transaction, keys
from app.service.core.batches import in_batches
from app.service.games.cache import GameCache
from app.service.games.dealer import Dealer
from app.service.games.games import Games, first_seat, new_seat
from app.service.games.match import Match, Seat
from app.service.games.modes import DUEL, HOP_DUEL, RACE
from app.service.games.views import Options, Stop
from app.service.rooms.matching import HOP, Entrant, pair_up
from app.service.rooms.model import (
    RECENT_SECONDS,
    Finish,
    Format,
    Member,
    MemberGame,
    Room,
    Round,
    members_of,
    membership,
    playing_index,
    read_room,
)
from app.service.rooms.placing import Placing, started
from app.service.rooms.roster import Rosters

ROOM_MODES = RACE, DUEL, HOP_DUEL
HOPS_LEVEL = Level.MEDIUM
CHECK_SECONDS = 5.0
QUIET_CHECKS = 18  # counted rather than timed, so that an outage makes nobody a leaver


class Rounds:
    def __init__(
        self, core: Core, cache: GameCache, games: Games, dealer: Dealer, contests: Contests
    ) -> None:
        self._core = core
        self._documents = core.documents
        self._now = core.now
        self._cache = cache
        self._games = games
        self._dealer = dealer
        self._contests = contests
        self.rosters = Rosters(core, cache)
        self.placing = Placing(core, cache)
        cache.events.on_game_end(
            RACE.feature, lambda match: match.mode in ROOM_MODES, self._note_result
        )

    async def begin(self, transaction: Transaction, room: Room) -> Room | None:
        """The room with its next round dealt, or None if nobody is there to play."""
        here = await self._core.presence.at(Room.key(room.id))
        members = await members_of(transaction, room.id)
        lately = self._now() - RECENT_SECONDS
        if not (players := [member for member in members if _takes_part(member, here, lately)]):
            return None
        round = Round(number=room.rounds + 1, setup=room.setup)
        if room.setup.format is Format.RACE:
            round = await self._with_a_fleet(round)
            for member in players:
                await self._deal_race(transaction, round, member)
        else:
            await self._deal_duels(transaction, round, players)
        return room.replace(round=round, check_at=None, quiet_checks=0)

    async def deal_late(self, transaction: Transaction, room: Room, member: Member) -> None:
        """Deal the member into the running round, unless they have had their game in it."""
        if not (round := room.running):
            return
        if game := member.games.get(round.number):
            is_owed = game.result and game.result.stopped == "withdrawn" and not game.result.won
            if game.opponent and is_owed:
                await self._deal_duel(transaction, round, [member])
        elif not round.fleet:
            await self._deal_duel(transaction, round, [member])
        elif await self.has_met_the_fleet(transaction, room, member):
            transaction.put(member.replace(sits_out=round.number))
        else:
            await self._deal_race(transaction, round, member)

    async def has_met_the_fleet(self, transaction: Transaction, room: Room, member: Member) -> bool:
        """Whether a race is on, and the member's player has had a game at its fleet."""
        if not (room.running and room.running.fleet and member.player):
            return False
        id = Encounter.id_of(member.player, room.running.fleet.id)
        return await transaction.get(Encounter, id) is not None

    async def withdraw(self, transaction: Transaction, member: Member) -> Member:
        """The member with their unfinished game stopped."""
        if not (game := member.unfinished):
            return member
        if match := await self._cache.read(transaction, game.id):
            await self._cache.write(transaction, match := _stopped(match, game.seat, "withdrawn"))
        return _with_result(member, match)

    async def check(self, transaction: Transaction, room: Room) -> None:
        """End the round if all have finished, or only leavers have been racing for a while."""
        games = await self._games_of(room)
        if stopped := [match for _, match in games if match.stopped]:
            for match in stopped:  # which may earn one of its players another game
                await self._cache.events.settle(match.id, RACE.feature)
            games = await self._games_of(room)
        playing = [(who, m) for who, m in games if not m.game.outcome]
        here = await self._core.presence.at(Room.key(room.id))
        checked = (room.check_at or 0) - CHECK_SECONDS  # without JavaScript, only shots show life
        awaited = any(m.turn_seconds or who.id in here or m.moved > checked for who, m in playing)
        quiet_checks = 0 if awaited else room.quiet_checks + 1
        if room.running and playing and quiet_checks <= QUIET_CHECKS:
            again = self._now() + CHECK_SECONDS
            transaction.put(room.replace(check_at=again, quiet_checks=quiet_checks))
        else:
            await self.end(room.id, room.rounds)

    async def end(self, code: str, number: int) -> None:
        """End a round, in steps, as one commit of 200 games would always lose to someone's tap.

        Each step may be repeated, and the next check takes them up after a crash.
        """
        room = await self._documents.transact(partial(self._begin_closing, code, number))
        if not (room and room.round):
            return
        members = await members_of(self._documents, code)
        game_ids = {member.games[number].id for member in members if number in member.games}
        matches = {m.id: m for m in await in_batches(self._cut_short, sorted(game_ids)) if m}
        if fleet := room.round.fleet:  # now that nobody can fire at it
            racers = {owner: id for id, match in matches.items() if (owner := match.owners[0])}
            shown = {room.host: "", **racers}
            reveals = [partial(self._reveal, fleet, *racer) for racer in shown.items()]
            await in_batches(self._documents.transact, reveals)

        async def record(transaction: Transaction) -> None:
            roster = await self.rosters.read(transaction, code)
            round = roster.room.round
            if not round or (round.number, round.state) != (number, "closing"):
                return
            for member in await transaction.get_many(Member, [member.id for member in members]):
                if game := member.unfinished:
                    transaction.put(_with_result(member, matches.get(game.id)))
            over = round.model_copy(update={"state": "over"})
            roster.room = roster.room.replace(round=over, check_at=None)
            await roster.rank()
            await roster.admit_newcomers()
            transaction.put(roster.room)

        await self._documents.transact(record)

    async def _begin_closing(self, code: str, number: int, transaction: Transaction) -> Room | None:
        """Stop dealing anyone in. None if that round is over already."""
        room = await read_room(transaction, code)
        if not room.round or room.round.number != number or room.round.state == "over":
            return None
        if room.running:
            closing = room.round.model_copy(update={"state": "closing"})
            transaction.put(room.replace(round=closing, check_at=self._now() + CHECK_SECONDS))
        return room

    async def _cut_short(self, game_id: str) -> Match | None:
        """The game, closed. None if its player has erased it."""

        async def stop(match: Match) -> Match:
            return _stopped(match, match.game.turn)

        with suppress(NotFound):
            return await self._cache.change(game_id, stop)
        return None

    async def _reveal(
        self, fleet: SharedFleet, player_id: str, game_id: str, transaction: Transaction
    ) -> None:
        """Show the fleet to the host or a racer."""
        await self._contests.note_shown(transaction, player_id, fleet.id)
        if game_id and (match := await self._cache.read(transaction, game_id)):
            await self._cache.write(transaction, match.announced())

    async def _with_a_fleet(self, round: Round) -> Round:
        rules = round.setup.rules
        fleet = SharedFleet.of(keys.new_game_id(), rules, await self._dealer.shuffle(rules))
        every = symmetries(rules.grid, rules.water)
        order = tuple(SystemRandom().sample(every, len(every)))
        return round.model_copy(update={"fleet": fleet, "symmetries": order})

    async def _deal_race(self, transaction: Transaction, round: Round, member: Member) -> None:
        fleet = round.fleet
        assert fleet
        symmetry = round.symmetries[member.number % len(round.symmetries)]
        copy, contest = fleet.layout.image(fleet.rules.grid, symmetry), RACE.origin(member.code)
        game_id = await self._contests.attack(
            transaction, contest, fleet, _seat(member), copy, round.setup.call_shots
        )
        game = MemberGame(id=game_id, symmetry=symmetry)
        transaction.put(member.replace(games=member.games | {round.number: game}))
        await asyncio.sleep(0)  # a full room must not hold up other players

    async def _deal_duels(
        self, transaction: Transaction, round: Round, players: list[Member]
    ) -> None:
        entrants = [
            Entrant(m.id, m.duels_won, tuple(g.opponent for g in m.games.values() if g.opponent))
            for m in SystemRandom().sample(players, len(players))  # equal pairings go by chance
        ]
        by_id = {member.id: member for member in players}
        for pair in await self._core.workers.background(pair_up, entrants):
            await self._deal_duel(transaction, round, [by_id[id] for id in pair if id != HOP])

    async def _deal_duel(self, transaction: Transaction, round: Round, pair: list[Member]) -> None:
        """Someone alone plays Hop, and fires first."""
        rules, seats = round.setup.rules, [_seat(member) for member in pair]
        options = Options(
            origin=DUEL.origin(pair[0].code),
            assistant_allowed=False,
            call_shots=round.setup.call_shots,
            turn_seconds=round.setup.turn_seconds,
        )
        if len(pair) == 1:
            match = await self._games.hop_match(seats[0], rules, HOPS_LEVEL, 0, **options)
            opponents = [HOP]
        else:
            first = first_seat("coin")
            both = seats[0], seats[1]
            match = await self._games.two_player_match(both, rules, first, **options)
            opponents = [member.id for member in reversed(pair)]
        await self._cache.write(transaction, match)
        await self.placing.begin(transaction, match.id)
        for seat, (member, opponent) in enumerate(zip(pair, opponents, strict=True)):
            stopped = member.games.get(round.number)
            instead_of = (*stopped.instead_of, (stopped.id, stopped.seat)) if stopped else ()
            game = MemberGame(id=match.id, seat=seat, opponent=opponent, instead_of=instead_of)
            transaction.put(member.replace(games=member.games | {round.number: game}))
        await asyncio.sleep(0)

    async def _note_result(self, transaction: Transaction, match: Match) -> None:
        """Store the players' results. The room is written only for the first and the last."""
        code = match.origin_id
        room = await self._documents.get(Room, code)
        if not room or not room.running:
            return
        still_playing = await self._documents.count(playing_index(code))
        ids = [await membership(self._documents, code, owner) for owner in match.owners if owner]
        members = await transaction.get_many(Member, filter(None, ids))
        finishers = [m for m in members if m.unfinished and m.unfinished.id == match.id]
        for member in finishers:
            transaction.put(member := _with_result(member, match))
            if await self._was_stood_up(member, match) and (
                round := (await read_room(transaction, code)).running
            ):
                await self._deal_duel(transaction, round, [member])
        if room.check_at is None or len(finishers) >= still_playing:
            transaction.put((await read_room(transaction, code)).replace(check_at=self._now()))

    async def _was_stood_up(self, member: Member, match: Match) -> bool:
        """Whether the member came to a duel that gave no result, by no fault of their own."""
        game = member.games[max(member.games)]
        if not match.stopped or match.game.winner != game.seat or Finish.of(match, game.seat).won:
            return False
        here = await self._core.presence.at(Room.key(member.code))
        came = match.stopped == "withdrawn" or match.took_part(game.seat) or member.id in here
        return came and member.inside

    async def _games_of(self, room: Room) -> list[tuple[Member, Match]]:
        """The members inside whose results are not yet stored, and their games."""
        return [
            (member, match)
            for member in await members_of(self._documents, room.id)
            if member.inside and member.unfinished
            if (match := await self._cache.find(member.unfinished.id))
        ]


def _takes_part(member: Member, here: frozenset[str], lately: float) -> bool:
    """Whether to deal the member in. Anyone who is left out can still join with one tap."""
    around = member.id in here or member.active > lately
    return around and member.player is not None and member.inside


def _seat(member: Member) -> Seat:
    return new_seat(member.player)._replace(name=member.name)


def _stopped(match: Match, loser: int, reason: Stop | None = None) -> Match:
    """The game closed unfinished, unless it is over."""
    if match.game.outcome:
        return match
    match = started(match)._replace(stopped=reason)
    return match.with_game(match.game.forfeit(loser, Ending.ABANDONED)).mark_ended(None)


def _with_result(member: Member, match: Match | None) -> Member:
    """For their latest game, which is over, or gone."""
    number = max(member.games)
    game = member.games[number]
    result = Finish.of(match, game.seat) if match else Finish(over=True)
    first_shots: list[int] = []
    active = member.active
    if match and match.game.outcome:
        if match.game.solo and match.game.moves:
            grid, first = match.game.rules.grid, match.game.moves[0].squares
            first_shots = list(map(square_images(grid, game.symmetry).index, first))
        if _walked_out(match, game.seat):
            active = 0
        elif result.shots:
            active = match.moved
    game = game.model_copy(update={"result": result, "first_shots": tuple(first_shots)})
    return member.replace(games=member.games | {number: game}, active=active)


def _walked_out(match: Match, seat: int) -> bool:
    """Whether the player let the clock run out, or never came."""
    if match.stopped == "unplayed":
        return match.game.winner != seat or not match.took_part(seat)
    return match.game.outcome == (1 - seat, Ending.TIMEOUT)
