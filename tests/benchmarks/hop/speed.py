"""CPU time of Master's moves on one core, beside Hard's in the same run. Hints and shuffles too."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from random import Random
from statistics import fmean
from time import process_time
from typing import NamedTuple, TypeVar

from app.arena.workers import run_on_cores
from app.coach.hints import hint
from app.engine.chart import Chart
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, hide, remember, shooter
from tests.benchmarks.figures import SEED, Figure
from tests.coach.games import shuffled_game
from tests.solver.charts import AWKWARD_RULES, fire

T = TypeVar("T")

_CLOSELY_HELD = ("lake", "boxed", "salvo")
_GAMES_OF_A_PRESET = 10
_GAMES_OF_AWKWARD_RULES = 2


class _Times(NamedTuple):
    """In milliseconds."""

    master: list[float]
    hard: list[float]
    hiding: list[float]


def speed() -> Iterator[Figure]:
    for name, rules in PRESETS.items():
        times, close = _times(rules, _GAMES_OF_A_PRESET), name in _CLOSELY_HELD
        most = 2 if close else 5 if rules.all_straight else 10
        yield _beside_hard(f"{name}: Master's mean move, ms", fmean, times, most)
        if close:
            ratio = fmean(times.master) / fmean(times.hard)
            yield Figure(f"{name}: Master's mean move, in Hard's", ratio, most=12)
        yield _beside_hard(f"{name}: Master's slowest move, ms", max, times, most=250)
        moves = f"{max(times.hiding) / fmean(times.hard):.0f} of Hard's mean moves"
        yield Figure(f"{name}: slowest hiding, ms", max(times.hiding), moves, most=200)
        hints, shuffles = zip(*run_on_cores(partial(_time_hints, rules), 2, cores=1), strict=True)
        for what, each, most in ("hint", hints, 300), ("shuffle", shuffles, 100):
            all_times = [time for game in each for time in game]
            note = f"{fmean(all_times):.1f} on average"
            yield Figure(f"{name}: slowest {what}, ms", max(all_times), note, most=most)
    for name, rules in AWKWARD_RULES.items():
        times = _times(rules, _GAMES_OF_AWKWARD_RULES)
        yield _beside_hard(f"{name}: Master's slowest move, ms", max, times, most=1000)
        yield Figure(f"{name}: slowest hiding, ms", max(times.hiding), most=1000)


def _beside_hard(
    name: str, summary: Callable[[list[float]], float], times: _Times, most: float
) -> Figure:
    master, hard = summary(times.master), summary(times.hard)
    return Figure(name, master, f"{master / hard:.1f} × Hard's {hard:.2f}", most=most)


def _times(rules: Rules, games: int) -> _Times:
    """In a fresh process, so the slowest move includes building the tables."""
    each = run_on_cores(partial(_time_a_fleet, rules), games, cores=1)
    return _Times(*([time for game in kind for time in game] for kind in zip(*each, strict=True)))


def _time_a_fleet(rules: Rules, number: int) -> _Times:
    rng = Random(f"{SEED}/{number}")
    fleet, times = shuffle(rules, rng), _Times([], [], [])
    # In every other game he remembers a habit, which the player then breaks.
    memory = reduce(
        partial(remember, shots=Chart(rules)), [shuffle(rules, rng)] * 8 * (number % 2), b""
    )
    for level, moves in ((Level.MASTER, times.master), (Level.HARD, times.hard)):
        chart, shoot = Chart(rules), shooter(level, rng, memory)
        while not chart.finished:
            size = rules.volley_size(len(rules.fleet), chart.unfired.bit_count())
            chart = fire(chart, fleet, _timed(moves, shoot, chart, size))
    _timed(times.hiding, hide, Level.MASTER, rules, rng)
    return times


def _time_hints(rules: Rules, number: int) -> tuple[list[float], list[float]]:
    """A hint for every fourth position of a game of Medium's, and twenty shuffles."""
    hints, shuffles, rng = list[float](), list[float](), Random(f"{SEED}/{number}")
    size = rules.volley_size(len(rules.fleet), rules.grid.size)
    for chart in shuffled_game(Level.MEDIUM, rules, SEED + number)[:-1:4]:
        _timed(hints, hint, chart, min(size, chart.unfired.bit_count()), "seed")
    for _ in range(20):
        _timed(shuffles, shuffle, rules, rng)
    return hints, shuffles


def _timed(times: list[float], function: Callable[..., T], *arguments: object) -> T:
    start = process_time()
    result = function(*arguments)
    times.append(1000 * (process_time() - start))
    return result
