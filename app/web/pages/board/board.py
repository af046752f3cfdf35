"""All that the board remembers, and what each tap does to it."""

from secrets import randbelow
from typing import NamedTuple

from app.engine import Malformed, Mask, Rules, Square, mask_of
from app.engine.notation import (
    Answer,
    Call,
    Change,
    Volley,
    read_volleys,
    with_call,
    with_wreck,
    write_volleys,
)
from app.hop import Level
from app.service.coaching.analysis import BoardQuestion

SEEDS = range(1_000_000)


class Edit(NamedTuple):
    """The shot that is being changed. Both count from 0."""

    turn: int
    shot: int
    moving: bool = False  # it is the square that was wrong, so the next tap gives the right one


class Board(NamedTuple):
    rules: Rules
    volleys: tuple[Volley, ...] = ()
    aim: tuple[Square, ...] = ()  # the next volley, as far as it is chosen
    said: tuple[Answer, ...] = ()  # the answers so far, to the squares that are `asked`
    afloat: int | None = None  # the shooter's boats, where the rules count them; by default all
    hop: Level | None = None
    seed: int = 0  # so that Hop's call survives a reload, yet differs from game to game
    odds_hidden: bool = False
    edit: Edit | None = None
    unchanged: tuple[Volley, ...] = ()  # the volleys before a change, while Undo can take it back

    @property
    def fired(self) -> Mask:
        return mask_of(call.square for volley in self.volleys for call in volley)

    @property
    def size(self) -> int:
        """Of the next volley."""
        unfired = (self.rules.water & ~self.fired).bit_count()
        return self.rules.volley_size(self.afloat or len(self.rules.fleet), unfired)

    @property
    def asked(self) -> tuple[Square, ...]:
        """The squares that answers are to. A pooled report can only be given again whole."""
        if not self.edit:
            return self.aim
        squares = tuple(call.square for call in self.volleys[self.edit.turn])
        return squares if self.rules.pooled else (squares[self.edit.shot],)

    @property
    def question(self) -> BoardQuestion:
        return BoardQuestion(self.rules, self.volleys, self.size, self.hop, self.seed)

    def cleared(self) -> "Board":
        return Board(self.rules, odds_hidden=self.odds_hidden).called_by(self.hop)

    def under(self, rules: Rules) -> "Board | None":
        """The same reports under other rules, or None if they would mean something else there."""
        old, said = self.rules, [call.answer for volley in self.volleys for call in volley]
        hides_squares = old.pooled and not rules.pooled
        hides_sinkings = old.sinking == "silent" and rules.sinking != "silent"
        if (hides_squares or hides_sinkings) and any(answer.hit for answer in said):
            return None
        if old.boats != rules.boats and any(answer.boat is not None for answer in said):
            return None
        try:
            volleys = read_volleys(rules, write_volleys(old.grid, self.volleys))
        except Malformed:
            return None
        return self._replace(rules=rules, afloat=None)._with_volleys(*volleys)

    def called_by(self, hop: Level | None) -> "Board":
        seed = randbelow(len(SEEDS)) if hop else 0
        return self._replace(hop=hop, seed=seed, aim=(), said=(), edit=None)

    def with_afloat(self, boats: int) -> "Board":
        return self._replace(afloat=boats, aim=self.aim[:boats], said=())

    def tapped(self, square: Square) -> "Board":
        """A mark is opened for changing. Water is aimed at, unless Hop calls the shots."""
        for turn, volley in enumerate(self.volleys):
            for shot, call in enumerate(volley):
                if call.square == square:
                    return self.editing(Edit(turn, shot))
        if self.rules.land >> square & 1:
            return self
        if self.edit and self.edit.moving:
            turn, shot, _ = self.edit
            moved = self.volleys[turn][shot]._replace(square=square)
            return self.changed(Change(turn, turn, with_call(self.volleys[turn], shot, moved)))
        board = self.editing(None) if self.edit else self
        return board if self.hop else board.aimed_at(square)

    def aimed_at(self, square: Square) -> "Board":
        """A second tap lets go of a square, and one too many lets go of the oldest."""
        if (self.fired | self.rules.land) >> square & 1:
            return self
        others = tuple(other for other in self.aim if other != square)
        aim = others if square in self.aim else (*others, square)[-self.size :]
        return self._replace(aim=aim, said=(), unchanged=())

    def editing(self, edit: Edit | None) -> "Board":
        return self._replace(edit=edit, said=())

    def answered(self, answer: Answer) -> "Board":
        """A pooled report lists its hits first, so there a miss stands for all the rest."""
        asked = self.asked
        if not self.edit and (not asked or len(asked) < self.size):
            return self
        times = len(asked) - len(self.said) if self.rules.pooled and not answer.hit else 1
        said = self.said + (answer,) * times
        if len(said) < len(asked):
            return self._replace(said=said)
        calls = tuple(map(Call, asked, said))
        if not self.edit:
            return self._with_volleys(*self.volleys, calls)
        turn, shot, _ = self.edit
        volley = calls if self.rules.pooled else with_call(self.volleys[turn], shot, *calls)
        return self.changed(Change(turn, turn, volley))

    def changed(self, change: Change) -> "Board":
        """The aim is kept, as far as it still can be."""
        board = self._with_volleys(*change.made_to(self.volleys))
        for square in self.aim:
            board = board.aimed_at(square)
        return board._replace(unchanged=self.volleys)

    def shown_wreck(self, shown: Call) -> "Board":
        board = self._with_volleys(*(with_wreck(volley, shown) for volley in self.volleys))
        return board._replace(unchanged=self.unchanged)

    def undone(self) -> "Board":
        if self.said:
            return self._replace(said=self.said[:-1])
        if self.edit:
            return self.editing(None)
        if self.unchanged:
            return self._with_volleys(*self.unchanged)
        return self._replace(aim=()) if self.aim else self._with_volleys(*self.volleys[:-1])

    def _with_volleys(self, *volleys: Volley) -> "Board":
        return self._replace(volleys=volleys, aim=(), said=(), edit=None, unchanged=())
