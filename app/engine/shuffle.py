"""Drawing layouts at random."""

from collections.abc import Iterator
from functools import lru_cache
from math import prod
from random import Random

from app.engine.grid import Grid, Mask
from app.engine.layout import Layout
from app.engine.packing import fit, try_packing
from app.engine.rules import Rules
from app.engine.stirring import stirred

# The tightest preset needs about 4,000 attempts, so it overruns this once in millions of shuffles.
_FAIR_ATTEMPTS = 60_000
_ATTEMPTS_BEFORE_DOUBT = 5_000


def shuffle(rules: Rules, rng: Random) -> Layout:
    """Every legal layout with equal chance, unless the fleet is too crowded for that.

    Raises `ImpossibleRules` if the fleet does not fit.
    """
    return next(shuffles(rules, rng))


def shuffles(rules: Rules, rng: Random) -> Iterator[Layout]:
    """Endless shuffles. It costs one slow shuffle to learn that a fleet is crowded."""
    while layout := _patient_shuffle(rules, rng):
        yield layout
    while True:
        yield stirred(rules, try_packing(rules, rng) or fit(rules), rng)


def _patient_shuffle(rules: Rules, rng: Random) -> Layout | None:
    if layout := fair_shuffle(rules, rng, _ATTEMPTS_BEFORE_DOUBT):
        return layout
    fit(rules)  # refuses early, and alike every time: no lucky packing may overrule it
    return fair_shuffle(rules, rng, _FAIR_ATTEMPTS - _ATTEMPTS_BEFORE_DOUBT)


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
