"""Simulated players with habits, on a 10×10 lake."""

from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random
from typing import TypeAlias

from app.engine.chart import Chart
from app.engine.grid import Grid, Mask, Square, squares_of
from app.engine.layout import Layout
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, Shooter, choose_volley, remember
from app.hop.memory import images_of

_OUTER = {0, 1, 2, 7, 8, 9}  # columns or rows

Hider: TypeAlias = Callable[[Rules, Random], Layout]
Player: TypeAlias = Callable[[Rules, Random, Sequence[Layout]], Layout]  # given its past fleets


def every_boat(likes: Callable[[list[int], list[int]], bool]) -> Hider:
    """A shuffle among the places that the player likes, given their columns and rows."""

    def hider(rules: Rules, rng: Random) -> Layout:
        liked = [
            [place for place in rules.places(boat) if likes(*_axes(rules.grid, place))]
            for boat in range(len(rules.fleet))
        ]
        while True:
            boats = [rng.choice(places) for places in liked]
            if not any(rules.berth(one) & other for one, other in combinations(boats, 2)):
                return Layout(tuple(boats))

    return hider


def _axes(grid: Grid, squares: Mask) -> tuple[list[int], list[int]]:
    columns, rows = zip(*map(grid.position, squares_of(squares)), strict=True)
    return list(columns), list(rows)


def huddled(rules: Rules, rng: Random) -> Layout:
    """The most compact of 200 shuffles, wherever on the lake that is."""

    def spread(fleet: Layout) -> int:
        axes = _axes(rules.grid, fleet.occupied)
        return sum(len(axis) * sum(n * n for n in axis) - sum(axis) ** 2 for axis in axes)

    return min((shuffle(rules, rng) for _ in range(200)), key=spread)


def chained(rules: Rules, rng: Random) -> Layout:
    """Each boat lies as near to an earlier one as the rules allow."""
    boats, taken = [rng.choice(rules.places(0))], 0
    for boat in range(1, len(rules.fleet)):
        taken |= rules.berth(boats[-1])
        near = rules.grid.beside(taken)
        boats.append(rng.choice([p for p in rules.places(boat, off=taken) if p & near]))
    return Layout(tuple(boats))


shore = every_boat(lambda columns, rows: bool({0, 9} & {*columns, *rows}))
inland = every_boat(lambda columns, rows: not {0, 9} & {*columns, *rows})
left = every_boat(lambda columns, _: max(columns) < 5)
right = every_boat(lambda columns, _: min(columns) >= 5)
across = every_boat(lambda _, rows: len(set(rows)) == 1)
down = every_boat(lambda columns, _: len(set(columns)) == 1)
bottom = every_boat(lambda _, rows: min(rows) >= 4)
corners = every_boat(lambda xs, ys: any({x, y} <= _OUTER for x, y in zip(xs, ys, strict=True)))
diagonal = every_boat(lambda columns, rows: abs(sum(columns) - sum(rows)) <= 3 * len(rows))


def repeater(rules: Rules, rng: Random, past: Sequence[Layout]) -> Layout:
    return past[0] if past else shuffle(rules, rng)


def turner(rules: Rules, rng: Random, past: Sequence[Layout]) -> Layout:
    return rng.choice(images_of(rules.grid, past[-1])[1:]) if past else shuffle(rules, rng)


def in_turn(*hiders: Hider, games: int = 1) -> Player:
    """Keeps to each habit for so many games."""
    return lambda rules, rng, past: hiders[len(past) // games % len(hiders)](rules, rng)


def twice_each(rules: Rules, rng: Random, past: Sequence[Layout]) -> Layout:
    return past[-1] if len(past) % 2 else shuffle(rules, rng)


def trickster(rules: Rules, rng: Random, past: Sequence[Layout]) -> Layout:
    """Repeats a fleet once, and then for six games hides as far from the last three as it can."""
    if len(past) % 8 == 1:
        return past[-1]

    def overlap(fleet: Layout) -> int:
        return sum((fleet.occupied & old.occupied).bit_count() for old in past[-3:])

    return min((shuffle(rules, rng) for _ in range(20)), key=overlap)


def career(player: Player, rules: Rules, rng: Random, games: int) -> list[tuple[bytes, Layout]]:
    """For each game, Master's memory of the fleets before it, and the player's fleet."""
    memory, played = b"", list[tuple[bytes, Layout]]()
    for _ in range(games):
        played.append((memory, fleet := player(rules, rng, [fleet for _, fleet in played])))
        memory = remember(memory, fleet, Chart(rules))
    return played


def orderly(order: Sequence[Square], rng: Random) -> Shooter:
    """Hunts in this order and skips dimmed water. It follows up a hit as Medium does."""

    def shoot(chart: Chart, size: int) -> Sequence[Square]:
        if chart.hit_count > sum(chart.rules.fleet[boat] for boat in chart.sunk):
            return choose_volley(Level.MEDIUM, chart, size, rng)
        open_water = chart.unfired & ~chart.dimmed
        return [next(square for square in order if open_water >> square & 1)]

    return shoot


def _colour(square: Square) -> int:
    return sum(divmod(square, 10)) % 2


def _ring(square: Square) -> int:
    return min(min(n, 9 - n) for n in divmod(square, 10))


ORDERS = {
    "one colour, row by row": sorted(range(100), key=_colour),
    "one colour, from the middle out": sorted(range(100), key=lambda s: (_colour(s), -_ring(s))),
    "one colour, from the shore in": sorted(range(100), key=lambda s: (_colour(s), _ring(s))),
    "every third diagonal first": sorted(range(100), key=lambda s: sum(divmod(s, 10)) % 3),
    "a scramble": Random(0).sample(range(100), 100),
    "every square, row by row": list(range(100)),
}
