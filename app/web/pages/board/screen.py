"""The board as it is shown: the lake, what Hop says, and the answers on offer."""

from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from app.coach.mending import Mend
from app.engine import Chart, Mask, Square, mask_of, squares_of
from app.engine.naming import place_named
from app.engine.notation import Answer, Call, answers, write_answer, write_volleys
from app.hop import Level
from app.i18n import _, formats, ngettext, say
from app.i18n.boats import boat_names
from app.service.coaching.analysis import BoardAnswer
from app.service.games.views import Notebook
from app.web.pages.board.address import fields_of, path_of, picker_path_of, write_change, write_edit
from app.web.pages.board.board import Board, Edit
from app.web.pages.core.rendering import cached_macro, square_markup
from app.web.pages.parts.charts import their_fleet, their_lake
from app.web.pages.parts.heat import heat_map
from app.web.pages.parts.lake import Lake
from app.web.pages.parts.reports import call_of

_tile_markup = cached_macro("board/tile.html", "tile", 8192)


class AnswerButton(NamedTuple):
    """A button that gives an answer."""

    value: str
    outcome: str  # miss, hit or sunk
    boat: str
    possible: bool
    more: bool  # the volley needs more answers after this one
    current: bool  # it is the answer that is being changed


class MendButton(NamedTuple):
    value: str
    turn: int
    squares: str
    words: str


class Certain(NamedTuple):
    squares: list[str]
    holds_boat: bool
    reason: str


class Screen:
    levels = tuple(Level)

    def __init__(self, board: Board, found: BoardAnswer, tapped: tuple[Square, ...]) -> None:
        self.board, self.found, self.tapped = board, found, tapped
        self.rules, self.chart = board.rules, found.chart
        self.path, self.cleared = path_of(board), path_of(board.cleared())
        self.link = path_of((board.editing(None) if board.edit else board)._replace(unchanged=()))
        self.fields, self.picker = fields_of(board), picker_path_of(board)
        self.fleet = their_fleet(self.chart)
        self.turns = [call_of(self.rules, report) for report in found.reports]
        self.impossible_turn = len(self.chart.reports) + 1 if found.impossible else None

    @cached_property
    def lake(self) -> Lake:
        """Reports that come after a clash or a question keep their marks, to be tapped."""
        findings = () if self.board.odds_hidden else self.found.findings
        lake = their_lake(self.chart, Notebook(), findings)
        unread = Chart.of(self.rules, self.found.reports[len(self.chart.reports) :])
        return lake._replace(
            hits=lake.hits | unread.hits,
            misses=lake.misses | unread.misses,
            unknown=lake.unknown | unread.unknown,
            dimmed=lake.dimmed & ~unread.fired,
            writing={at: text for at, text in lake.writing.items() if not unread.fired >> at & 1},
            latest=self.in_question or lake.latest,
        )

    @property
    def in_question(self) -> Mask:
        """The marks that are being changed or asked about, or that cannot be true."""
        return mask_of(self.aim) & self.board.fired

    @property
    def suggested(self) -> tuple[Square, ...]:
        return self.found.suggested if self.board.hop or not self.board.odds_hidden else ()

    @property
    def aim(self) -> tuple[Square, ...]:
        """Until the player picks squares, an answer is to the suggested ones."""
        if edit := self.board.edit:
            return (self._call(edit).square,) if edit.moving else self.board.asked
        if self.found.impossible:
            return self.found.impossible.squares
        if self.found.unclear:
            return (self.found.unclear.call.square,)
        return self.board.aim or self.suggested

    @property
    def can_answer(self) -> bool:
        is_aimed = bool(self.found.suggested) and len(self.aim) == self.board.size
        return is_aimed or self.board.edit is not None

    @property
    def aim_names(self) -> list[str]:
        return [self.rules.grid.names[square] for square in self.aim]

    @cached_property
    def squares(self) -> list[Markup]:
        aim, starred = self.aim, () if self.board.hop or self.board.edit else self.suggested
        plain = self.board.fired | self.rules.land
        tiles = heat_map("theirs", self.chart, self.found.chances, aim, starred).tiles
        return [
            _tile_markup(tiles[square], self.board.odds_hidden)
            if not plain >> square & 1
            else square_markup(self.lake.spot(square))
            for square in range(self.rules.grid.size)
        ]

    @property
    def mood(self) -> str:
        if self.board.edit:
            return "thinking"
        if self.found.impossible:
            return "splashed"
        return "pleased" if self.chart.finished else "happy" if self.can_answer else "thinking"

    @property
    def line(self) -> str:
        """What Hop says."""
        board, aim = self.board, self.aim
        if board.edit:
            return self._about_changing(board.edit)
        if self.impossible_turn == 1:
            return _("The first report cannot be true.")
        if turn := self.impossible_turn:
            return _("Report %(turn)s cannot be true after those before it.", turn=turn)
        if self.found.unclear:
            return _("Where does the boat that sank at %(square)s lie?", square=self._listed(aim))
        if self.chart.finished:
            return ngettext(
                "The whole fleet is sunk, in %(num)s shot!",
                "The whole fleet is sunk, in %(num)s shots!",
                self.chart.shot_count,
            )
        if mask_of(self.tapped) & self.rules.land:
            return _("That’s an island. Boats lie only on water.")
        if self.tapped and (reason := self._why_certain(*self.tapped[:1])):
            return reason
        if (more := board.size - len(aim)) > 0:
            if board.size == 1:
                return _("Tap the square that was fired at.")
            if not aim:
                return ngettext("Tap %(num)s square.", "Tap %(num)s squares.", more)
            return ngettext("Tap %(num)s more square.", "Tap %(num)s more squares.", more)
        if not (board.volleys or board.aim or board.hop):
            return _("Tap where you fired, then the answer. Or follow my star!")
        if set(aim) == set(self.suggested):
            if self.found.reason:
                return say(self.found.reason)
            return _("I fire at %(squares)s. What do you say?", squares=self._listed(aim))
        if len(aim) == 1 and not board.odds_hidden:
            chance = formats.chance(self.found.chances[aim[0]])
            return _(
                "Chance of a hit at %(square)s: %(chance)s.",
                square=self._listed(aim),
                chance=chance,
            )
        return _("What was the answer to %(squares)s?", squares=self._listed(aim))

    def _about_changing(self, edit: Edit) -> str:
        squares = self._listed(self.aim)
        if edit.moving:
            return _("Tap the square that was fired at instead of %(square)s.", square=squares)
        if self.tapped and (reason := self._why_certain(*self.tapped[:1])):
            return reason
        return _("What was the answer to %(squares)s?", squares=squares)

    def _call(self, edit: Edit) -> Call:
        return self.board.volleys[edit.turn][edit.shot]

    @property
    def shots_to_edit(self) -> list[tuple[str, str]]:
        """For each shot of the report that is being changed: its button's value, and its square."""
        edit, names = self.board.edit, self.rules.grid.names
        if edit is None:
            return []
        edits = (edit._replace(shot=shot) for shot in range(len(self.board.volleys[edit.turn])))
        return [(write_edit(each), names[self._call(each).square]) for each in edits]

    @property
    def mends(self) -> list[MendButton]:
        return [self._mend(mend) for mend in self.found.mends]

    def _mend(self, mend: Mend) -> MendButton:
        (turn, to, volley), grid = mend.change, self.rules.grid
        spoken = call_of(self.rules, mend.report)
        words = spoken.answer
        if to != turn:
            words = _("It came before report %(turn)s", turn=to + 1)
        elif wrecks := [call.answer.wreck for call in volley if call.answer.wreck]:
            words += f" ({formats.listed(say(place_named(grid, wreck)) for wreck in wrecks)})"
        return MendButton(write_change(grid, mend.change), turn + 1, spoken.squares, words)

    def _why_certain(self, square: Square) -> str:
        found = (finding for finding in self.found.findings if finding.squares >> square & 1)
        finding = None if self.board.odds_hidden else next(found, None)
        return say(finding.reason) if finding else ""

    def _listed(self, squares: tuple[Square, ...]) -> str:
        return formats.squares(self.rules.grid, squares)

    @property
    def choices(self) -> list[AnswerButton]:
        return [self._choice(answer) for answer in answers(self.rules)]

    @property
    def said(self) -> list[AnswerButton]:
        return [self._choice(answer) for answer in self.board.said]

    def _choice(self, answer: Answer) -> AnswerButton:
        outcome = "sunk" if answer.sunk else "hit" if answer.hit else "miss"
        value = write_answer(self.rules.grid, answer)
        name = "" if answer.boat is None else boat_names(self.rules.boats)[answer.boat]
        edit = self.board.edit
        possible = bool(edit) or (self.can_answer and answer.boat not in self.chart.sunk)
        more = self.rules.salvo and bool(self.board._replace(aim=self.aim).answered(answer).said)
        given = self._call(edit).answer if edit and not self.rules.pooled else None
        if given and given.wreck:
            given = Answer(hit=True, sunk=True)
        return AnswerButton(value, outcome, name, possible, more, answer == given)

    @property
    def wrecks(self) -> list[tuple[str, str]]:
        """For each place where the sunk boat may lie: its button's value, and its name."""
        if not (unclear := self.found.unclear):
            return []
        grid, places = self.rules.grid, [answer.wreck for answer in unclear.answers]

        def name(answer: Answer) -> str:
            place = say(place_named(grid, answer.wreck or 0))
            if places.count(answer.wreck) == 1:
                return place
            return f"{place} ({boat_names(self.rules.boats)[answer.boat or 0]})"

        return [
            (write_volleys(grid, [(Call(unclear.call.square, answer),)]), name(answer))
            for answer in unclear.answers
        ]

    @property
    def certainties(self) -> list[Certain]:
        """Boats first. Squares that are certain for the same reason are listed together."""
        squares: dict[tuple[bool, str], int] = {}
        for finding in sorted(self.found.findings, key=lambda finding: not finding.holds_boat):
            key = finding.holds_boat, say(finding.reason)
            squares[key] = squares.get(key, 0) | finding.squares
        names = self.rules.grid.names
        return [
            Certain([names[square] for square in squares_of(mask)], *key)
            for key, mask in squares.items()
        ]
