"""A whole game, with both fleets. Import contracts keep it from Hop and from the pages."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple, TypeAlias, TypeVar

from app.engine.chart import Chart
from app.engine.errors import Malformed, NotAllowed
from app.engine.grid import Square, mask_of
from app.engine.layout import Layout
from app.engine.messages import square_named
from app.engine.report import announce
from app.engine.rules import Rules
from app.engine.view import Ending, Phase, Side, View

SeatNumber: TypeAlias = int  # 0 or 1
T = TypeVar("T")

NO_BOATS = Layout(())
_seat_of = itemgetter(0)  # a move


class Move(NamedTuple):
    seat: SeatNumber
    squares: tuple[Square, ...]


class Outcome(NamedTuple):
    winner: SeatNumber
    ending: Ending


class Game(NamedTuple):
    """Each move returns a new game. Start from `Game.new`.

    `charts` and `turn` follow from the set-up and the moves, and are carried along so that a move
    never replays the game.
    """

    rules: Rules
    first: SeatNumber
    layouts: tuple[Layout, Layout]
    ready: tuple[bool, bool]
    moves: tuple[Move, ...]
    charts: tuple[Chart, Chart]  # what each seat knows of the other's lake
    turn: SeatNumber
    outcome: Outcome | None

    @classmethod
    def new(cls, rules: Rules, first: SeatNumber, layouts: tuple[Layout, Layout]) -> "Game":
        blank = Chart(rules)
        return cls(rules, first, layouts, (False, False), (), (blank, blank), first, None)

    @classmethod
    def new_solo(cls, rules: Rules, hidden: Layout) -> "Game":
        """Seat 0 has no boats, and fires at seat 1's until they are sunk. Nobody fires back."""
        return cls.new(rules, 0, (NO_BOATS, hidden))

    @property
    def solo(self) -> bool:
        return not self.layouts[0].boats

    @property
    def winner(self) -> SeatNumber | None:
        return self.outcome.winner if self.outcome else None

    @property
    def phase(self) -> Phase:
        if self.outcome:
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
        again = self.solo or (self.rules.again_on_hit and report.hits)
        return Game(
            self.rules,
            self.first,
            self.layouts,
            self.ready,
            moves=(*self.moves, Move(seat, tuple(squares))),
            charts=with_seat(self.charts, seat, chart),
            turn=seat if again else 1 - seat,
            outcome=Outcome(seat, Ending.SUNK) if chart.finished else None,
        )

    def forfeit(self, loser: SeatNumber, ending: Ending) -> "Game":
        """End the battle with boats still afloat."""
        self._require_battle()
        return self._replace(outcome=Outcome(1 - loser, ending))

    def volley_size(self, seat: SeatNumber) -> int:
        if self.outcome:
            return 0
        if self.rules.shots == 1:  # which always has a square left, until the fleet is sunk
            return 1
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
            ended_by=self.outcome.ending if self.outcome else None,
            you_are_ready=self.ready[seat],
            they_are_ready=self.ready[other],
            shots_allowed=self.volley_size(seat),
            your_layout=self.layouts[seat],
            their_layout=self.layouts[other] if phase == "over" else None,
            your_chart=self.charts[seat],
            their_chart=self.charts[other],
            shooters=tuple(map(seat.__eq__, map(_seat_of, self.moves))),
        )

    def _require_not_over(self) -> None:
        if self.outcome:
            raise NotAllowed("wrong_phase", "game_over")

    def _require_arranging(self, seat: SeatNumber) -> None:
        self._require_not_over()
        if self.ready[seat]:
            raise NotAllowed("wrong_phase", "already_started")

    def _require_battle(self) -> None:
        self._require_not_over()
        if not all(self.ready):
            raise NotAllowed("wrong_phase", "battle_not_begun")

    def require_turn(self, seat: SeatNumber) -> None:
        self._require_battle()
        if self.turn != seat:
            raise NotAllowed("not_your_turn")

    def _check_volley(self, seat: SeatNumber, squares: Sequence[Square]) -> None:
        self.require_turn(seat)
        grid, size = self.rules.grid, self.volley_size(seat)
        if len(squares) != size:
            raise Malformed("wrong_volley_size", num=size, given=len(squares))
        if min(squares) < 0 or max(squares) >= grid.size:
            raise Malformed("bad_square", "square_off_the_lake")
        volley = mask_of(squares)
        if volley.bit_count() != size:
            raise Malformed("wrong_volley_size", "square_repeated", num=size)
        self.rules.require_water(volley)
        if repeated := volley & self.charts[seat].fired:
            where = tuple(map(square_named, grid.names_of(repeated)))
            raise NotAllowed("already_fired", squares=where)


def with_seat(pair: tuple[T, T], seat: SeatNumber, value: T) -> tuple[T, T]:
    """The pair, with one seat's item replaced."""
    return (value, pair[1]) if seat == 0 else (pair[0], value)
