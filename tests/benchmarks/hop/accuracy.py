"""The worst error of the odds on any square, where too many layouts fit for an exact count."""

from collections.abc import Iterator
from functools import partial
from random import Random
from time import process_time

import numpy as np

from app.arena.workers import run_on_cores
from app.engine.chart import Chart
from app.engine.grid import Mask
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, shooter, sink
from app.solver import odds
from app.solver.counting import TOLERANCE
from app.solver.deductions import candidates
from app.solver.places import Floats, flags_of_each, table_of
from tests.benchmarks.figures import SEED, Figure
from tests.solver.charts import VECTORS, chart_of_vector

_POSITIONS = 20
_RERUNS = 4
_SHAPED = ("islands", "statki", "batalha-naval")
_DRAWS = 2_000_000
_FEWEST_FITS = 400_000


def accuracy() -> Iterator[Figure]:
    errors = run_on_cores(_error_of_vector, len(VECTORS))
    yield Figure("Counted positions: worst error", max(errors), most=TOLERANCE)
    errors = run_on_cores(partial(_error_by_drawing, PRESETS["small-boats"], 1), _POSITIONS // 2)
    yield Figure("Early small-boats: worst gap to random draws", max(errors), most=TOLERANCE)
    for name in _SHAPED:
        errors = run_on_cores(partial(_error_by_drawing, PRESETS[name], 3), _POSITIONS // 4)
        yield Figure(f"Early {name}: worst gap to random draws", max(errors), most=0.02)
    for name, rules in PRESETS.items():
        gaps, times = zip(*run_on_cores(partial(_gap_to_reruns, rules), _POSITIONS), strict=True)
        note = f"{np.mean(times):.0f} ms on average, {max(times):.0f} at most"
        most = 0.02 if name in _SHAPED else TOLERANCE
        yield Figure(f"{name}: worst gap to the mean of reruns", max(gaps), note, most=most)


def _gap(chances: tuple[float, ...], truth: Floats) -> float:
    return float(abs(truth - chances).max())


def _error_of_vector(number: int) -> float:
    vector = VECTORS[number]
    truth = np.array(vector["covering"]) / vector["layouts"]
    return _gap(odds(chart_of_vector(vector)).chances, truth)


def _position(rules: Rules, number: int) -> Chart:
    """From a game of Medium's, after about twice `number` shots."""
    rng = Random(f"{SEED}/{number}")
    game = sink(shooter(Level.MEDIUM, rng), rules, shuffle(rules, rng))
    return Chart.of(rules, game.reports[: 2 * number // len(game.reports[0].shots)])


def _gap_to_reruns(rules: Rules, number: int) -> tuple[float, float]:
    """Also the CPU time, in milliseconds."""
    chart = _position(rules, number)
    reruns = [odds(chart, Random(seed)).chances for seed in range(_RERUNS)]
    start = process_time()
    chances = odds(chart).chances
    return _gap(chances, np.mean(reruns, axis=0)), 1000 * (process_time() - start)


def _error_by_drawing(rules: Rules, every: int, number: int) -> float:
    chart, rng = _position(rules, every * number), np.random.default_rng(number)
    covering, fits = np.zeros(rules.grid.size), 0
    while fits < _FEWEST_FITS:
        fleets = _drawn_fleets(chart, rng)
        squares = np.unpackbits(fleets.view(np.uint8), axis=1, bitorder="little")
        covering += squares.sum(axis=0)[: rules.grid.size]
        fits += len(fleets)
    return _gap(odds(chart).chances, covering / fits)


def _drawn_fleets(chart: Chart, rng: np.random.Generator) -> np.ndarray:
    """A plain sampler that shares nothing with the solver's search.

    Add a random place to a random survivor, drop the clashes, and at last drop whatever leaves a
    hit uncovered. That is enough where each shot is answered and each wreck is shown.
    """
    fleets = _words([0])
    table, left = table_of(chart.rules), candidates(chart)
    for places in ([table.masks[row] for row in table.rows(left & own)] for own in table.of_boat):
        parents = fleets.take(rng.integers(len(fleets), size=_DRAWS), axis=0)
        drawn = rng.integers(len(places), size=_DRAWS)
        clash = parents & _words([chart.rules.berth(place) for place in places]).take(drawn, axis=0)
        fleets = (parents | _words(list(places)).take(drawn, axis=0))[~clash.any(axis=1)]
    return fleets[~(_words([chart.hits]) & ~fleets).any(axis=1)]


def _words(masks: list[Mask]) -> np.ndarray:
    return np.packbits(flags_of_each(masks, 256), axis=1, bitorder="little").view(np.uint64)
