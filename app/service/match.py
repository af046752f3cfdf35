"""A game, and all that the service keeps around it."""

from typing import NamedTuple

from app.engine.game import Game, SeatNumber, with_seat
from app.engine.seal import seal_of, seal_text
from app.hop import Level
from app.service import keys
from app.service.errors import no_such_game
from app.service.table import Listing, Notebook, Table


class Seat(NamedTuple):
    salt: str
    owner: str | None = None  # the hash of a player's secret
    level: Level | None = None  # set when Hop sits here
    name: str = ""
    seal: str | None = None  # the commitment to this seat's layout, made when it starts
    notebook: Notebook = Notebook()


class Match(NamedTuple):
    id: str
    game: Game
    seats: tuple[Seat, Seat]
    created: float
    updated: float
    version: int = 1  # counts the changes that both players may know of
    revision: int = 0  # counts the writes to the store; 0 before the first
    invite_hash: str | None = None
    joined: bool = True  # False while an invitation is open
    holder: SeatNumber | None = None  # on one device: who last said that they hold it
    assistant_allowed: bool = True
    earlier_wins: tuple[int, int] = (0, 0)  # by seat, in the games that this is a rematch of
    rematch_id: str | None = None

    def seat_of(self, secret: str) -> SeatNumber:
        owner = keys.hash_of(secret)
        for number, seat in enumerate(self.seats):
            if seat.owner == owner:
                return number if self.holder is None else self.holder
        raise no_such_game()

    @property
    def awaited(self) -> SeatNumber | None:
        """Who should hold a shared device."""
        if self.game.phase == "setup":
            return self.game.ready.index(False)
        return self.game.turn if self.game.phase == "battle" else self.holder

    @property
    def wins(self) -> tuple[int, int]:
        first, second = self.earlier_wins
        return first + (self.game.winner == 0), second + (self.game.winner == 1)

    def with_game(self, game: Game) -> "Match":
        return self._replace(game=game, version=self.version + 1)

    def with_seat(self, number: SeatNumber, seat: Seat) -> "Match":
        return self._replace(seats=with_seat(self.seats, number, seat))

    def with_notebook(self, number: SeatNumber, notebook: Notebook) -> "Match":
        return self.with_seat(number, self.seats[number]._replace(notebook=notebook))

    def started_by(self, number: SeatNumber) -> "Match":
        sealed = self.seats[number]._replace(seal=seal_of(self._seal_text(number)))
        return self.with_game(self.game.start(number)).with_seat(number, sealed)

    def _seal_text(self, number: SeatNumber) -> str:
        return seal_text(self.seats[number].salt, self.game.layouts[number], self.game.rules.grid)

    def table(self, secret: str) -> Table:
        number = self.seat_of(secret)
        you, them = self.seats[number], self.seats[1 - number]
        view, wins = self.game.view(number), self.wins
        return Table(
            id=self.id,
            version=self.version,
            view=view,
            level=them.level,
            seat=number,
            your_name=you.name,
            their_name=them.name,
            invite=None if self.joined else keys.invite_for(self.id, secret),
            one_device=self.holder is not None,
            hand_over=self.holder is not None and self.holder != self.awaited,
            assistant_allowed=self.assistant_allowed,
            notebook=you.notebook,
            seal=None if view.phase == "setup" else them.seal,
            seal_text=self._seal_text(1 - number) if view.phase == "over" else None,
            score=(wins[number], wins[1 - number]),
            rematch_id=self.rematch_id,
        )

    def listings(self) -> dict[str, Listing]:
        """By owner. Two players on one device share an owner, and the first seat's line."""
        return {owner: self._listing(n) for n in (1, 0) if (owner := self.seats[n].owner)}

    def _listing(self, number: SeatNumber) -> Listing:
        view, them = self.game.view(number), self.seats[1 - number]
        return Listing(
            game_id=self.id,
            at=self.updated,
            rules=view.rules,
            level=them.level,
            their_name=them.name,
            one_device=self.holder is not None,
            phase=view.phase,
            won=view.winner == "you",
            resigned=view.resigned,
            shots=view.your_chart.shot_count,
            hits=view.your_chart.hit_count,
            volleys=len(view.your_chart.reports),
            hints=self.seats[number].notebook.hints_taken,
        )
