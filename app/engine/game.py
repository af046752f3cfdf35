"""A whole game, with both fleets. Import contracts keep it from Hop and from the pages."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from app.engine.chart import Chart
from app.engine.errors import Malformed, NotAllowed
from app.engine.grid import Square, mask_of
from app.engine.layout import Layout
from app.engine.report import announce
from app.engine.rules import Rules
from app.engine.view import Phase, Side, View

SeatNumber: TypeAlias = int  # 0 or 1
T = TypeVar("T")


class Move(NamedTuple):
    seat: SeatNumber
    squares: tuple[Square, ...]  # none at all is a resignation


class Game(NamedTuple):
    """Each move returns a new game. Start from `Game.new`.

    The set-up and the moves are the whole truth. `charts`, `turn` and `winner` follow from them,
    and are carried along so that a move never replays the game.
    """

    rules: Rules
    first: SeatNumber
    layouts: tuple[Layout, Layout]
    ready: tuple[bool, bool]
    moves: tuple[Move, ...]
    charts: tuple[Chart, Chart]  # what each seat knows of the other's lake
    turn: SeatNumber
    winner: SeatNumber | None

    @classmethod
    def new(cls, rules: Rules, first: SeatNumber, layouts: tuple[Layout, Layout]) -> "Game":
        blank = Chart(rules)
        return cls(rules, first, layouts, (False, False), (), (blank, blank), first, None)

    @property
    def phase(self) -> Phase:
        if self.winner is not None:
            return "over"
        return "battle" if all(self.ready) else "setup"

    def arrange(self, seat: SeatNumber, layout: Layout) -> "Game":
        self._require_arranging(seat)
        return self._replace(layouts=with_seat(self.layouts, seat, layout))

    def start(self, seat: SeatNumber) -> "Game":
        self._require_arranging(seat)
        return self._replace(ready=with_seat(self.ready, seat, True))

    def fire(self, seat: SeatNumber, squares: Sequence[Square]) -> "Game":
        self._check_volley(seat, squares)
        report = announce(self.rules, self.layouts[1 - seat], self.charts[seat].fired, squares)
        chart = self.charts[seat].after(report)
        return Game(
            self.rules,
            self.first,
            self.layouts,
            self.ready,
            moves=(*self.moves, Move(seat, tuple(squares))),
            charts=with_seat(self.charts, seat, chart),
            turn=seat if self.rules.again_on_hit and report.hits else 1 - seat,
            winner=seat if chart.finished else None,
        )

    def resign(self, seat: SeatNumber) -> "Game":
        self._require_battle()
        return self._replace(moves=(*self.moves, Move(seat, ())), winner=1 - seat)

    def play(self, move: Move) -> "Game":
        return self.fire(move.seat, move.squares) if move.squares else self.resign(move.seat)

    def volley_size(self, seat: SeatNumber) -> int:
        if self.winner is not None:
            return 0
        # Rules that count boats afloat never have silent sinkings, so the announcements suffice.
        afloat = len(self.rules.fleet) - self.charts[1 - seat].sinkings
        return self.rules.volley_size(afloat, self.charts[seat].unfired.bit_count())

    def view(self, seat: SeatNumber) -> View:
        """The one filter through which anything about a game reaches a player."""
        other, phase = 1 - seat, self.phase
        sides: tuple[Side, Side] = ("you", "opponent") if seat == 0 else ("opponent", "you")
        return View(
            rules=self.rules,
            phase=phase,
            first=sides[self.first],
            turn=sides[self.turn] if phase == "battle" else None,
            winner=None if self.winner is None else sides[self.winner],
            resigned=phase == "over" and not self.moves[-1].squares,
            you_are_ready=self.ready[seat],
            they_are_ready=self.ready[other],
            shots_allowed=self.volley_size(seat),
            your_layout=self.layouts[seat],
            their_layout=self.layouts[other] if phase == "over" else None,
            your_chart=self.charts[seat],
            their_chart=self.charts[other],
            shooters=tuple([shooter == seat for shooter, squares in self.moves if squares]),
        )

    def _require_not_over(self) -> None:
        if self.winner is not None:
            raise NotAllowed("wrong_phase", "This game is over.")

    def _require_arranging(self, seat: SeatNumber) -> None:
        self._require_not_over()
        if self.ready[seat]:
            raise NotAllowed("wrong_phase", "You have started, so your boats stay where they are.")

    def _require_battle(self) -> None:
        self._require_not_over()
        if not all(self.ready):
            raise NotAllowed("wrong_phase", "The battle has not begun yet.")

    def require_turn(self, seat: SeatNumber) -> None:
        self._require_battle()
        if self.turn != seat:
            raise NotAllowed("not_your_turn", "It is not your turn.")

    def _check_volley(self, seat: SeatNumber, squares: Sequence[Square]) -> None:
        self.require_turn(seat)
        grid, size = self.rules.grid, self.volley_size(seat)
        if len(squares) != size:
            wanted = "one square" if size == 1 else f"{size} squares"
            raise Malformed("wrong_volley_size", f"This volley needs {wanted}, not {len(squares)}.")
        if min(squares) < 0 or max(squares) >= grid.size:
            raise Malformed("bad_square", "That square is outside the lake.")
        volley = mask_of(squares)
        if volley.bit_count() != size:
            raise Malformed("wrong_volley_size", f"This volley needs {size} different squares.")
        if repeated := volley & self.charts[seat].fired:
            where = " and ".join(grid.names_of(repeated))
            raise NotAllowed("already_fired", f"You have already fired at {where}.")


def with_seat(pair: tuple[T, T], seat: SeatNumber, value: T) -> tuple[T, T]:
    """The pair, with one seat's item replaced."""
    return (value, pair[1]) if seat == 0 else (pair[0], value)
