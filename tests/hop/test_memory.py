"""What Master remembers, what he makes of it, and what he says about it."""

from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.engine.chart import Chart
from app.engine.grid import mask_of, squares_of
from app.engine.layout import checked_layout
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Habit, Level, choose_volley, hide, noticed, recall, remember, shooter, sink
from app.hop.memory import MEMORY_BYTES
from app.hop.prospects import Prospects
from tests.benchmarks.hop import players
from tests.benchmarks.hop.players import ORDERS, career, in_turn, orderly
from tests.solver.charts import AWKWARD_RULES, examples, fire, legal_rules, random_chart

LAKE, BOXED = PRESETS["lake"], PRESETS["boxed"]
SCATTERED = "B2-F2, H4-H7, B5-B7, D9-F9, E5-E6"


def layout(text, rules=LAKE):
    """From each boat's ends, as in `A1-A3, C1-D1`."""
    ends = [map(rules.grid.parse, boat.split("-")) for boat in text.split(",")]
    boats = [mask_of(range(a, b + 1, rules.width if b - a >= rules.width else 1)) for a, b in ends]
    return checked_layout(rules, boats)


def shots(rules, fleet, memory=b""):
    return sink(shooter(Level.MASTER, Random(0), memory), rules, fleet).shot_count


def hunted(squares, fleet=SCATTERED):
    chart = Chart(LAKE)
    for square in squares:
        chart = fire(chart, layout(fleet), [square])
    return chart


@examples(25)
@given(legal_rules(9, 6, 6), st.integers(0, 2**32))
def test_under_any_rules_he_recalls_the_fleet_and_plays_legally(rules, seed):
    rng, memory = Random(seed), b""
    fleet, hunter = shuffle(rules, rng), lambda chart, size: squares_of(chart.unfired)[:size]
    for _ in range(3):
        memory = remember(memory, fleet, sink(hunter, rules, shuffle(rules, rng)))
    assert recall(memory, rules.grid).fleets == (fleet,) * 3
    hidden = hide(Level.MASTER, rules, rng, memory=memory)
    assert checked_layout(rules, hidden.boats) == hidden
    chart = sink(shooter(Level.MASTER, rng, memory), rules, shuffle(rules, rng))
    assert chart.shot_count == sum(len(report.shots) for report in chart.reports)


@pytest.mark.parametrize("rules", AWKWARD_RULES.values(), ids=AWKWARD_RULES)
def test_a_memory_is_bounded_and_keeps_the_newest_game(rules):
    fleets, memory = [shuffle(rules, Random(seed)) for seed in range(2)], b""
    chart = random_chart(rules, rules.grid.size // 2, seed=0)
    for fleet in [fleets[0]] * 120 + [fleets[1]]:
        memory = remember(memory, fleet, chart)
    assert len(memory) <= MEMORY_BYTES
    assert recall(memory, rules.grid).fleets[-1] == fleets[1]
    assert choose_volley(Level.MASTER, chart, 1, Random(0), memory=memory)[0] in squares_of(
        chart.unfired
    )


@pytest.mark.filterwarnings("error")
def test_the_largest_fleet_repeated_is_hit_at_once():
    rules = Rules(20, 20, (*range(10, 0, -1), 5, 4, 3, 2, 1), touching=True)
    memory, fleet = career(players.repeater, rules, Random(0), 5)[-1]
    (square,) = choose_volley(Level.MASTER, Chart(rules), 1, Random(0), memory=memory)
    assert fleet.occupied >> square & 1


def test_the_stored_form_of_a_memory_stays_readable():
    fleets, hunts = recall(b"aacaedee|bbdb", Rules(5, 5, (3, 2)).grid)[1:]
    assert fleets == (layout("A1-C1, E4-E5", Rules(5, 5, (3, 2))),) and hunts == ((6, 8),)


@pytest.mark.parametrize("player", [players.repeater, players.turner])
def test_a_repeated_fleet_is_sunk_quickly_even_under_other_rules(player):
    games = [career(player, LAKE, Random(seed), 4)[-1] for seed in range(4)]
    for rules in (LAKE, BOXED):
        assert fmean(shots(rules, fleet, memory) for memory, fleet in games) <= 25


@pytest.mark.parametrize("hider", [players.shore, players.bottom])
def test_a_habit_is_learnt(hider):
    games = [career(in_turn(hider), BOXED, Random(seed), 9)[-1] for seed in range(8)]
    knowing = fmean(shots(BOXED, fleet, memory) for memory, fleet in games)
    assert knowing < 0.92 * fmean(shots(BOXED, fleet) for _, fleet in games)


def test_he_looks_beside_the_hits_for_a_player_whose_boats_cling():
    chart = hunted([LAKE.grid.parse("E5"), LAKE.grid.parse("E6")])
    memory, _ = career(in_turn(players.chained), LAKE, Random(0), 9)[-1]
    knowing, plain = (Prospects.of(chart, None, known).hit_chances for known in (memory, b""))
    near, far = LAKE.grid.parse("G5"), LAKE.grid.parse("J10")
    assert knowing[near] > 1.2 * plain[near] and knowing[far] < plain[far]
    assert knowing.sum() == pytest.approx(15, abs=0.01)


def test_he_plays_a_shuffler_just_as_if_he_had_no_memory():
    memory, fleet = career(in_turn(shuffle), LAKE, Random(0), 15)[-1]
    games = [sink(shooter(Level.MASTER, Random(1), known), LAKE, fleet) for known in (memory, b"")]
    assert games[0] == games[1]


@pytest.mark.parametrize("level", [level for level in Level if level != Level.MASTER])
def test_the_other_levels_have_no_memory(level):
    memory, fleet = career(players.repeater, LAKE, Random(0), 4)[-1]
    games = [sink(shooter(level, Random(1), known), LAKE, fleet) for known in (memory, b"")]
    assert games[0] == games[1]


def test_he_hides_from_a_player_who_always_hunts_in_one_order():
    rng, memory = Random(0), b""
    hunter = orderly(ORDERS["one colour, from the shore in"], rng)
    for _ in range(6):
        memory = remember(memory, shuffle(LAKE, rng), sink(hunter, LAKE, shuffle(LAKE, rng)))
    wary, unwary = (
        fmean(
            sink(hunter, LAKE, hide(Level.MASTER, LAKE, rng, memory=known)).shot_count
            for _ in range(5)
        )
        for known in (memory, b"")
    )
    assert wary > 1.1 * unwary


def test_he_sees_no_order_in_a_random_hunt():
    rng, memory = Random(0), b""
    for _ in range(30):
        chart = sink(shooter(Level.EASY, rng), LAKE, shuffle(LAKE, rng))
        memory = remember(memory, shuffle(LAKE, rng), chart)
        assert not recall(memory, LAKE.grid).hunts_in_one_order


SHORE = "A1-E1, J2-J5, A4-A6, C10-E10, I9-J9"
LEFT = "A1-E1, B3-B6, D4-D6, C10-E10, A8-A9"
HUDDLE = "B2-F2, H2-H5, B4-B6, D7-F7, E4-E5"


@pytest.mark.parametrize(
    ("earlier", "now", "habit"),
    [
        ([], SHORE, None),
        ([SCATTERED, SHORE], SCATTERED, Habit.SAME_FLEET),
        ([SCATTERED], "B2-F2, H4-H7, D9-F9, B5-B7, E5-E6", Habit.SAME_FLEET),
        ([SCATTERED], "B2-F2, H4-H7, B5-B7, D9-F9, F5-F6", None),
        ([SCATTERED], "B2-B6, D8-G8, E2-G2, I4-I6, E5-F5", Habit.TURNED_FLEET),
        ([SHORE], "A1-E1, J2-J5, A4-A6, C10-E10, J8-J9", Habit.SHORE),
        ([SHORE], "A1-E1, J2-J5, A4-A6, C10-E10, I8-I9", None),
        ([SHORE, SCATTERED], "A1-E1, J2-J5, A4-A6, C10-E10, J8-J9", None),
        ([LEFT], "A1-E1, B3-B6, E4-E6, C10-E10, A8-A9", Habit.ONE_SIDE),
        ([LEFT], "A1-E1, B3-B6, F4-F6, C10-E10, A8-A9", None),
        ([LEFT], "F1-J1, G3-G6, J4-J6, H10-J10, F8-F9", None),
        ([HUDDLE], "B2-F2, H2-H5, B4-B6, D8-F8, E4-E5", Habit.HUDDLE),
        ([HUDDLE], "B2-F2, H2-H5, B4-B6, D9-F9, E4-E5", None),
        (
            ["A1-E1, B3-E3, H5-J5, C7-E7, B9-C9"],
            "B2-F2, B4-E4, H5-J5, C7-E7, B9-C9",
            Habit.ONE_WAY,
        ),
        (["A1-E1, B3-E3, H5-J5, C7-E7, B9-C9"], "B2-B6, D2-D5, F8-F10, H2-H4, J1-J2", None),
    ],
)
def test_he_notices_only_what_is_so(earlier, now, habit):
    memory = b""
    for text in earlier:
        memory = remember(memory, layout(text), Chart(LAKE))
    assert noticed(memory, layout(now), Chart(LAKE)) == habit


def test_he_notices_the_same_hunt_and_not_the_same_squares_in_another_order():
    squares = [*range(10), *range(90, 100)]
    memory = remember(b"", layout(SHORE), hunted(squares))
    assert noticed(memory, layout(HUDDLE), hunted(squares[2:])) == Habit.SAME_HUNT
    assert noticed(memory, layout(HUDDLE), hunted(squares[::-1])) is None


def test_the_heat_maps_count_boats_and_early_shots_but_not_follow_ups():
    b2, c2, j10 = map(LAKE.grid.parse, ("B2", "C2", "J10"))
    memory = remember(b"", layout(SCATTERED), hunted([b2, c2, j10]))
    recalled = recall(remember(memory, layout(HUDDLE), hunted([j10])), LAKE.grid)
    assert recalled.hiding_map()[[b2, LAKE.grid.parse("D9"), j10]].tolist() == [1, 0.5, 0]
    assert recalled.firing_map()[[b2, c2, j10]].tolist() == [0.5, 0, 1]


@pytest.mark.parametrize("preset", ["islands", "statki", "batalha-naval"])
def test_a_repeated_fleet_with_shapes_or_islands_is_remembered_and_soon_sunk(preset):
    rules, memory = PRESETS[preset], b""
    fleet = shuffle(rules, Random(1))
    for _ in range(3):
        memory = remember(memory, fleet, Chart(rules))
    assert recall(memory, rules.grid).fleets == (fleet,) * 3
    assert noticed(memory, fleet, Chart(rules)) == Habit.SAME_FLEET
    game = sink(shooter(Level.MASTER, Random(2), memory), rules, fleet)
    assert game.shot_count < 1.3 * sum(rules.fleet)
