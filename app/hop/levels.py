"""Hop's levels, and which way of shooting each one uses."""

from collections.abc import Callable
from enum import StrEnum
from random import Random
from typing import TypeAlias

from app.engine.chart import Chart
from app.engine.grid import Square
from app.engine.layout import Layout
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop.hard import hard_volley
from app.hop.hiding import hiding_place
from app.hop.master import master_volley
from app.hop.simple import easy_volley, medium_volley

Shooter: TypeAlias = Callable[[Chart, int, Random], tuple[Square, ...]]

_QUICK_TABLE = 1_500  # boats times squares; Hard's work grows with that


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    MASTER = "master"


_SHOOTERS: dict[Level, Shooter] = {
    Level.EASY: easy_volley,
    Level.MEDIUM: medium_volley,
    Level.HARD: hard_volley,
    Level.MASTER: master_volley,
}


def choose_volley(level: Level, chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    """`size` different unfired squares, chosen from the chart and `rng` alone.

    The volley is legal even if the reports contradict each other: `odds` is what detects that.
    """
    if not 0 < size <= chart.unfired.bit_count():
        raise ValueError(f"There is no room for a volley of {size} on this chart.")
    return _SHOOTERS[level](chart, size, rng)


def is_quick(level: Level, rules: Rules) -> bool:
    """Whether a move takes well under a millisecond, so that an event loop can afford it."""
    if level == Level.HARD:
        return len(rules.fleet) * rules.grid.size <= _QUICK_TABLE and not rules.pooled
    return level != Level.MASTER


def hide(level: Level, rules: Rules, rng: Random) -> Layout:
    return hiding_place(rules, rng) if level == Level.MASTER else shuffle(rules, rng)
