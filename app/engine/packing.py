"""Whether a fleet fits its lake, settled by a bounded search."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import cycle
from random import Random
from typing import Literal, TypeAlias

from app.engine.errors import ImpossibleRules
from app.engine.layout import Layout, in_fleet_order
from app.engine.rents import rents_for
from app.engine.rules import Rules
from app.engine.tiles import Puzzle, Tile
from app.engine.tiling import OutOfSteps, Tiling

_Verdict: TypeAlias = tuple[Tile, ...] | Literal["impossible", "undecided"]

# Short searches in different orders find most packings; longer ones prove that there is none.
_STEP_BUDGETS = (*[300] * 40, *[2_000] * 16)
_QUICK_BUDGETS = _STEP_BUDGETS[:4]


def fit(rules: Rules) -> Layout:
    """Some legal layout, or the refusal of these rules. The same rules get the same answer."""
    verdict = _settle(Puzzle.of(rules))
    if not isinstance(verdict, str):
        return _layout(rules, verdict)
    lake = f"the {rules.width}×{rules.height} lake"
    reason = (
        f"This fleet does not fit in {lake}."
        if verdict == "impossible"
        else f"No way was found to fit so crowded a fleet in {lake}."
    )
    advice = "Try a bigger lake" + (" or" if rules.touching else ", letting boats touch, or")
    raise ImpossibleRules("fleet", f"{reason} {advice} fewer boats.")


def try_packing(rules: Rules, rng: Random) -> Layout | None:
    """A short search, which gives different packings with different luck."""
    verdict = _search(Puzzle.of(rules), _QUICK_BUDGETS, rng)
    return None if isinstance(verdict, str) else _layout(rules, verdict)


@lru_cache(maxsize=256)
def _settle(puzzle: Puzzle) -> _Verdict:
    return _search(puzzle, _STEP_BUDGETS, Random(0))


def _search(puzzle: Puzzle, budgets: Sequence[int], rng: Random) -> _Verdict:
    """By rows and by columns in turn: a packing that is hard one way is often easy the other."""
    by_rows, by_columns = (Tiling(*way) for way in _both_ways(puzzle))
    for steps, tiling in zip(budgets, cycle((by_rows, by_columns))):
        try:
            tiles = tiling.run(steps, rng)
        except OutOfSteps:
            continue
        if tiles is None:
            return "impossible"
        return tuple(tiles if tiling is by_rows else map(Tile.transposed, tiles))
    return "undecided"


@lru_cache(maxsize=64)
def _both_ways(puzzle: Puzzle) -> tuple[tuple[Puzzle, Sequence[int]], ...]:
    rents, width = rents_for(puzzle), puzzle.board.width
    by_columns = [rent for column in range(width) for rent in rents[column::width]]
    return (puzzle, rents), (puzzle.transposed(), by_columns)


def _layout(rules: Rules, tiles: Iterable[Tile]) -> Layout:
    if rules.width > rules.height:
        tiles = map(Tile.transposed, tiles)
    boats = [rules.grid.line(tile.column, tile.row, tile.length, tile.down) for tile in tiles]
    return in_fleet_order(rules, filter(None, boats))
