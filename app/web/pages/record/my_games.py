"""The games under way, and those that ended while their player was away."""

from contextlib import suppress
from typing import NamedTuple

from fastapi import Request

from app.engine import Grid, Refusal, Square, squares_of
from app.i18n import _
from app.service.core import Player
from app.service.games import Kind, Listing, SeatView
from app.service.games.modes import HOP
from app.web.pages.core.routing import mode_pages
from app.web.pages.parts.players import their_name, your_name
from app.web.pages.record import words
from app.web.state import service_of


class OpenGame(NamedTuple):
    """A row of My games."""

    listing: Listing
    game: SeatView
    on_hold: str  # why it cannot be played for now

    def opponent(self, request: Request) -> str:
        if self.game.kind is Kind.ONE_DEVICE:
            # Translators: two players’ names.
            return _("%(one)s and %(other)s", one=your_name(self.game), other=their_name(self.game))
        return words.opponent(request, self.listing)

    @property
    def wants_you(self) -> bool:
        view = self.game.view
        to_move = not view.you_are_ready or view.turn == "you"
        return self.game.unseen or (to_move and not self.on_hold)

    @property
    def urgency(self) -> tuple[bool, bool, bool, float]:
        """Endings come first, then the player's moves, and of those the ones a friend waits for."""
        return self.game.unseen, self.wants_you, bool(self.listing.awaited), self.game.moved

    @property
    def status(self) -> str:
        game, view = self.game, self.game.view
        if game.unseen:
            return _("See how it ended")
        if self.on_hold:
            return self.on_hold
        if game.kind is Kind.ONE_DEVICE:
            return _("On this device")
        if game.invite or (game.offered_by_you and view.you_are_ready and not game.rematch_of):
            return _("Invitation open")
        if game.offered_to_you:
            return _("A rematch is on offer!") if game.rematch_of else _("You’re invited")
        if not view.you_are_ready:
            return _("Hide your boats")
        return _("Your turn") if view.turn == "you" else _("Waiting for your friend")

    @property
    def call(self) -> str:
        """Why to open it, for the first screen. Only for a game that wants the player."""
        game, name = self.game, their_name(self.game)
        if self.call_needs_a_name:
            return self.status if game.unseen or game.offered_to_you else _("Carry on")
        if game.level:
            return _("Carry on against Hop")
        has_moved = game.view.shooters[-1:] == (False,)
        if not game.their_name:
            return _("Your friend has moved") if has_moved else _("Your friend is waiting for you")
        if has_moved:
            return _("%(name)s has moved", name=name)
        return _("%(name)s is waiting for you", name=name)

    @property
    def call_needs_a_name(self) -> bool:
        """Whether the call leaves open which game it is."""
        game = self.game
        is_plain = game.mode is HOP
        return game.unseen or game.offered_to_you or not (is_plain or self.listing.awaited)

    @property
    def small_lake(self) -> dict[str, str]:
        """SVG paths by class: your shots, or your boats until the battle begins."""
        view, chart = self.game.view, self.game.view.your_chart
        grid = view.rules.grid
        # Whoever holds a shared device may be the other player.
        boats_shown = view.phase == "setup" and self.game.kind is not Kind.ONE_DEVICE
        boats = view.your_layout.boats if boats_shown else ()
        marks = {"missed": chart.misses, "unsure": chart.unknown, "struck": chart.hits}
        return {"moored": "".join(_stroke(grid, squares_of(boat)) for boat in boats)} | {
            kind: "".join(_stroke(grid, [square]) for square in squares_of(squares))
            for kind, squares in marks.items()
        }


def _stroke(grid: Grid, squares: list[Square]) -> str:
    """From the middle of the first square to the middle of the last. With round ends, a dot."""
    return "M{}.5 {}.5L{}.5 {}.5".format(*grid.position(squares[0]), *grid.position(squares[-1]))


async def open_games(request: Request, player: Player, listings: list[Listing]) -> list[OpenGame]:
    """The rows for these lines, the most urgent first."""
    games = []
    for listing in listings:
        with suppress(Refusal):  # one damaged game must not hide the others
            game = await service_of(request).play.look(listing.game_id, player)
            on_hold = mode_pages(request, game.mode).on_hold
            games.append(OpenGame(listing, game, await on_hold(request, game) if on_hold else ""))
    return sorted(games, key=lambda row: row.urgency, reverse=True)
