"""Typing in a newspaper's puzzle. The address holds the form, and nothing is stored."""

import re
import unicodedata
from contextlib import suppress
from typing import Annotated

from fastapi import Request, Response
from pydantic import BaseModel, Field

from app.coach.solitaire.grades import RECIPES, SolitaireGrade
from app.engine import Malformed
from app.engine.solitaire import PUZZLE_SIDES, Piece, Solitaire, bad_puzzle
from app.i18n import say
from app.service.solitaire.sheets import Sheet, read_given, write_given
from app.web.pages.core.fleets import read_fleet
from app.web.pages.core.forms import Asked, Posted, Typed, filled_in, whole_number
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import is_htmx
from app.web.pages.solitaire.drawing import PIECE_NAMES, Drawing
from app.web.security.costs import THINKING, costs
from app.web.state import service_of

router = PageRouter()

_USUAL_FLEET = " ".join(map(str, RECIPES[SolitaireGrade.HARD].fleet))
_BETWEEN_NUMBERS = re.compile(r"[\s,;./|()\[\]、،؛\u200e\u200f]+")
_HAN_DIGITS = str.maketrans("零\u3007\u4e00二三四五六七八九", "00123456789")
_FIELD_OF = {
    "puzzle_rows_range": "rows",
    "puzzle_columns_range": "columns",
    "fleet_size_range": "fleet",
    "boat_length_range": "fleet",
}


class TypedPuzzle(BaseModel):
    rows: Typed = ""
    columns: Typed = ""
    fleet: Typed = ""
    given: Annotated[str, Field(max_length=5 * PUZZLE_SIDES[-1] ** 2)] = ""
    piece: Piece = Piece.SINGLE  # which a tap puts down
    square: Typed = Field("", exclude=True)
    do: Typed = Field("", exclude=True)

    def read(self, errors: dict[str, str]) -> Solitaire | None:
        """The puzzle after any tap, or None with the reasons put in `errors`, by field."""
        numbers = {}
        readers = {"rows": _read_numbers, "columns": _read_numbers, "fleet": _read_lengths}
        for field, reader in readers.items():
            try:
                numbers[field] = tuple(reader(getattr(self, field)))
            except Malformed as refusal:
                errors[field] = say(refusal.message)
        if errors:
            return None
        try:
            blank = Solitaire(numbers["fleet"], numbers["rows"], numbers["columns"])
        except Malformed as refusal:
            errors[_FIELD_OF[refusal.message.code]] = say(refusal.message)
            return None
        for field, most in ("rows", blank.grid.width), ("columns", blank.grid.height):
            if (largest := max(numbers[field])) > most:
                errors[field] = say(
                    bad_puzzle("number_too_large", number=largest, most=most).message
                )
        return None if errors else self._with_given(blank)

    def _with_given(self, blank: Solitaire) -> Solitaire:
        """A second tap takes a piece away. One that a smaller lake has no square for is dropped."""
        pieces = {}
        for name, piece in read_given(self.given):
            with suppress(Malformed):
                pieces[blank.grid.parse(name)] = piece
        with suppress(Malformed):
            square = blank.grid.parse(self.square)
            if pieces.pop(square, None) != self.piece:
                pieces[square] = self.piece
        return blank.giving(pieces)


def _read_numbers(typed: str) -> list[int]:
    """Parted by spaces or commas. Digits that are all run together are each a number."""
    plain = unicodedata.normalize("NFKC", typed).translate(_HAN_DIGITS)
    words = [word for word in _BETWEEN_NUMBERS.split(plain) if word]
    numbers = [whole_number(word) for word in (words[0] if len(words) == 1 else words)]
    if not numbers or None in numbers:
        raise bad_puzzle("numbers_unreadable")
    return [number for number in numbers if number is not None]


def _read_lengths(typed: str) -> list[int]:
    is_run_together = typed.strip().isdecimal() and len(typed.strip()) > 2
    return read_fleet(" ".join(typed) if is_run_together else typed)


@router.post("/solitaire/type")
@costs(THINKING)
async def tap_in(request: Request, form: Posted[TypedPuzzle]) -> Response:
    """For htmx, whose posts queue up, so that fast taps all count."""
    return await type_in(request, form)


@router.get("/solitaire/type")
@costs(THINKING)
async def type_in(request: Request, form: Asked[TypedPuzzle]) -> Response:
    errors: dict[str, str] = {}
    is_begun = bool(form.rows or form.columns or form.do)
    puzzle = form.read(errors) if is_begun else None
    if puzzle and (why := puzzle.wrong_totals()):
        errors["puzzle"] = say(why)
    elif puzzle and form.do == "play":
        try:
            await service_of(request).solitaires.puzzles.solution(puzzle)
            return go_to(request, f"/solitaire/play/{Sheet(puzzle).code}")
        except Malformed as refusal:
            errors["puzzle"] = say(refusal.message)
    fields = {"fleet": _USUAL_FLEET} | filled_in(form)
    return page(
        request,
        "solitaire/type.html",
        422 if errors and form.do and not is_htmx(request) else 200,
        form=fields | {"given": write_given(puzzle) if puzzle else form.given},
        errors=errors,
        drawing=puzzle and Drawing(puzzle, puzzle.start),
        piece=form.piece,
        piece_names=PIECE_NAMES,
        at=form.square,
        is_next=form.do == "next",
    )
