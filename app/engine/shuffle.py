"""Drawing layouts at random."""

from collections.abc import Iterator
from functools import lru_cache
from math import prod
from random import Random
from statistics import fmean

from cachetools import LRUCache, cached

from app.engine.fitting import fit, varied_fit
from app.engine.grid import Grid, Mask, nth_square
from app.engine.layout import Layout, in_fleet_order
from app.engine.rules import Rules
from app.engine.shapes import Shape

# `small-boats` needs about 4,000 attempts, so it overruns this once in millions of shuffles.
_FAIR_ATTEMPTS = 60_000
_MOST_EXPECTED_ATTEMPTS = 20_000  # `batalha-naval` would need 50,000
_PROBES = 32
_MOST_PLACES_KEPT = 100_000  # about 20 MB
_METROPOLIS_STEPS = 300  # leaves `ten-boats` about 0.4% from uniform, in total variation
_MOST_POSES_TRIED = 90_000  # so five or more bendy fives get fewer steps


def shuffle(rules: Rules, rng: Random) -> Layout:
    """Every legal layout with equal chance: exactly, or for a crowded fleet as nearly as is quick.

    Raises `ImpossibleRules` if the fleet does not fit.
    """
    fit(rules)  # refuses alike every time: no lucky draw may overrule it
    fair = None if is_crowded(rules) else fair_shuffle(rules, rng, _FAIR_ATTEMPTS)
    return fair or metropolis_shuffle(rules, rng) or varied_fit(rules, rng)


def shuffles(rules: Rules, rng: Random) -> Iterator[Layout]:
    while True:
        yield shuffle(rules, rng)


@lru_cache(maxsize=256)
def is_crowded(rules: Rules) -> bool:
    """Whether `fair_shuffle` would take too long, by Knuth's estimate of the layouts that fit."""
    rng = Random(0)
    layouts = fmean(_boat_by_boat(rules, rng)[1] for _ in range(_PROBES))
    return layouts * _MOST_EXPECTED_ATTEMPTS < prod(
        _free_starts(rules, s, rules.water)[1] for s in rules.boats
    )


def fair_shuffle(rules: Rules, rng: Random, attempts: int) -> Layout | None:
    """Rejection sampling: drop every boat anywhere, and start the whole fleet again on a clash.

    Retrying only the clashing boat would favour some layouts.
    """
    lake = rules.grid, rules.water, rules.touching
    options = [_places_and_berths(shape, *lake) for shape in rules.boats]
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


def metropolis_shuffle(rules: Rules, rng: Random) -> Layout | None:
    """Independent Metropolis-Hastings, which undoes the bias of placing boat by boat.

    The chances tend to be equal as the steps go on. None if the last boats never found room.
    """
    rng = Random(rng.getrandbits(256))  # system randomness is slow
    kept, kept_weight = list[tuple[Shape, Mask]](), 0
    poses = sum(len(shape.poses) for shape in rules.boats)
    for _ in range(min(_METROPOLIS_STEPS, _MOST_POSES_TRIED // poses)):
        boats, weight = _boat_by_boat(rules, rng)
        if weight > rng.random() * kept_weight:
            kept, kept_weight = boats, weight
    return in_fleet_order(rules, kept) if kept else None


def _boat_by_boat(rules: Rules, rng: Random) -> tuple[list[tuple[Shape, Mask]], int]:
    """Each boat in any place still free. The weight is one over the chance of that, or 0."""
    boats, free, weight = [], rules.water, 1
    for shape in sorted(rules.boats, reverse=True):
        starts, count = _free_starts(rules, shape, free)
        if not count:
            return [], 0
        nth = rng.randrange(count)
        for stamp, own in zip(shape.stamps(rules.grid), starts, strict=True):
            if nth < own.bit_count():
                boat = stamp.bits << nth_square(own, nth)
                break
            nth -= own.bit_count()
        boats.append((shape, boat))
        free, weight = free & ~rules.berth(boat), weight * count
    return boats, weight


def _free_starts(rules: Rules, shape: Shape, free: Mask) -> tuple[list[Mask], int]:
    """Where each of its poses can start, and how many places that makes."""
    starts = [stamp.starts_within(free) for stamp in shape.stamps(rules.grid)]
    return starts, sum(map(int.bit_count, starts))


@cached(LRUCache(_MOST_PLACES_KEPT, getsizeof=len))
def _places_and_berths(
    shape: Shape, grid: Grid, water: Mask, touching: bool
) -> tuple[tuple[Mask, Mask], ...]:
    places = shape.places_within(grid, water)
    return tuple((place, place if touching else grid.with_margin(place)) for place in places)
