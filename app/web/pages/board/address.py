"""The board's address, which holds its whole position."""

import re
from contextlib import suppress
from urllib.parse import urlencode

from pydantic import BaseModel

from app.engine import Grid, Malformed, Rules, mask_of
from app.engine.notation import (
    Answer,
    Call,
    Change,
    Volley,
    read_answer,
    read_volleys,
    write_answer,
    write_volleys,
)
from app.hop import Level
from app.web.pages.board.board import SEEDS, Board, Edit
from app.web.pages.parts.codes import code_of, rules_from, squares_from


class Address(BaseModel):
    """All are text, so that a damaged one is refused in the player's words, not the framework's."""

    rules: str = ""
    misses: list[str] = []  # these two are for writing by hand, and come before `shots`
    hits: list[str] = []
    shots: str = ""  # as in `app.engine.notation`
    aim: str = ""
    said: str = ""
    afloat: str = ""
    hop: str = ""
    seed: str = ""
    odds: str = ""
    edit: str = ""  # the report and the shot that are being changed, from 1, as in `4.1`
    was: str = ""  # `shots` before the latest change

    def read(self) -> Board:
        rules = rules_from(self.rules or "lake")
        volleys = self._written_by_hand(rules) + read_volleys(rules, self.shots.strip())
        if sum(map(len, volleys)) > rules.grid.size:
            raise Malformed("bad_position", "more_shots_than_squares")
        board = Board(
            rules,
            volleys,
            afloat=read_afloat(rules, self.afloat),
            hop=read_level(self.hop),
            seed=read_number("seed", self.seed, SEEDS) or 0,
            odds_hidden=self.odds == "hidden",
        )
        for square in squares_from(rules.grid, self.aim):
            board = board.aimed_at(square)
        board = board._replace(
            edit=read_edit(board, self.edit), unchanged=read_volleys(rules, self.was.strip())
        )
        for answer in self.said.split(".")[: len(board.asked)] if self.said else ():
            board = board.answered(read_answer(rules, answer.lower()))
        return board

    def readable_part(self) -> Board:
        """Of a damaged address, which has most likely been cut short."""
        board = Address().read()
        with suppress(Malformed):
            board = Address(rules=self.rules).read()
            board = Address(rules=self.rules, misses=self.misses, hits=self.hits).read()
            for text in self.shots.split("_"):
                volleys = board.volleys + read_volleys(board.rules, text)
                if sum(map(len, volleys)) > board.rules.grid.size:
                    break
                board = board._replace(volleys=volleys)
        return board

    def _written_by_hand(self, rules: Rules) -> tuple[Volley, ...]:
        misses, hits = (
            squares_from(rules.grid, ",".join(texts)) for texts in (self.misses, self.hits)
        )
        rules.require_water(mask_of(misses + hits))
        if hits and rules.name_hits:
            raise Malformed("bad_position", "hits_need_boats")
        return tuple(
            (Call(square, Answer(hit)),)
            for hit, squares in ((False, misses), (True, hits))
            for square in squares
        )


def read_level(text: str) -> Level | None:
    try:
        return Level(text.strip().lower()) if text else None
    except ValueError:
        raise _bad_part("hop", text) from None


def read_afloat(rules: Rules, text: str) -> int | None:
    return read_number("afloat", text, range(1, len(rules.fleet) + 1))


def read_edit(board: Board, text: str) -> Edit | None:
    if not text:
        return None
    if found := re.fullmatch(r"([1-9][0-9]{0,2})\.([1-9][0-9]{0,2})(\.move)?", text):
        edit = Edit(int(found[1]) - 1, int(found[2]) - 1, bool(found[3]))
        if edit.turn < len(board.volleys) and edit.shot < len(board.volleys[edit.turn]):
            return edit
    raise _bad_part("edit", text)


def write_edit(edit: Edit) -> str:
    return f"{edit.turn + 1}.{edit.shot + 1}" + ".move" * edit.moving


def read_change(board: Board, text: str) -> Change:
    """`4:2:E3h` takes out report 4, and makes `E3h` report 2. It has as many shots as before."""
    if found := re.fullmatch(r"([1-9][0-9]{0,2}):([1-9][0-9]{0,2}):([^_]+)", text):
        turn, to = int(found[1]) - 1, int(found[2]) - 1
        [volley] = read_volleys(board.rules, found[3])
        if to <= turn < len(board.volleys) and len(volley) == len(board.volleys[turn]):
            return Change(turn, to, volley)
    raise _bad_part("mend", text)


def write_change(grid: Grid, change: Change) -> str:
    return f"{change.turn + 1}:{change.to + 1}:{write_volleys(grid, [change.volley])}"


def read_number(name: str, text: str, allowed: range) -> int | None:
    if not (text := text.strip()):
        return None
    if not re.fullmatch("[0-9]{1,9}", text) or int(text) not in allowed:
        raise _bad_part(name, text)
    return int(text)


def _bad_part(name: str, text: str) -> Malformed:
    return Malformed("bad_position", "bad_address_part", typed=repr(f"{name}={text[:16]}"))


def fields_of(board: Board) -> dict[str, str]:
    """The inverse of `Address.read`."""
    grid = board.rules.grid
    return {
        "rules": code_of(board.rules),
        "shots": write_volleys(grid, board.volleys),
        "aim": ",".join(grid.names[square] for square in board.aim),
        "said": ".".join(write_answer(grid, answer) for answer in board.said),
        "afloat": str(board.afloat or ""),
        "hop": board.hop or "",
        "seed": str(board.seed or ""),
        "odds": "hidden" if board.odds_hidden else "",
        "edit": write_edit(board.edit) if board.edit else "",
        "was": write_volleys(grid, board.unchanged),
    }


def path_of(board: Board) -> str:
    return f"/board?{_query(fields_of(board))}"


def picker_path_of(board: Board) -> str:
    """The rules picker, which carries the position to `/board/rules`."""
    fields = fields_of(board._replace(aim=(), said=(), edit=None, unchanged=()))
    kept = _query({"before": fields.pop("rules"), **fields})
    return "/rules?" + _query({"for": "board", "rules": code_of(board.rules), "kept": kept})


def _query(fields: dict[str, str]) -> str:
    return urlencode({name: value for name, value in fields.items() if value}, safe=",")
