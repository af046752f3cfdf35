"""Practice games for comparison: how long Hop takes to sink a fleet, with nobody shooting back."""

import time
from collections.abc import Callable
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
Lengths: TypeAlias = tuple[int, ...]  # the volleys that each game took

_SLICE_SECONDS = 0.04


class Unfinished(NamedTuple, Generic[Result]):
    """From a job that has used its turn. `rest` carries on where it stopped."""

    rest: "Callable[[], Result | Unfinished[Result]]"


class Trial(NamedTuple):
    level: Level
    rules: Rules
    layout: Layout | None  # None: a new shuffle for each game
    games: int
    seed: str
    sizes: tuple[int, ...] = ()  # of the volleys, the last repeating; by default the largest


class Comparison(NamedTuple):
    """All in volleys."""

    masters: Lengths  # against the fleet that you fired at
    yours: float  # the mean that Hard takes against your fleet
    shuffled: float  # and against shuffled ones
    hidden: Literal["better", "alike", "worse"]


def run(
    trial: Trial,
    lengths: Lengths = (),
    under_way: tuple[Layout, Chart, Random] | None = None,
) -> Lengths | Unfinished[Lengths]:
    """The clock decides only where the work is cut, never what comes of it."""
    stop = time.monotonic() + _SLICE_SECONDS
    while len(lengths) < trial.games:
        layout, chart, rng = under_way or _new_game(trial, len(lengths))
        squares = choose_volley(trial.level, chart, _volley_size(trial, chart), rng)
        chart = chart.after(announce(trial.rules, layout, chart.fired, squares))
        under_way = layout, chart, rng
        if chart.finished:
            lengths, under_way = (*lengths, len(chart.reports)), None
        if len(lengths) < trial.games and time.monotonic() > stop:
            return Unfinished(partial(run, trial, lengths, under_way))
    return lengths


def _new_game(trial: Trial, number: int) -> tuple[Layout, Chart, Random]:
    layout = trial.layout or shuffle(trial.rules, Random(f"{trial.seed}:fleet:{number}"))
    return layout, Chart(trial.rules), Random(f"{trial.seed}:shots:{number}")


def _volley_size(trial: Trial, chart: Chart) -> int:
    unfired = chart.unfired.bit_count()
    if not trial.sizes:
        return trial.rules.volley_size(len(trial.rules.fleet), unfired)
    return min(trial.sizes[min(len(chart.reports), len(trial.sizes) - 1)], unfired)


def compare(masters: Lengths, yours: Lengths, shuffled: Lengths) -> Comparison:
    """A difference in hiding counts only when it is over twice its standard error."""
    mean, usual = fmean(yours), fmean(shuffled)
    error = (variance(yours) / len(yours) + variance(shuffled) / len(shuffled)) ** 0.5
    if abs(mean - usual) <= max(2 * error, 1):
        return Comparison(masters, mean, usual, "alike")
    return Comparison(masters, mean, usual, "better" if mean > usual else "worse")
