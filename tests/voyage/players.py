"""Simulated players, who try a stage under the game's own rules and are judged by its coach."""

from collections.abc import Sequence
from functools import cache
from math import inf
from random import Random
from typing import NamedTuple

from app.coach.review import judge
from app.coach.slips import Slip
from app.coach.solitaire.grades import make_solitaire, reasoned
from app.coach.solitaire.techniques import Tier
from app.coach.trials import Trial, compare, play
from app.coach.voyage.model import Hunt, Riddle
from app.coach.voyage.stars import Outing, award
from app.engine import Chart, squares_of
from app.engine.game import Game
from app.engine.layout import read_layout_text
from app.engine.shuffle import shuffle
from app.hop import Level, hide, shooter
from app.service.coaching.review import AT_OWN_FLEET, AT_SHUFFLES

RANDOM = "random"
PLAYERS = (RANDOM, Level.MEDIUM, Level.MASTER)
_RANDOM_TAPS = 400  # at a puzzle, after which the player gives up
_REASONS_UP_TO = {Level.MEDIUM: Tier.FLEET, Level.MASTER: Tier.CHAIN}


class Tried(NamedTuple):
    stars: int  # 0 for a stage that was not finished
    taps: int


class LazyVerdicts(Sequence):
    """Judged only as far as they are read, which spares most of the work on a poor player."""

    def __init__(self, chart, seed):
        self._reports = chart.reports
        self._judge = cache(
            lambda n: judge(Chart.of(chart.rules, chart.reports[:n]), chart.reports[n], seed)
        )

    def __len__(self):
        return len(self._reports)

    def __getitem__(self, index):
        return self._judge(index)


def try_stage(stage, player, seed, judged=True):
    """Unless it is `judged`, a finished stage gets one star."""
    rng = Random(f"{stage.name}/{player}/{seed}")
    if isinstance(stage.task, Riddle):
        outing, taps = _at_a_puzzle(stage.task, player, rng)
    else:
        game = played(stage.task, player, rng)
        outing = _outing(stage, game, str(seed)) if game.winner == 0 else None
        taps = game.charts[0].shot_count
    return Tried(0 if outing is None else award(stage, outing).stars if judged else 1, taps)


def played(task, player, rng):
    """The game, as far as it goes. The player is in seat 0."""
    rules, shoots = task.rules, [_at_random(rng) if player == RANDOM else shooter(player, rng)]
    if isinstance(task, Hunt):
        game, most = Game.new_solo(rules, shuffle(rules, rng)), task.volleys
    else:
        own = hide(player if task.set_up and player != RANDOM else Level.EASY, rules, rng)
        if task.boats and player != Level.MASTER:  # only Master chooses where to hide
            own = read_layout_text(rules, task.boats)
        game, most = Game.new(rules, 0, (own, hide(task.level, rules, rng))), inf
        shoots.append(shooter(task.level, rng))
    game = game.start(0).start(1)
    while not game.outcome and len(game.charts[0].reports) < most:
        seat = game.turn
        game = game.fire(seat, shoots[seat](game.charts[seat], game.volley_size(seat)))
    return game


def _at_random(rng):
    def shoot(chart, size):
        water = squares_of(chart.unfired & ~chart.dimmed)
        return rng.sample(water if len(water) >= size else squares_of(chart.unfired), size)

    return shoot


def _outing(stage, game, seed):
    outing = Outing(chart=game.charts[0], verdicts=LazyVerdicts(game.charts[0], seed))
    if not stage.judges(Slip.EASY_TO_FIND):
        return outing
    own = _hards_games(game.rules, game.layouts[0], "own", AT_OWN_FLEET[0])
    shuffled = _hards_games(game.rules, None, "shuffled", AT_SHUFFLES[0])
    return outing._replace(hiding=compare(own, shuffled))


@cache
def _hards_games(rules, layout, seed, games):
    return [play(Trial(Level.HARD, rules, layout, f"{seed}:{n}"), inf) for n in range(games)]


def _at_a_puzzle(task, player, rng):
    """Hop's levels do not play solitaire. Here they reason up to a tier, and then take hints."""
    puzzle, solution = make_solitaire(task.grade, str(rng.random()))
    squares = squares_of(puzzle.grid.everywhere & ~puzzle.start.marked)
    if player != RANDOM:
        unaided = reasoned(puzzle, solution.occupied, _REASONS_UP_TO[player], puzzle.start)
        taps = 2 * (solution.occupied & ~puzzle.start.boats).bit_count() + 2 * puzzle.grid.width
        return Outing(helped=unaided.boats != solution.occupied), taps
    tapped, boats = dict.fromkeys(squares, 0), puzzle.start.boats
    for taps in range(_RANDOM_TAPS):
        tapped[square := rng.choice(squares)] += 1
        boats ^= (tapped[square] % 3 != 1) << square  # a second tap marks it, and a third clears it
        if boats == solution.occupied:
            return Outing(), taps
    return None, _RANDOM_TAPS
