"""What a seated player can do, and what the clock does to one who does nothing."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from app.engine import Ending, Layout, Malformed, NotAllowed, Square
from app.engine.game import SeatNumber
from app.hop import choose_volley, is_quick
from app.service.core import Core, NotFound, Player, Unavailable
from app.service.core.subscriptions import Location, Present
from app.service.games.cache import CLOCKS, GameCache, game_key
from app.service.games.dealer import Dealer
from app.service.games.match import Match
from app.service.games.modes import Kind, Reveal
from app.service.games.views import ABANDON_SECONDS, WATER, GameUpdate, Guess, Hint, SeatView

MOST_GUESSES_PER_SQUARE = 2


class Play:
    def __init__(self, core: Core, cache: GameCache, dealer: Dealer, hop_rng: Random) -> None:
        self._core = core
        self._cache = cache
        self._clock = core.running_clock
        self._dealer = dealer
        self._hop_rng = hop_rng  # his own, unrelated to the source that places fleets
        self.may_reveal: Callable[[Match], Awaitable[bool]] | None = None  # a shared fleet
        core.scheduler.follow("game", CLOCKS, self.time_out)

    async def look(self, game_id: str, player: Player) -> SeatView:
        match = await self._cache.get(game_id)
        if match.turn_ends:
            with suppress(Unavailable):  # nobody can move on a full disk, so nobody is late
                if await self._is_late(match):
                    match = await self.time_out(game_id)
        return await self.view_of(match, player)

    async def view_of(self, match: Match, player: Player) -> SeatView:
        player = await self._cache.as_seated(match, player)
        ask = self.may_reveal if match.fleet_id and match.game.outcome else None
        return match.view_for(player, self._clock.downtime, bool(ask and await ask(match)))

    async def watch(
        self, game_id: str, player: Player, in_sight: bool = True
    ) -> AsyncGenerator[GameUpdate, None]:
        """How things stand, and then each change. Meanwhile the seat is present, if `in_sight`.

        It ends when the game is deleted. For a stranger, the first step raises `NotFound`.
        """
        match = await self._cache.get(game_id)
        seat, key = match.seat_of(player), game_key(game_id)
        location = Location(key, str(seat)) if in_sight and match.kind is Kind.LINK else None
        told = None
        keys = [key, *map(Present.key, _places_of(match))]
        async with self._core.subscriptions.subscribe(player, keys, location) as changes:
            async for _ in changes:
                try:
                    match = await self._cache.get(game_id)
                    match.seat_of(player)
                except NotFound:
                    return
                connected = await self.is_present(match, 1 - seat)
                you, them = match.seats[seat], match.seats[1 - seat]
                extras = them.reactions[-1:], them.alphabet, match.share_code, match.friend_gone
                waits = match.clock_waits, you.battle_unseen, them.battle_unseen
                update = GameUpdate(match.version, connected, tuple(filter(None, extras + waits)))
                if update != told:
                    yield (told := update)

    async def is_present(self, match: Match, seat: SeatNumber) -> bool:
        """Whether this seat's player is looking at a game by link, on any device."""
        return any([str(seat) in await self._core.presence.at(at) for at in _places_of(match)])

    async def would_reveal(self, game: SeatView) -> bool:
        """Whether giving up now would show the player the fleet that they are firing at."""
        if game.mode.reveal is Reveal.AT_THE_END:
            return True
        return bool(self.may_reveal and await self.may_reveal(await self._cache.get(game.id)))

    async def shuffle(self, game_id: str, player: Player) -> SeatView:
        rules = (await self.look(game_id, player)).view.rules
        return await self.arrange(game_id, player, await self._dealer.shuffle(rules))

    async def arrange(self, game_id: str, player: Player, layout: Layout) -> SeatView:
        return await self._act(
            game_id, player, lambda match, seat: match.with_game(match.game.arrange(seat, layout))
        )

    async def start(
        self, game_id: str, player: Player, layout: Layout | None = None, from_a_page: bool = False
    ) -> SeatView:
        """With `layout`, start with exactly those boats.

        A person who starts first may leave to send the link, so their clock will wait for them.
        It does so only where the friend can call the game off meanwhile.
        """

        def start(match: Match, seat: SeatNumber) -> Match:
            if match.game.solo and not match.game.outcome:  # it needs no start, and minds none
                return match
            if layout:
                match = match._replace(game=match.game.arrange(seat, layout))
            match = match.started_by(seat)
            waits = from_a_page and match.turn_seconds and match.mode.call_off
            return match.with_marks(seat, battle_unseen=bool(waits) and not all(match.game.ready))

        return await self._act(game_id, player, start)

    async def see_battle(self, game_id: str, player: Player) -> SeatView:
        """Let the player's clock run. Firing does the same."""

        def see(match: Match, seat: SeatNumber) -> Match:
            has_begun = match.game.phase == "battle"
            return match.with_marks(seat, battle_unseen=False) if has_begun else match

        return await self._act(game_id, player, see)

    async def fire(
        self, game_id: str, player: Player, squares: Sequence[Square], version: int | None = None
    ) -> SeatView:
        def fire(match: Match, seat: SeatNumber) -> Match:
            _require_version(match, version)
            notebook = match.seats[seat].notebook
            if notebook.hint:
                index = len(match.game.charts[seat].reports)
                match = match.with_notebook(seat, notebook.after_volley(index, squares))
            if match.seats[seat].battle_unseen:
                match = match.with_marks(seat, battle_unseen=False)
            game = match.game.fire(seat, squares)
            if len(game.moves) == match.most_volleys and not game.outcome:
                game = game.forfeit(seat, Ending.OUT_OF_SHOTS)
            return match.with_game(game)

        return await self._act(game_id, player, fire)

    async def resign(self, game_id: str, player: Player, version: int | None = None) -> SeatView:
        """On one device, `version` makes sure that it is still the same player's turn."""

        def resign(match: Match, seat: SeatNumber) -> Match:
            _require_version(match, version)
            return match.forfeited(seat, Ending.RESIGNED)

        return await self._act(game_id, player, resign)

    async def abandon(self, game_id: str, player: Player) -> SeatView:
        """Close a game with no clock, whose friend has not moved for a week."""

        def abandon(match: Match, seat: SeatNumber) -> Match:
            closed = match.game.forfeit(1 - seat, Ending.ABANDONED)
            waited = self._core.now() - match.moved
            is_due = match.awaits(1 - seat) and not match.turn_seconds and waited >= ABANDON_SECONDS
            if not (match.mode.abandon and is_due):
                raise NotAllowed("wrong_phase", "not_abandoned")
            return match.with_game(closed)

        return await self._act(game_id, player, abandon)

    async def take_device(self, game_id: str, player: Player, version: int) -> SeatView:
        """On one device: the player who is awaited says that they hold it."""

        def take(match: Match, _: SeatNumber) -> Match:
            if not match.hand_over or version != match.version:
                return match
            return match._replace(holder=match.awaited).announced()

        return await self._act(game_id, player, take)

    async def pencil(
        self, game_id: str, player: Player, square: Square, guess: Guess | None
    ) -> SeatView:
        """Note a guess. The same guess again rubs it out, and None rubs out the whole square.

        A square holds water, or up to two boats. A third boat pushes out the oldest.
        """

        def pencil(match: Match, seat: SeatNumber) -> Match:
            notebook = match.seats[seat].notebook
            here = [old for where, old in notebook.guesses if where == square]
            if guess in here:
                here.remove(guess)
            elif guess is None:
                here = []
            else:
                here = [guess] if WATER in (guess, *here) else [*here, guess]
            elsewhere = [pair for pair in notebook.guesses if pair[0] != square]
            kept = [(square, each) for each in here[-MOST_GUESSES_PER_SQUARE:]]
            return match.with_notebook(seat, notebook._replace(guesses=(*elsewhere, *kept)))

        return await self._act(game_id, player, pencil)

    async def switch_assistant(self, game_id: str, player: Player, on: bool) -> SeatView:
        def switch(match: Match, seat: SeatNumber) -> Match:
            if on and not match.assistant_allowed:
                raise Malformed("no_assistant")
            notebook = match.seats[seat].notebook
            assisted = notebook.assisted or (on and not match.game.outcome)
            return match.with_notebook(seat, notebook._replace(assistant=on, assisted=assisted))

        return await self._act(game_id, player, switch)

    async def take_hint(self, game_id: str, player: Player, hint: Hint, version: int) -> SeatView:
        """Count a hint, once for each volley. A hint for an earlier version is dropped."""

        def take(match: Match, seat: SeatNumber) -> Match:
            match.game.require_turn(seat)
            if not match.mode.hints:
                raise NotAllowed("no_hints")
            notebook = match.seats[seat].notebook
            if notebook.hint or version != match.version:
                return match
            hinted = (*notebook.hinted, len(match.game.charts[seat].reports))
            taken = notebook._replace(hint=hint, hints_taken=notebook.hints_taken + 1)
            return match.with_notebook(seat, taken._replace(hinted=hinted))

        return await self._act(game_id, player, take)

    async def mark_seen(self, game_id: str, player: Player) -> SeatView:
        """The player has seen how a game ended. Call it only if `unseen`."""
        return await self._mark_seat(game_id, player, unseen=False)

    async def note_skill(self, game_id: str, player: Player, skill: int) -> SeatView:
        return await self._mark_seat(game_id, player, skill=skill)

    async def note_alphabet(self, game_id: str, player: Player, alphabet: str) -> SeatView:
        return await self._mark_seat(game_id, player, alphabet=alphabet)

    async def time_out(self, game_id: str) -> Match:
        """End the game if the turn's time has run out."""

        async def judge(match: Match) -> Match:
            return _timed_out(match) if await self._is_late(match) else match

        match = await self._cache.change(game_id, judge)
        if match.turn_ends:  # it fell due by an earlier turn's deadline
            await self._cache.renew_clock(game_id)
        return match

    async def let_hop_play(self, match: Match) -> Match:
        game = match.game
        while game.phase == "battle" and (level := (hop := match.seats[game.turn]).level):
            chart, size = game.charts[game.turn], game.volley_size(game.turn)
            choose = partial(choose_volley, level, chart, size, style=hop.style, memory=hop.memory)
            if is_quick(level, game.rules):
                squares = choose(self._hop_rng)
            else:
                rng = Random(self._hop_rng.getrandbits(128))
                squares = await self._core.workers.move_under(game.rules, choose, rng)
            game = game.fire(game.turn, squares)
        return match if game is match.game else match._replace(game=game)

    async def _is_late(self, match: Match) -> bool:
        return match.turn_ends is not None and await self._clock.peek() >= match.turn_ends

    async def _mark_seat(self, game_id: str, player: Player, **marks: Any) -> SeatView:
        return await self._act(game_id, player, lambda match, seat: match.with_marks(seat, **marks))

    async def _act(
        self, game_id: str, player: Player, act: Callable[[Match, SeatNumber], Match]
    ) -> SeatView:
        """The player's action and Hop's answer are stored together, or not at all."""

        async def edit(match: Match) -> Match:
            seat = match.seat_of(await self._cache.as_seated(match, player))
            if match.turn_ends and await self._is_late(match):
                match = _timed_out(match)  # so a late move is refused, whoever notices first
            if match.holder not in (None, seat):
                match = match._replace(holder=seat)
            after = await self.let_hop_play(act(match, seat))
            just_ended = after.game.outcome and not match.game.outcome
            return after.mark_ended(seat) if just_ended else after

        return await self.view_of(await self._cache.change(game_id, edit), player)


def _places_of(match: Match) -> list[str]:
    """Where its players may be. Until a rematch begins, one may linger at the last game's end."""
    if match.kind is not Kind.LINK:
        return []
    earlier = match.rematch_of if match.game.phase == "setup" else None
    return [game_key(game_id) for game_id in (match.id, earlier) if game_id]


def _require_version(match: Match, version: int | None) -> None:
    if version is not None and version != match.version:
        raise NotAllowed("stale_version")


def _timed_out(match: Match) -> Match:
    return match.forfeited(match.game.turn, Ending.TIMEOUT).mark_ended(None)
