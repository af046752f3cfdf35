"""Practice games for comparison: how long Hop takes to sink a fleet, with nobody shooting back."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import fmean, variance
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from app.engine.chart import Chart
from app.engine.layout import Layout
from app.engine.report import announce
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, choose_volley

Result = TypeVar("Result")
Lengths: TypeAlias = Sequence[int]  # the volleys that each game took

_SLICE_SECONDS = 0.04


class Unfinished(NamedTuple, Generic[Result]):
    """From a job that has used its turn. `rest` carries on where it stopped."""

    rest: "Callable[[], Result | Unfinished[Result]]"


class Trial(NamedTuple):
    level: Level
    rules: Rules
    layout: Layout | None  # None: a shuffle
    seed: str
    sizes: tuple[int, ...] = ()  # of the volleys, the last repeating; by default the largest


class Comparison(NamedTuple):
    """All in volleys."""

    masters: Lengths  # against the fleet that the player fired at
    own: float  # the mean that Hard takes against the player's own fleet
    shuffled: float  # and against shuffled ones
    hidden: Literal["better", "alike", "worse"]


def play(trial: Trial, seconds: float = _SLICE_SECONDS) -> int | Unfinished[int]:
    """The volleys that the game takes. The clock decides only where the work is cut."""
    layout = trial.layout or shuffle(trial.rules, Random(f"{trial.seed}:fleet"))
    rng = Random(f"{trial.seed}:shots")
    return _play_on(trial, layout, Chart(trial.rules), rng, seconds)


def _play_on(
    trial: Trial, layout: Layout, chart: Chart, rng: Random, seconds: float
) -> int | Unfinished[int]:
    stop = time.monotonic() + seconds
    while True:
        squares = choose_volley(trial.level, chart, _volley_size(trial, chart), rng)
        chart = chart.after(announce(trial.rules, layout, chart.fired, squares))
        if chart.finished:
            return len(chart.reports)
        if time.monotonic() >= stop:
            return Unfinished(partial(_play_on, trial, layout, chart, rng, seconds))


def _volley_size(trial: Trial, chart: Chart) -> int:
    unfired = chart.unfired.bit_count()
    if not trial.sizes:
        return trial.rules.volley_size(len(trial.rules.fleet), unfired)
    return min(trial.sizes[min(len(chart.reports), len(trial.sizes) - 1)], unfired)


def compare(masters: Lengths, own: Lengths, shuffled: Lengths) -> Comparison:
    """A difference in hiding counts only when it is over a volley and twice its standard error."""
    mean, usual = fmean(own), fmean(shuffled)
    error = (variance(own) / len(own) + variance(shuffled) / len(shuffled)) ** 0.5
    if abs(mean - usual) <= max(2 * error, 1):
        return Comparison(masters, mean, usual, "alike")
    return Comparison(masters, mean, usual, "better" if mean > usual else "worse")
