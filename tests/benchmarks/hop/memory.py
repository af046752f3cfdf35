"""Master with a memory, against his own play without one: the same fleets, style and luck."""

from collections.abc import Iterator
from functools import partial
from random import Random
from statistics import fmean

from app.arena.workers import run_on_cores
from app.engine.layout import Layout
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, hide, remember, shooter, sink
from tests.benchmarks.figures import SEED, Figure, mean_figure
from tests.benchmarks.hop import players
from tests.benchmarks.hop.players import Player, career, in_turn

_REPEATS: dict[str, Player] = {"repeats": players.repeater, "turns or mirrors": players.turner}
_HABITS = {
    "the shore": in_turn(players.shore),
    "the left half": in_turn(players.left),
    "huddled": in_turn(players.huddled),
    "all across": in_turn(players.across),
    "each boat beside another": in_turn(players.chained),
    # The model was not tuned on these, and has no habit made for them.
    "the bottom six rows": in_turn(players.bottom),
    "near the corners": in_turn(players.corners),
    "near one diagonal": in_turn(players.diagonal),
}
_RHYTHMS = {
    "shore and inland by turns": in_turn(players.shore, players.inland),
    "left and right, four games each": in_turn(players.left, players.right, games=4),
    "across for 4 games, then shuffles": in_turn(players.across, *[shuffle] * 9, games=4),
    "every fleet twice": players.twice_each,
    "repeats, then avoids its last fleets": players.trickster,
}
_PLAYERS = _REPEATS | _HABITS | _RHYTHMS | {"shuffles": in_turn(shuffle)}
_REPEATERS, _CREATURES_OF_HABIT, _CAREERS, _SHUFFLERS, _HUNTERS = 30, 60, 3, 20, 30


def memory() -> Iterator[Figure]:
    for preset in ("lake", "boxed"):
        for name in _REPEATS:
            shots, _ = _compare(preset, name, range(3, 4), _REPEATERS)
            yield mean_figure(f"{preset}, {name}: shots in game 4", shots, most=25)
        for name in _HABITS:
            saved = _percent_more(*_compare(preset, name, range(8, 9), _CREATURES_OF_HABIT))
            yield mean_figure(f"{preset}, {name}: % more in game 9", saved, most=-8)
        for name in (*_RHYTHMS, "shuffles"):
            careers, most = (_SHUFFLERS, 0.15) if name == "shuffles" else (_CAREERS, 0.5)
            more = [a - b for a, b in zip(*_compare(preset, name, range(40), careers), strict=True)]
            yield mean_figure(f"{preset}, {name}: more shots", more, most=most)
        for name in players.ORDERS:
            pairs = run_on_cores(partial(_hunt, preset, name), _HUNTERS)
            more = _percent_more(*map(list, zip(*pairs, strict=True)))
            yield mean_figure(f"{preset}, hunts {name}: % more in game 9", more, least=10)


def _percent_more(shots: list[float], without: list[float]) -> list[float]:
    return [100 * (a - b) / fmean(without) for a, b in zip(shots, without, strict=True)]


def _compare(preset: str, name: str, games: range, careers: int) -> list[list[float]]:
    """Master's shots in these games of each career: with memory, and without."""
    each = run_on_cores(partial(_career, preset, name, games), careers)
    return [[pair[side] for pairs in each for pair in pairs] for side in (0, 1)]


def _career(preset: str, name: str, games: range, number: int) -> list[tuple[int, int]]:
    rules, rng = PRESETS[preset], Random(f"{SEED}/{number}/{name}")
    pairs = []
    for memory, fleet in career(_PLAYERS[name], rules, rng, games.stop)[games.start :]:
        luck = rng.random()
        pairs.append((_shots(rules, fleet, luck, memory), _shots(rules, fleet, luck, b"")))
    return pairs


def _shots(rules: Rules, fleet: Layout, luck: float, memory: bytes) -> int:
    return sink(shooter(Level.MASTER, Random(luck), memory), rules, fleet).shot_count


def _hunt(preset: str, name: str, number: int) -> tuple[int, int]:
    """Seven games at a lower level and one against Master, and then the game that counts."""
    rules, rng = PRESETS[preset], Random(f"{SEED}/{number}/{name}")
    hunter, memory = players.orderly(players.ORDERS[name], rng), b""
    for level in [Level.HARD] * 7 + [Level.MASTER]:
        chart = sink(hunter, rules, hide(level, rules, rng, memory=memory))
        memory = remember(memory, shuffle(rules, rng), chart)
    wary, unwary = (hide(Level.MASTER, rules, rng, memory=known) for known in (memory, b""))
    return sink(hunter, rules, wary).shot_count, sink(hunter, rules, unwary).shot_count
