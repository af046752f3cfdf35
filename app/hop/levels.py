"""Hop's levels, and how each one shoots and hides."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from random import Random

from app.engine import Chart, Layout, Rules, Square
from app.engine.shuffle import shuffle
from app.hop.heuristics import easy_volley, gentle_volley, medium_volley
from app.hop.hiding import hiding_place
from app.hop.master import master_volley
from app.hop.picking import best_squares
from app.hop.practice import Shooter
from app.solver.density import density
from app.solver.places import has_preset_table

STYLE_BITS = 48  # a style fits any store, and a JSON number
_QUICK_SALVO = 1_500  # boats times squares; Medium's work on a pooled volley grows with that


class Level(StrEnum):
    GENTLE = "gentle"
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    MASTER = "master"


def choose_volley(
    level: Level,
    chart: Chart,
    size: int,
    rng: Random,
    *,
    style: int | None = None,
    memory: bytes = b"",
) -> tuple[Square, ...]:
    """`size` different unfired squares.

    Only Master uses `style`, a random seed that lasts for one game, and `memory`, which holds the
    player's earlier games. The volley is legal even if the reports contradict each other.
    """
    _check_size(chart, size)
    match level:
        case Level.GENTLE:
            return gentle_volley(chart, size, rng)
        case Level.EASY:
            return easy_volley(chart, size, rng)
        case Level.MEDIUM:
            return medium_volley(chart, size, rng)
        case Level.HARD:
            return best_squares(chart, density(chart), size, rng.choice)
        case Level.MASTER:
            return master_volley(chart, size, rng.choice, style, memory)


def best_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    """Master's advice against a shuffled fleet, with no style or memory. `rng` breaks ties."""
    _check_size(chart, size)
    return master_volley(chart, size, rng.choice)


def is_best_volley(chart: Chart, volley: Sequence[Square]) -> bool:
    """Whether `best_volley` gives these squares when its ties fall their way."""

    def towards_volley(tied: Sequence[Square]) -> Square:
        return next((square for square in volley if square in tied), tied[0])

    return set(master_volley(chart, len(volley), towards_volley)) == set(volley)


def shooter(level: Level, rng: Random, memory: bytes = b"") -> Shooter:
    """Hop as a player meets him, for one game."""
    style = rng.getrandbits(STYLE_BITS) if level == Level.MASTER else None
    return partial(choose_volley, level, rng=rng, style=style, memory=memory)


def adviser(level: Level, rng: Random) -> Shooter:
    """Hop as a yardstick: Master fires `best_volley`. All of its state is in `rng`."""
    return partial(best_volley, rng=rng) if level == Level.MASTER else shooter(level, rng)


def hide(level: Level, rules: Rules, rng: Random, *, memory: bytes = b"") -> Layout:
    """A layout for Hop's own fleet. Raises `ImpossibleRules` if the fleet does not fit."""
    return hiding_place(rules, rng, memory) if level == Level.MASTER else shuffle(rules, rng)


def is_quick(level: Level, rules: Rules) -> bool:
    """Whether a move takes well under a millisecond and builds no table.

    An event loop can afford such a move. The others belong in a worker process.
    """
    if level == Level.HARD:
        return has_preset_table(rules) and not rules.pooled
    if level == Level.MEDIUM:
        is_small = rules.all_straight and len(rules.fleet) * rules.grid.size <= _QUICK_SALVO
        return not rules.pooled or is_small
    return level != Level.MASTER


def _check_size(chart: Chart, size: int) -> None:
    if not 0 < size <= chart.unfired.bit_count():
        raise ValueError(f"There is no room for a volley of {size} on this chart.")
