"""Drawing layouts at random."""

from collections.abc import Iterator
from functools import lru_cache
from math import prod
from random import Random

from app.engine.grid import Grid, Mask, mask_of, squares_of
from app.engine.layout import Layout
from app.engine.packing import fit, try_packing
from app.engine.rules import Rules

# The tightest preset needs about 4,000 attempts, so it overruns this once in millions of shuffles.
_FAIR_ATTEMPTS = 60_000
_STIRS = 3


def shuffle(rules: Rules, rng: Random) -> Layout:
    """Every legal layout with equal chance, unless the fleet is too crowded for that.

    Raises `ImpossibleRules` if the fleet does not fit.
    """
    return next(shuffles(rules, rng))


def shuffles(rules: Rules, rng: Random) -> Iterator[Layout]:
    """Endless shuffles. It costs one slow shuffle to learn that a fleet is crowded."""
    while layout := fair_shuffle(rules, rng, _FAIR_ATTEMPTS):
        yield layout
    while True:
        yield _loosened(rules, try_packing(rules, rng) or fit(rules), rng)


def fair_shuffle(rules: Rules, rng: Random, attempts: int) -> Layout | None:
    """Drop every boat anywhere, and start the whole fleet again on a clash.

    Retrying only the clashing boat would favour some layouts.
    """
    options = [_places_and_berths(rules.grid, length, rules.touching) for length in rules.fleet]
    combinations = prod(len(places) for places in options)
    if not combinations:
        return None
    for _ in range(attempts):
        draw = rng.randrange(combinations)  # one draw per fleet: system randomness is slow
        boats, taken = [], 0
        for places in options:
            draw, index = divmod(draw, len(places))
            boat, berth = places[index]
            if boat & taken:
                break
            boats.append(boat)
            taken |= berth
        else:
            return Layout(tuple(boats))
    return None


@lru_cache(maxsize=256)
def _places_and_berths(grid: Grid, length: int, touching: bool) -> tuple[tuple[Mask, Mask], ...]:
    return tuple(
        (place, place if touching else grid.with_margin(place)) for place in grid.places(length)
    )


def _loosened(rules: Rules, packed: Layout, rng: Random) -> Layout:
    """A packing leans to the top left. Mirror it, and let each boat drift to any free place."""
    boats = _mirrored(rules.grid, packed.boats, rng)
    order = list(range(len(boats)))
    for _ in range(_STIRS):
        rng.shuffle(order)
        for index in order:
            taken = rules.berth(sum(boats) - boats[index])
            free = [place for place in rules.grid.places(rules.fleet[index]) if not place & taken]
            boats[index] = rng.choice(free)
    rng.shuffle(boats)  # so that boats of equal length trade places
    by_length = {n: [boat for boat in boats if boat.bit_count() == n] for n in rules.fleet}
    return Layout(tuple(by_length[length].pop() for length in rules.fleet))


def _mirrored(grid: Grid, boats: tuple[Mask, ...], rng: Random) -> list[Mask]:
    flip_columns, flip_rows, transpose = (rng.random() < 0.5 for _ in range(3))

    def image(square: int) -> int:
        column, row = grid.position(square)
        column = grid.width - 1 - column if flip_columns else column
        row = grid.height - 1 - row if flip_rows else row
        if transpose and grid.width == grid.height:
            column, row = row, column
        return row * grid.width + column

    return [mask_of(map(image, squares_of(boat))) for boat in boats]
