"""Making and solving solitaire puzzles. Nothing is stored."""

from typing import Annotated, Literal

from fastapi import Request
from pydantic import Field
from typing_extensions import TypedDict

from app.coach.solitaire.grades import SolitaireGrade
from app.engine.solitaire import MOST_BOATS, PUZZLE_SIDES, Piece, Solitaire
from app.web.api.bodies import Body, Count, Integer, Items, Square
from app.web.api.calls import errors, new_router
from app.web.security.costs import THINKING, costs
from app.web.state import service_of

router = new_router()

_SIDES = {"minItems": PUZZLE_SIDES[0], "maxItems": PUZZLE_SIDES[-1]}
_Numbers = Annotated[Items[Count], Field(json_schema_extra={**_SIDES})]


class SolitaireWanted(Body):
    grade: SolitaireGrade = Field(strict=False)
    seed: Integer | None = Field(None, description="Within a release, it gives the same puzzle.")


class SolitairePuzzle(Body):
    fleet: Items[Integer] = Field(json_schema_extra={"minItems": 1, "maxItems": MOST_BOATS})
    rows: _Numbers = Field(description="The boat squares in each, top to bottom.")
    columns: _Numbers = Field(description="The same, left to right.")
    given: dict[Square, Annotated[Piece, Field(strict=False)]] = Field(
        {}, max_length=PUZZLE_SIDES[-1] ** 2
    )


class SolitaireAnswer(TypedDict):
    solutions: Annotated[Literal[0, 1, 2], Field(description="2 stands for more than one.")]
    boats: Annotated[list[list[str]] | None, Field(description="One solution, in fleet order.")]


@router.post("/solitaire", responses=errors(403, 422, 503))
@costs(THINKING)
async def make_a_solitaire(request: Request, wanted: SolitaireWanted) -> SolitairePuzzle:
    """A new puzzle with exactly one solution, which is not given."""
    puzzles, grade, seed = service_of(request).solitaires.puzzles, wanted.grade, wanted.seed
    puzzle = (await (puzzles.new(grade) if seed is None else puzzles.seeded(grade, seed))).puzzle
    return SolitairePuzzle(
        fleet=list(puzzle.fleet),
        rows=list(puzzle.rows),
        columns=list(puzzle.columns),
        given={puzzle.grid.names[square]: piece for square, piece in puzzle.given},
    )


@router.post("/solitaire/solve", responses=errors(403, 422, 503))
@costs(THINKING)
async def solve_a_solitaire(request: Request, body: SolitairePuzzle) -> SolitaireAnswer:
    """How many solutions a puzzle has, by a complete search, and one of them."""
    puzzle = Solitaire.read(body.fleet, body.rows, body.columns, body.given.items())
    number, example = await service_of(request).solitaires.puzzles.solutions(puzzle)
    return {"solutions": number, "boats": example.names(puzzle.grid) if example else None}
