"""The games of the arena. Each depends only on the plan and its own number."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from app.engine.chart import Chart
from app.engine.game import Game
from app.engine.layout import Layout
from app.engine.report import announce
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, choose_volley, hide


class Plan(NamedTuple):
    rules: Rules
    levels: tuple[Level, ...]  # one to measure, or two to compare
    games: int
    seed: int

    def luck(self, number: int, purpose: str) -> Random:
        """A source of its own for each purpose, so that no shooter shares one with a fleet."""
        return Random(f"{self.seed}/{number}/{purpose}")


class Trial(NamedTuple):
    volleys: tuple[int, ...]  # that each level needed for the same shuffled fleet
    first: int  # which level fired first in the duel
    winner: int | None  # of the duel, if there was one


def play_trial(plan: Plan, number: int) -> Trial:
    fleet = shuffle(plan.rules, plan.luck(number, "fleet"))
    volleys = tuple(
        len(sink(level, plan.rules, fleet, plan.luck(number, f"shots {seat}")).reports)
        for seat, level in enumerate(plan.levels)
    )
    first = number % 2
    winner = _planned_duel(plan, number, first) if len(plan.levels) == 2 else None
    return Trial(volleys, first, winner)


def sink(level: Level, rules: Rules, fleet: Layout, rng: Random) -> Chart:
    """Fire until the fleet is gone. Nobody fires back, so the shooter's boats all stay afloat."""
    chart = Chart(rules)
    while not chart.finished:
        size = rules.volley_size(len(rules.fleet), chart.unfired.bit_count())
        volley = choose_volley(level, chart, size, rng)
        chart = chart.after(announce(rules, fleet, chart.fired, volley))
    return chart


def duel(
    rules: Rules,
    levels: Sequence[Level],
    fleets: tuple[Layout, Layout],
    first: int,
    rngs: Sequence[Random],
) -> int:
    """A whole game between two levels. Returns the winner's seat."""
    game = Game.new(rules, first, fleets).start(0).start(1)
    while game.winner is None:
        seat = game.turn
        size = game.volley_size(seat)
        game = game.fire(seat, choose_volley(levels[seat], game.charts[seat], size, rngs[seat]))
    return game.winner


def _planned_duel(plan: Plan, number: int, first: int) -> int:
    ours, theirs = (
        hide(level, plan.rules, plan.luck(number, f"duel fleet {seat}"))
        for seat, level in enumerate(plan.levels)
    )
    rngs = [plan.luck(number, f"duel shots {seat}") for seat in (0, 1)]
    return duel(plan.rules, plan.levels, (ours, theirs), first, rngs)
