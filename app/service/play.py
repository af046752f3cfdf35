"""What a seated player can do. `secret` is the player's cookie or token."""

from collections.abc import Callable, Sequence
from random import Random

from app.engine.errors import Malformed, NotAllowed
from app.engine.game import SeatNumber
from app.engine.grid import Square
from app.engine.layout import Layout
from app.hop import choose_volley, is_quick
from app.service.dealer import Dealer
from app.service.live import LiveGames
from app.service.match import Match
from app.service.table import Guess, Hint, Notebook, Table
from app.service.thinker import Thinker


class Play:
    def __init__(self, live: LiveGames, dealer: Dealer, thinker: Thinker, hop_rng: Random) -> None:
        self._live = live
        self._dealer = dealer
        self._thinker = thinker
        self._hop_rng = hop_rng  # his own, unrelated to the source that places fleets

    async def look(self, game_id: str, secret: str) -> Table:
        return (await self._live.get(game_id)).table(secret)

    async def shuffle(self, game_id: str, secret: str) -> Table:
        rules = (await self.look(game_id, secret)).view.rules
        return await self.arrange(game_id, secret, await self._dealer.shuffle(rules))

    async def arrange(self, game_id: str, secret: str, layout: Layout) -> Table:
        return await self._act(
            game_id, secret, lambda match, seat: match.with_game(match.game.arrange(seat, layout))
        )

    async def start(self, game_id: str, secret: str, layout: Layout | None = None) -> Table:
        """With `layout`, start with exactly those boats."""

        def start(match: Match, seat: SeatNumber) -> Match:
            if layout:
                match = match._replace(game=match.game.arrange(seat, layout))
            return match.started_by(seat)

        return await self._act(game_id, secret, start)

    async def fire(
        self, game_id: str, secret: str, squares: Sequence[Square], version: int | None = None
    ) -> Table:
        def fire(match: Match, seat: SeatNumber) -> Match:
            if version is not None and version != match.version:
                raise NotAllowed("stale_version", "The game has moved on since you last saw it.")
            notebook = match.seats[seat].notebook
            if notebook.hint:
                match = match.with_notebook(seat, notebook._replace(hint=None))
            return match.with_game(match.game.fire(seat, squares))

        return await self._act(game_id, secret, fire)

    async def resign(self, game_id: str, secret: str) -> Table:
        return await self._act(
            game_id, secret, lambda match, seat: match.with_game(match.game.resign(seat))
        )

    async def take_device(self, game_id: str, secret: str, version: int) -> Table:
        """On one device: the player who is awaited says that they hold it."""

        def take(match: Match, _: SeatNumber) -> Match:
            if match.holder is None or version != match.version:
                return match
            return match._replace(holder=match.awaited, version=match.version + 1)

        return await self._act(game_id, secret, take)

    async def pencil(self, game_id: str, secret: str, square: Square, guess: Guess | None) -> Table:
        """Note a guess. The same guess again, or None, rubs it out."""

        def pencil(notebook: Notebook) -> Notebook:
            guesses = dict(notebook.guesses)
            if guesses.pop(square, None) != guess and guess is not None:
                guesses[square] = guess
            return notebook._replace(guesses=tuple(guesses.items()))

        return await self._write_in_notebook(game_id, secret, pencil)

    async def switch_assistant(self, game_id: str, secret: str, on: bool) -> Table:
        if on and not (await self.look(game_id, secret)).assistant_allowed:
            raise Malformed("no_assistant", "This game is played without the assistant.")
        return await self._write_in_notebook(game_id, secret, lambda n: n._replace(assistant=on))

    async def take_hint(self, game_id: str, secret: str, hint: Hint, version: int) -> Table:
        """Count a hint, once for each volley. A hint for an earlier version is dropped."""

        def take(match: Match, seat: SeatNumber) -> Match:
            match.game.require_turn(seat)
            if not match.seats[1 - seat].level:
                raise NotAllowed("no_hints", "There are no hints between friends.")
            notebook = match.seats[seat].notebook
            if notebook.hint or version != match.version:
                return match
            taken = notebook._replace(hint=hint, hints_taken=notebook.hints_taken + 1)
            return match.with_notebook(seat, taken)

        return await self._act(game_id, secret, take)

    async def _write_in_notebook(
        self, game_id: str, secret: str, write: Callable[[Notebook], Notebook]
    ) -> Table:
        return await self._act(
            game_id, secret, lambda m, seat: m.with_notebook(seat, write(m.seats[seat].notebook))
        )

    async def _act(
        self, game_id: str, secret: str, act: Callable[[Match, SeatNumber], Match]
    ) -> Table:
        """The player's action and Hop's answer are stored together, or not at all."""

        async def edit(match: Match) -> Match:
            return await self.let_hop_play(act(match, match.seat_of(secret)))

        return (await self._live.change(game_id, edit)).table(secret)

    async def let_hop_play(self, match: Match) -> Match:
        game = match.game
        while game.phase == "battle" and (level := match.seats[game.turn].level):
            chart, size = game.charts[game.turn], game.volley_size(game.turn)
            if is_quick(level, game.rules):
                squares = choose_volley(level, chart, size, self._hop_rng)
            else:
                rng = Random(self._hop_rng.getrandbits(128))
                squares = await self._thinker.move(choose_volley, level, chart, size, rng)
            game = game.fire(game.turn, squares)
        return match if game is match.game else match._replace(game=game)
