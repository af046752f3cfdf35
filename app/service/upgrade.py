"""Bringing the documents of format 2 up to date, once. Each step may be repeated after a crash.

Format 2 knew no encounters, and each contest kept its fleet and its players in its own way.
"""

import json
import logging
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar, TypeAlias

from app.engine import Layout, Malformed, Rules
from app.service.contests import days
from app.service.contests.challenges import Challenge, hidden_fleet_id
from app.service.contests.contests import FOLLOWER, Contests
from app.service.contests.daily import FLEET_PREFIX, DailyLake, Secret
from app.service.contests.days import FIRST_DAY
from app.service.contests.model import Attack, Result, SharedFleet
from app.service.core import Core, Document, Transaction
from app.service.core.batches import batches_of
from app.service.core.documents import DUE, id_in
from app.service.devices.expiry import index_old_devices
from app.service.games.cache import STARTED, GameCache
from app.service.games.codec import FORMAT
from app.service.games.events import GameEnded
from app.service.games.modes import DAILY
from app.service.rooms.model import Member, Room, members_index, members_of
from app.service.rooms.placing import PLACING_SECONDS, PlacingDeadline
from app.service.rooms.roster import Rosters
from app.service.upgrade_friends import add_old_friendships
from app.service.upgrade_records import RecordsUpgrade

log = logging.getLogger(__name__)

_BATCH = 500
_Step: TypeAlias = Callable[[Transaction, str, bytes], Awaitable[None]]


class Upgraded(Document):
    """That one step of the upgrade is done, and to which format. It is kept for good."""

    kind: ClassVar[str] = "upgraded"
    id: str = "documents"
    to_format: int = 0


class Upgrade:
    def __init__(self, core: Core, cache: GameCache, contests: Contests) -> None:
        self._core = core
        self._documents = core.documents
        self._cache = cache
        self._contests = contests

    async def run(self) -> None:
        friendships = partial(add_old_friendships, self._core, Upgraded.key("friendships"))
        for id, step in ("documents", self._documents_of_format_2), ("friendships", friendships):
            if not await self._documents.get(Upgraded, id):
                await step()
                await self._documents.update(
                    Upgraded(id=id), lambda it: it.replace(to_format=FORMAT)
                )

    async def _documents_of_format_2(self) -> None:
        await index_old_devices(self._core)
        due = [hit.key for hit in await self._documents.scan(DUE)]
        await self._each(due, "game-ended/", self._event)
        await self._each(due, "daily-attempt/", self._attempt)
        await self._each(due, "room/", self._room)
        await self._each(due, "member/", self._placing)
        await self._each(due, "room/", self._roster)
        await self._each(due, "challenge/", self._challenge)
        games = [hit.key for hit in await self._documents.scan(STARTED)]
        await self._each(games, "game/", self._game, rb'"origin":\["(challenge|room)"')
        if await self._documents.get(Secret, Secret().id):  # no index lists the lakes
            count = (days.utc_today(self._core.now()) - FIRST_DAY).days + 2
            lakes = [DailyLake.key(str(FIRST_DAY + n * days.ONE_DAY)) for n in range(count)]
            await self._each(lakes, "daily-lake/", self._lake)
        await RecordsUpgrade(self._core.store, Upgraded.key(Upgraded().id)).run()

    async def _each(self, keys: list[str], prefix: str, step: _Step, pattern: bytes = b"") -> None:
        """Run a step, in a commit of its own, on each such document that matches the pattern."""

        async def run(key: str, transaction: Transaction) -> None:
            if stored := await transaction.read(key):
                await step(transaction, key, stored.body)

        keys = [key for key in keys if key.startswith(prefix)]
        for batch in batches_of(keys, _BATCH):
            for key, stored in zip(batch, await self._core.store.get_many(batch), strict=True):
                try:
                    if stored and re.search(pattern, stored.body):
                        await self._documents.transact(partial(run, key))
                except (ValueError, LookupError, TypeError, Malformed):
                    log.error("A stored %s is damaged, and was left as it is.", prefix[:-1])

    async def _event(self, transaction: Transaction, key: str, body: bytes) -> None:
        if (event := GameEnded.model_validate_json(body)).follower == DAILY.feature:
            transaction.put(event.replace(follower=FOLLOWER))

    async def _attempt(self, transaction: Transaction, key: str, body: bytes) -> None:
        old, result = json.loads(body), None
        if (volleys := old["volleys"]) is not None:  # it counted by when it began
            won = volleys > 0
            result = Result(over=True, won=won, lost=not won, volleys=volleys, ended=old["started"])
        attack = Attack(contest=DAILY.origin(old["day"]), game_id=old["game_id"], result=result)
        new = self._contests.new_encounter(old["player"], FLEET_PREFIX + old["day"])
        new = new.replace(began=old["started"], replay_id=old["replay_id"])
        await self._contests.record(
            transaction, new if old["erased"] else new.replace(attack=attack)
        )
        await transaction.discard(key)

    async def _lake(self, transaction: Transaction, key: str, body: bytes) -> None:
        old = json.loads(body)
        old["fleet"]["id"] = FLEET_PREFIX + old["id"]
        await _rewrite(transaction, DailyLake(**old))

    async def _room(self, transaction: Transaction, key: str, body: bytes) -> None:
        old = json.loads(body)
        if not (round := old["round"]) or not isinstance(round["fleet"], list):
            return
        fleet_of = f"room.{old['id']}.{{}}".format  # by round
        if boats := round.pop("fleet"):
            layout = Layout(tuple(int(boat, 16) for boat in boats))
            rules = Rules.from_axes(**round["setup"]["rules"])
            round["fleet"] = SharedFleet.of(fleet_of(round["number"]), rules, layout)
        for member in await self._documents.listed(Member, members_index(old["id"])):
            for number, game in member.games.items():
                if not game.opponent:
                    is_over = number < round["number"] or round["state"] == "over"
                    shown_to = filter(None, [member.player, old["host"]] if is_over else [])
                    adopt = partial(self._adopt, game.id, fleet_of(number), list(shown_to))
                    await self._documents.transact(adopt)
        await _rewrite(transaction, Room(**old))

    async def _placing(self, transaction: Transaction, key: str, body: bytes) -> None:
        """A member who was placing boats, by the time of day, gets a minute of running time."""
        member = Member.model_validate_json(body)
        if (game := member.unfinished) and not await transaction.get(PlacingDeadline, game.id):
            ends = await self._core.running_clock.now() + PLACING_SECONDS
            transaction.put(PlacingDeadline(id=game.id, ends=ends))
        await _rewrite(transaction, member)

    async def _roster(self, transaction: Transaction, key: str, body: bytes) -> None:
        """Replaced and removed names leave the games, and places close up after a removal."""
        roster = await Rosters(self._core, self._cache).read(transaction, id_in(key))
        for member in await members_of(transaction, roster.room.id):
            if member.removed and member.name not in roster.room.outside:
                await roster.put(member.replace(name=roster.free_nickname()))
            else:
                await roster.name_seats(member)
        await roster.rank()
        transaction.put(roster.room)

    async def _challenge(self, transaction: Transaction, key: str, body: bytes) -> None:
        if "takers" not in (old := json.loads(body)):
            return
        fleet, entry = SharedFleet(id="", **old["fleet"]), old["source"] and old["source"][1:]
        if entry and (source := await self._cache.find(entry[0])):
            fleet_id = source.id_of_fleet(1 - entry[1])
        elif old["source_origin"]:
            fleet_id = ".".join(old["source_origin"])
        else:
            fleet_id = hidden_fleet_id(old["maker"], fleet.rules, fleet.layout)
        for player_id, game_id, _ in old["takers"]:
            await self._adopt(game_id, fleet_id, [], transaction)
            await self._contests.meet(transaction, player_id, fleet_id)
        for player_id in filter(None, [old["maker"], old["hider"]]):
            await self._contests.meet(transaction, player_id, fleet_id)
        old["fleet"]["id"] = fleet_id
        await _rewrite(transaction, Challenge(**old, makers_game=entry, taken=len(old["takers"])))

    async def _game(self, transaction: Transaction, key: str, body: bytes) -> None:
        """For games whose challenge or room is gone. The codec has named their fleets."""
        await self._adopt(id_in(key), "", [], transaction)

    async def _adopt(
        self, game_id: str, fleet_id: str, shown_to: list[str], transaction: Transaction
    ) -> None:
        """Make a solo game an attack on the fleet of this id, or on its own."""
        match = await self._cache.read(transaction, game_id)
        if match and match.fleet_id and match.origin and (owner := match.owners[0]):
            if (fleet_id := fleet_id or match.fleet_id) != match.fleet_id:
                await self._cache.write(transaction, match._replace(fleet_id=fleet_id))
            attack = Attack(contest=match.origin, game_id=game_id)
            new = self._contests.new_encounter(owner, fleet_id)
            await self._contests.record(
                transaction, new.replace(began=match.created, attack=attack)
            )
        for player_id in shown_to:
            await self._contests.note_shown(transaction, player_id, fleet_id)


async def _rewrite(transaction: Transaction, document: Document) -> None:
    """Replace a document that its class can no longer read, and all of its index entries."""
    await transaction.discard(document.key(document.id))
    transaction.put(document)
