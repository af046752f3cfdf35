"""OpenSpiel's battleship referees the rules that it shares with ours: boats may touch, one shot
a turn, and a sinking is announced without a name."""

import re
from random import Random

import pytest

from app.engine.game import Game
from app.engine.grid import first_square, squares_of
from app.engine.rules import Rules
from app.engine.shuffle import shuffle

pyspiel = pytest.importorskip("pyspiel", reason="the OpenSpiel referee, which is not installed")

GAMES_PER_LAKE = 250


def referee_of(rules, layouts):
    fleet = f"[{';'.join(map(str, rules.fleet))}]"
    settings = {
        "board_width": rules.width,
        "board_height": rules.height,
        "ship_sizes": fleet,
        "ship_values": fleet,
        "num_shots": rules.grid.size,
        "allow_repeated_shots": False,
    }
    referee = pyspiel.load_game("battleship", settings).new_initial_state()
    for boats in zip(*(layout.boats for layout in layouts), strict=True):
        for boat in boats:
            # Its actions are numbered: the shots, then the places across, then those down.
            action = rules.grid.size * (1 + rules.grid.lies_down(boat)) + first_square(boat)
            referee.apply_action_with_legality_check(action)
    return referee


def letter_of(report):
    return "S" if report.sunk else "H" if report.hits else "W"


@pytest.mark.parametrize(
    ("width", "height", "fleet"),
    [(10, 10, (5, 4, 3, 3, 2)), (10, 6, (5, 4, 3, 2)), (5, 8, (4, 3, 3, 1)), (4, 4, (3, 2, 1, 1))],
)
def test_open_spiel_agrees_on_every_shot(width, height, fleet):
    rules = Rules(width, height, fleet, touching=True, again_on_hit=False, sinking="announced")
    rng = Random(width)
    for _ in range(GAMES_PER_LAKE):
        layouts = shuffle(rules, rng), shuffle(rules, rng)
        game, referee = Game.new(rules, 0, layouts).start(0).start(1), referee_of(rules, layouts)
        while game.winner is None:
            assert referee.current_player() == game.turn
            square = rng.choice(squares_of(game.charts[game.turn].unfired))
            referee.apply_action(square)
            game = game.fire(game.turn, [square])
        assert referee.is_terminal()
        assert referee.returns()[game.winner] > 0
        for seat, chart in enumerate(game.charts):
            outcomes = re.findall(r":([WHS])", referee.information_state_string(seat))
            assert outcomes == [*map(letter_of, chart.reports)]
