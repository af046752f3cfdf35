"""A game, and all that the service keeps around it."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from app.engine import Ending
from app.engine.game import NO_BOATS, Game, SeatNumber, with_seat
from app.engine.seal import seal_of, seal_text
from app.hop import Level
from app.service.core import NotFound, Player, keys
from app.service.games.modes import Kind, Mode, Origin, Reveal, mode_of
from app.service.games.views import Calling, Listing, Notebook, Reaction, SeatView, Stop

UNTIMED = -1  # the time of a move that was stored in format 1


class Seat(NamedTuple):
    salt: str
    owner: str | None = None  # a player's id
    token_hash: str | None = None  # of a token that opens this seat alone
    name: str = ""
    seal: str | None = None  # the commitment to this seat's layout, made when it starts
    notebook: Notebook = Notebook()
    battle_unseen: bool = False  # they started first, and their clock waits until they see it
    unseen: bool = False  # the game ended while this player was away
    idle: bool = False  # the battle was started for this player, who had not pressed Start
    skill: int | None = None  # once the review has worked it out
    reactions: tuple[Reaction, ...] = ()  # those sent in the minute up to the latest
    level: Level | None = None  # set when Hop sits here
    style: int | None = None  # Master's seed for this game
    memory: bytes = b""  # what Master knew of the player when the game was made
    alphabet: str = ""  # of the columns on this player's page, if that has been noted


class Match(NamedTuple):
    """A new field needs a default, and is then stored with no more ado if it is a JSON value."""

    id: str
    kind: Kind
    game: Game
    seats: tuple[Seat, Seat]
    created: float = 0.0  # `stamped` keeps this and the next five
    updated: float = 0.0
    moved: float = 0.0  # when someone last joined, started, fired or ended it
    move_times: Sequence[int] = array("q")  # milliseconds after `created`; a tuple is 5× larger
    turn_ends: float | None = None  # in running time
    revision: int = 0  # counts the writes to the store
    version: int = 1  # counts the changes that both players may know of
    joined: bool = True  # False while an invitation is open
    invite_hash: str | None = None  # of an invitation that was made in format 1
    holder: SeatNumber | None = None  # on one device: who last held it
    earlier_wins: tuple[int, int] = (0, 0)  # by seat, in the games that this is a rematch of
    rematch_id: str | None = None
    rematch_of: str | None = None
    offered_to: SeatNumber | None = None  # of an offer, which that seat accepts or declines
    share_code: str | None = None
    stopped: Stop | None = None
    # The rest are `Options`.
    assistant_allowed: bool = True
    turn_seconds: int | None = None
    origin: Origin | None = None
    fleet_id: str | None = None
    call_shots: Calling | None = None
    most_volleys: int | None = None

    def seats_player(self, player_id: str) -> bool:
        first, second = self.seats
        return player_id in (first.owner, second.owner, first.token_hash, second.token_hash)

    def seat_of(self, player: Player) -> SeatNumber:
        for number, seat in enumerate(self.seats):
            if player.id in (seat.owner, seat.token_hash):
                if self.holder is None:
                    return number
                return self.holder if self.hand_over else self.awaited
        raise NotFound("unknown_game")

    def id_of_fleet(self, number: SeatNumber) -> str:
        """The identity of this seat's fleet, which every game at that fleet shares."""
        return self.fleet_id or keys.game_id_from("fleet", self.seats[number].salt)

    @property
    def fleet_ids(self) -> set[str]:
        return {self.id_of_fleet(n) for n, layout in enumerate(self.game.layouts) if layout.boats}

    @property
    def mode(self) -> Mode:
        return mode_of(self.kind, self.origin)

    @property
    def origin_id(self) -> str:
        return self.origin.id if self.origin else ""

    @property
    def owners(self) -> tuple[str | None, str | None]:
        return self.seats[0].owner, self.seats[1].owner

    @property
    def awaited(self) -> SeatNumber:
        """Who should hold a shared device."""
        if self.game.phase == "setup":
            return self.game.ready.index(False)
        return self.game.turn if self.game.phase == "battle" else self.holder or 0

    @property
    def hand_over(self) -> bool:
        """Whether a shared device must change hands, as the next player has something private."""
        if self.holder is None or self.holder == self.awaited:
            return False
        notebook = self.seats[self.awaited].notebook
        return self.game.phase == "setup" or bool(notebook.guesses) or notebook.assistant

    @property
    def invite(self) -> str:
        return keys.invite_for(self.id, self.seats[1].salt)

    @property
    def can_invite_again(self) -> bool:
        """Whether the game began with an invitation, and the guest has not yet started."""
        is_rematch = self.rematch_of or any(self.earlier_wins)  # format 1 has only the score
        is_offer = is_rematch or self.offered_to is not None
        return self.mode.new_invitation and not (is_offer or self.game.ready[1])

    @property
    def yet_to_accept(self) -> SeatNumber | None:
        """Who has not answered the offer of this game. Starting it is a yes."""
        seat = self.offered_to
        return None if seat is None or self.game.ready[seat] else seat

    @property
    def clock_waits(self) -> bool:
        """Whether it is the turn of a player who has yet to see the battle."""
        return self.seats[self.game.turn].battle_unseen and self.game.phase == "battle"

    @property
    def is_unplayed(self) -> bool:
        """Whether a player has had no chance to fire, so that it may end with no result."""
        unseen = any(seat.battle_unseen for seat in self.seats)
        return self.game.phase == "setup" or (unseen and not self.game.outcome)

    @property
    def friend_gone(self) -> bool:
        return self.kind is Kind.LINK and self.joined and not all(self.owners)

    @property
    def wins(self) -> tuple[int, int]:
        first, second = self.earlier_wins
        outcome = self.game.outcome
        winner = outcome.winner if outcome and outcome.ending is not Ending.ABANDONED else None
        return first + (winner == 0), second + (winner == 1)

    @property
    def both_have_fired(self) -> bool:
        return all(chart.reports for chart in self.game.charts)

    def took_part(self, number: SeatNumber) -> bool:
        """Whether the player pressed Start or fired."""
        return not self.seats[number].idle or bool(self.game.charts[number].reports)

    def forfeited(self, loser: SeatNumber, ending: Ending) -> "Match":
        """Lost by giving up or on time, or unplayed if that is a walkover that the mode bars."""
        played = self.both_have_fired if ending is Ending.TIMEOUT else self.took_part(1 - loser)
        if played or self.mode.walkovers:
            return self.with_game(self.game.forfeit(loser, ending))
        closed = self.game.forfeit(loser, Ending.ABANDONED)
        return self.with_game(closed)._replace(stopped="unplayed")

    def with_game(self, game: Game) -> "Match":
        return self._replace(game=game, version=self.version + 1)

    def announced(self) -> "Match":
        """The match with a higher version, so that its open pages draw themselves again."""
        return self._replace(version=self.version + 1)

    def with_seat(self, number: SeatNumber, seat: Seat) -> "Match":
        return self._replace(seats=with_seat(self.seats, number, seat))

    def with_marks(self, number: SeatNumber, **marks: Any) -> "Match":
        """The match with these fields of a seat changed, or itself if they are so already."""
        marked = self.seats[number]._replace(**marks)
        return self if marked == self.seats[number] else self.with_seat(number, marked)

    def with_notebook(self, number: SeatNumber, notebook: Notebook) -> "Match":
        return self.with_seat(number, self.seats[number]._replace(notebook=notebook))

    def started_by(self, number: SeatNumber) -> "Match":
        sealed = self.seats[number]._replace(seal=seal_of(self._seal_text(number)))
        return self.with_game(self.game.start(number)).with_seat(number, sealed)

    def mark_ended(self, present: SeatNumber | None) -> "Match":
        """Mark the end as unseen by whoever is not `present`, and drop Master's memory."""
        first, second = (
            seat._replace(memory=b"", unseen=seat.owner not in (None, self._owner_at(present)))
            for seat in self.seats
        )
        return self._replace(seats=(first, second))

    def stamped(self, before: "Match | None", now: float, running_time: float) -> "Match":
        """With the times of a write that follows `before`. The clock restarts with each volley."""
        created = before.created if before else now
        moved, move_times, turn_ends = self.moved, self.move_times, self.turn_ends
        if before is None or self._progress() != before._progress():
            elapsed = max(0, round((now - created) * 1000))
            fresh = array("q", [elapsed]) * (len(self.game.moves) - len(move_times))
            moved, move_times, turn_ends = now, array("q", move_times) + fresh, None
            if self.turn_seconds and self.game.phase == "battle" and not self.clock_waits:
                turn_ends = running_time + self.turn_seconds
        return self._replace(
            created=created,
            updated=now,
            moved=moved,
            move_times=move_times,
            turn_ends=turn_ends,
            revision=self.revision + 1,
        )

    def view_for(self, player: Player, downtime: float = 0.0, revealed: bool = False) -> SeatView:
        seen = self.view_from(self.seat_of(player), downtime, revealed)
        return seen if self.joined else seen._replace(invite=self._invite_shown_to(player))

    def view_from(
        self, number: SeatNumber, downtime: float = 0.0, revealed: bool = False
    ) -> SeatView:
        """What a seat may know. A shared fleet is left out unless it is said to be `revealed`."""
        you, them = self.seats[number], self.seats[1 - number]
        view, wins, mode = self.game.view(number), self.wins, self.mode
        if self.holder is not None and view.phase == "battle":  # the device lies between them
            view = view._replace(your_layout=NO_BOATS)
        if view.their_layout and mode.reveal is not Reveal.AT_THE_END and not revealed:
            view = view._replace(their_layout=None)
        return SeatView(
            id=self.id,
            version=self.version,
            view=view,
            kind=self.kind,
            mode=mode,
            origin_id=self.origin_id,
            level=them.level,
            seat=number,
            your_name=you.name,
            their_name=them.name,
            invite=None,
            can_invite_again=number == 0 and self.can_invite_again,
            hand_over=self.hand_over,
            assistant_allowed=self.assistant_allowed,
            notebook=you.notebook,
            seal=None if view.phase == "setup" else them.seal,
            seal_text=self._seal_text(1 - number) if view.their_layout else None,
            score=(wins[number], wins[1 - number]),
            rematch_id=self.rematch_id,
            rematch_of=self.rematch_of,
            offered_by_you=self.yet_to_accept == 1 - number,
            offered_to_you=self.yet_to_accept == number,
            friend_gone=self.friend_gone,
            their_reaction=them.reactions[-1] if them.reactions else None,
            share_code=self.share_code,
            created=self.created,
            moved=self.moved,
            turn_seconds=self.turn_seconds,
            deadline=None if self.turn_ends is None else self.turn_ends + downtime,
            battle_unseen=you.battle_unseen and view.phase == "battle",
            friend_is_absent=them.battle_unseen and view.phase == "battle",
            call_shots=self.call_shots,
            most_volleys=self.most_volleys,
            unseen=you.unseen,
            skill=you.skill,
            stopped=self.stopped,
            alphabets=(you.alphabet, them.alphabet),
        )

    def listings(self) -> dict[str, Listing]:
        """By owner. Two players on one device share an owner, and the first seat's line."""
        return {owner: self._listing(n) for n in (1, 0) if (owner := self.seats[n].owner)}

    def listing_key(self) -> object:
        """A value that changes when the players' listings must be rewritten."""
        first, second = self.seats
        waiting = self.kind is Kind.LINK and (self.game.turn, self.game.ready)
        marks = first.unseen, second.unseen, first.skill, second.skill
        players = first.owner, second.owner, first.name, second.name
        return self.game.phase, self.joined, players, waiting, marks

    def awaits(self, number: SeatNumber) -> bool:
        """Whether a friend is waiting for this seat to start or to fire."""
        game = self.game
        if self.kind is not Kind.LINK or not self.joined or game.outcome:
            return False
        return game.turn == number if game.phase == "battle" else not game.ready[number]

    def _progress(self) -> object:
        game = self.game
        return len(game.moves), game.ready, game.outcome, self.joined, self.clock_waits

    def _owner_at(self, number: SeatNumber | None) -> str | None:
        return None if number is None else self.seats[number].owner

    def _invite_shown_to(self, host: Player) -> str:
        """The invitation. One made in format 1 came from the host's cookie, and is still shown."""
        first_made = keys.invite_for(self.id, host.secret)
        return first_made if keys.hash_of(first_made) == self.invite_hash else self.invite

    def _seal_text(self, number: SeatNumber) -> str:
        return seal_text(self.seats[number].salt, self.game.layouts[number], self.game.rules.grid)

    def _listing(self, number: SeatNumber) -> Listing:
        view, you, them = self.game.view(number), self.seats[number], self.seats[1 - number]
        return Listing(
            game_id=self.id,
            at=self.moved,
            rules=view.rules,
            kind=self.kind,
            phase=view.phase,
            level=them.level,
            their_name=them.name,
            origin=self.origin,
            awaited=self.awaits(number),
            won=view.winner == "you",
            ended_by=view.ended_by,
            unseen=you.unseen,
            shots=view.your_chart.shot_count,
            hits=view.your_chart.hit_count,
            volleys=len(view.your_chart.reports),
            hints=you.notebook.hints_taken,
            judged=you.notebook.judged_volleys(view.your_chart),
            assisted=you.notebook.assisted,
            skill=you.skill,
        )
