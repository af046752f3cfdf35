"""Making games, joining them, finding them again and leaving them."""

import secrets
import time
import unicodedata
from contextlib import suppress

from app.engine.errors import Malformed, NotAllowed
from app.engine.game import Game, SeatNumber
from app.engine.layout import Layout
from app.engine.rules import Rules
from app.hop import Level
from app.service import keys
from app.service.dealer import Dealer
from app.service.errors import NotFound, no_such_invite
from app.service.live import LiveGames
from app.service.match import Match, Seat
from app.service.play import Play
from app.service.table import First, Invitation, Listing, Table

LONGEST_NAME = 24
# These reorder the text around them, so a name could rewrite the sentence it stands in.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class Lobby:
    def __init__(self, live: LiveGames, dealer: Dealer, play: Play) -> None:
        self._live = live
        self._dealer = dealer
        self._play = play

    async def against_hop(
        self, secret: str, rules: Rules, level: Level, first: First, layout: Layout | None = None
    ) -> Table:
        """Given a layout, the battle begins at once. Otherwise the game waits in set-up."""
        layouts = layout or await self._dealer.shuffle(rules), await self._dealer.hide(level, rules)
        seats = _seat(secret), Seat(keys.new_secret(), level=level)
        match = _new_match(Game.new(rules, _first_seat(first), layouts), seats).started_by(1)
        match = match._replace(version=1)
        if layout:
            match = await self._play.let_hop_play(match.started_by(0))
        return (await self._live.add(match)).table(secret)

    async def invite_friend(
        self, secret: str, rules: Rules, first: First, name: str = "", assistant: bool = True
    ) -> Table:
        seats = _seat(secret, name), Seat(keys.new_secret())
        match = _new_match(await self._deal(rules, _first_seat(first)), seats)
        invite_hash = keys.hash_of(keys.invite_for(match.id, secret))
        match = match._replace(invite_hash=invite_hash, joined=False, assistant_allowed=assistant)
        return (await self._live.add(match)).table(secret)

    async def on_one_device(
        self, secret: str, rules: Rules, first: First, names: tuple[str, str], assistant: bool
    ) -> Table:
        seats = _seat(secret, names[0]), _seat(secret, names[1])
        match = _new_match(await self._deal(rules, _first_seat(first)), seats)
        match = match._replace(holder=0, assistant_allowed=assistant)
        return (await self._live.add(match)).table(secret)

    async def invitation(self, invite: str, secret: str) -> Invitation:
        """Looking takes no seat."""
        match = await self._invited_to(invite)
        return Invitation(
            game_id=match.id,
            rules=match.game.rules,
            host_name=match.seats[0].name,
            host_fires_first=match.game.first == 0,
            assistant_allowed=match.assistant_allowed,
            full=match.joined,
            seated=any(seat.owner == keys.hash_of(secret) for seat in match.seats),
        )

    async def join(self, invite: str, secret: str, name: str = "") -> Table:
        guest = _seat(secret, name)

        async def join(match: Match) -> Match:
            if any(seat.owner == guest.owner for seat in match.seats):
                return match
            if match.joined:
                raise NotAllowed("seat_taken", "This game already has its two players.")
            return match.with_seat(1, guest)._replace(joined=True, version=match.version + 1)

        game_id = (await self._invited_to(invite)).id
        return (await self._live.change(game_id, join)).table(secret)

    async def rematch(self, game_id: str, secret: str) -> Table:
        """The same friends and rules, and the other one fires first. Both get the same game."""

        async def reserve(match: Match) -> Match:
            match.seat_of(secret)
            if match.game.phase != "over" or not all(seat.owner for seat in match.seats):
                raise NotAllowed("no_rematch", "There can be no rematch of this game now.")
            if match.rematch_id:
                return match
            return match._replace(rematch_id=keys.new_game_id(), version=match.version + 1)

        old = await self._live.change(game_id, reserve)
        first, second = (Seat(keys.new_secret(), s.owner, name=s.name) for s in old.seats)
        game = await self._deal(old.game.rules, 1 - old.game.first)
        new = _new_match(game, (first, second), old.rematch_id)._replace(
            holder=None if old.holder is None else 0,
            assistant_allowed=old.assistant_allowed,
            earlier_wins=old.wins,
        )
        return (await self._live.add(new)).table(secret)

    async def call_off(self, game_id: str, secret: str) -> None:
        """Delete a game that has not begun."""

        async def call_off(match: Match) -> Match:
            match.seat_of(secret)
            if match.game.phase != "setup":
                raise NotAllowed("wrong_phase", "The battle has already begun.")
            return _without(match, {seat.owner for seat in match.seats})

        await self._live.change(game_id, call_off)

    async def games_of(self, secret: str, most: int | None = None) -> list[Listing]:
        """Newest first."""
        return await self._live.listings(keys.hash_of(secret), most)

    async def erase_record(self, secret: str) -> None:
        """Leave every finished game. A friend keeps their side of it."""
        owner = keys.hash_of(secret)

        async def leave(match: Match) -> Match:
            return _without(match, {owner})

        for listing in await self.games_of(secret):
            if listing.phase == "over":
                try:
                    await self._live.change(listing.game_id, leave)
                except NotFound:  # gone meanwhile, or damaged
                    await self._live.unlist(owner, listing.game_id)

    async def _deal(self, rules: Rules, first: SeatNumber) -> Game:
        layouts = await self._dealer.shuffle(rules), await self._dealer.shuffle(rules)
        return Game.new(rules, first, layouts)

    async def _invited_to(self, invite: str) -> Match:
        with suppress(NotFound):
            match = await self._live.get(keys.game_id_in(invite))
            if match.invite_hash == keys.hash_of(invite):
                return match
        raise no_such_invite()


def tidy_name(typed: str) -> str:
    """One line of text, in any script."""
    kept = (
        letter
        for letter in " ".join(typed.split())
        if unicodedata.category(letter) not in ("Cc", "Cs") and letter not in _DIRECTION_CONTROLS
    )
    name = unicodedata.normalize("NFC", "".join(kept)).strip()
    if len(name) > LONGEST_NAME:
        raise Malformed("name_too_long", f"A name can have up to {LONGEST_NAME} letters.")
    return name


def _seat(secret: str, name: str = "") -> Seat:
    return Seat(keys.new_secret(), keys.hash_of(secret), name=tidy_name(name))


def _first_seat(first: First) -> SeatNumber:
    return secrets.randbelow(2) if first == "coin" else int(first == "opponent")


def _new_match(game: Game, seats: tuple[Seat, Seat], game_id: str | None = None) -> Match:
    now = time.time()
    return Match(game_id or keys.new_game_id(), game, seats, created=now, updated=now)


def _without(match: Match, owners: set[str | None]) -> Match:
    """A match that nobody owns any longer is deleted when it is stored."""
    for number, seat in enumerate(match.seats):
        if seat.owner in owners:
            match = match.with_seat(number, Seat(seat.salt, level=seat.level, seal=seat.seal))
    return match
