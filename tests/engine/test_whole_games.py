"""Random games under random rules, followed on paper."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine.errors import Refusal
from app.engine.game import Game
from app.engine.layout import read_layout_text
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.engine.view import Ending
from tests.engine import paper
from tests.solver.charts import legal_rules, shaped_rules


def started(rules, layouts, first=0):
    return Game.new(rules, first, layouts).start(0).start(1)


def as_told(grid, report):
    return {
        "shots": [{**shot._asdict(), "square": grid.names[shot.square]} for shot in report.shots],
        "hits": report.hits,
        "damage": report.damage and list(report.damage),
        "sunk": [
            {"boat": boat, "squares": squares and grid.names_of(squares)}
            for boat, squares in report.sunk
        ],
    }


def assert_chart_is_true(chart, boats, fired):
    def cells(mask):
        return paper.cells_of(chart.rules.grid.names_of(mask))

    occupied = frozenset().union(*boats)
    assert cells(chart.fired) == fired
    assert cells(chart.wrecks) <= cells(chart.hits) <= occupied & fired
    assert not cells(chart.misses | chart.dimmed) & occupied
    assert all(boats[index] <= fired for index in chart.sunk)
    assert chart.accuracy == len(occupied & fired) / len(fired)
    assert chart.rules.pooled or not chart.unknown


@settings(derandomize=True, deadline=None, max_examples=300)
@given(legal_rules(8, 5, 4) | shaped_rules(8, 5, 5), st.integers(0, 1), st.integers())
def test_the_engine_agrees_with_the_rules_on_paper(rules, first, seed):
    rng, grid = Random(seed), rules.grid
    layouts = shuffle(rules, rng), shuffle(rules, rng)
    fleets = [paper.boats_of(rules, layout) for layout in layouts]
    game, seat, fired = started(rules, layouts, first), first, (set(), set())
    while not any(all(boat <= fired[s] for boat in fleets[1 - s]) for s in (0, 1)):
        assert (game.phase, game.turn, game.view(seat).their_layout) == ("battle", seat, None)
        unfired = sorted(paper.cells_of(grid.names) - paper.cells_of(rules.islands) - fired[seat])
        afloat = sum(not boat <= fired[1 - seat] for boat in fleets[seat])
        size = min(afloat if rules.shots == "afloat" else rules.shots, len(unfired))
        volley = rng.sample(unfired, size)
        game = game.fire(seat, [grid.parse(paper.name(cell)) for cell in volley])
        told = paper.told(rules, fleets[1 - seat], fired[seat], volley)
        fired[seat].update(volley)
        assert as_told(grid, game.charts[seat].reports[-1]) == told
        assert_chart_is_true(game.charts[seat], fleets[1 - seat], fired[seat])
        shooter, seat = seat, seat if rules.again_on_hit and told["hits"] else 1 - seat
    assert (game.view(shooter).winner, game.view(1 - shooter).winner) == ("you", "opponent")
    assert game.view(0).their_layout == layouts[1]
    replayed = started(rules, layouts, first)
    for move in game.moves:
        replayed = replayed.fire(*move)
    assert replayed == game


RULES = Rules.from_axes(width=4, height=4, fleet=[2], shots=2)
LAYOUT = read_layout_text(RULES, "A1,B1")
NEW = Game.new(RULES, 0, (LAYOUT, LAYOUT))
BATTLE = started(RULES, (LAYOUT, LAYOUT)).fire(0, [4, 5]).fire(1, [4, 5])


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (lambda: NEW.start(0).fire(0, [0, 1]), "wrong_phase"),
        (lambda: NEW.forfeit(0, Ending.RESIGNED), "wrong_phase"),
        (lambda: NEW.start(0).arrange(0, LAYOUT), "wrong_phase"),
        (lambda: BATTLE.start(0), "wrong_phase"),
        (lambda: BATTLE.forfeit(1, Ending.RESIGNED).fire(0, [0, 1]), "wrong_phase"),
        (lambda: BATTLE.fire(0, [0, 1]).forfeit(1, Ending.RESIGNED), "wrong_phase"),
        (lambda: BATTLE.fire(1, [0, 1]), "not_your_turn"),
        (lambda: BATTLE.fire(0, [0]), "wrong_volley_size"),
        (lambda: BATTLE.fire(0, [0, 0]), "wrong_volley_size"),
        (lambda: BATTLE.fire(0, [0, 1, 2]), "wrong_volley_size"),
        (lambda: BATTLE.fire(0, [0, 16]), "bad_square"),
        (lambda: BATTLE.fire(0, [0, 4]), "already_fired"),
    ],
)
def test_a_move_against_the_rules_is_refused(move, code):
    with pytest.raises(Refusal) as refusal:
        move()
    assert refusal.value.code == code


def test_either_seat_may_resign_whoever_is_to_fire():
    view = BATTLE.forfeit(1, Ending.RESIGNED).view(0)
    assert (view.winner, view.ended_by, view.turn) == ("you", "resigned", None)
