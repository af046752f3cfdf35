import pytest

from app.coach.trials import Trial, Unfinished, compare, play
from app.engine.layout import read_layout_text
from app.engine.presets import PRESETS
from app.hop import Level
from tests.coach.games import FLEET


def played_out(trial, seconds):
    """The game's length, and the jobs that it took."""
    outcome, jobs = play(trial, seconds), 1
    while isinstance(outcome, Unfinished):
        outcome, jobs = outcome.rest(), jobs + 1
    return outcome, jobs


def test_cutting_a_game_into_slices_changes_nothing():
    trial = Trial(Level.HARD, PRESETS["lake"], None, "seed")
    length, jobs = played_out(trial, seconds=0)
    assert jobs == length
    assert played_out(trial, seconds=float("inf")) == (length, 1)


def test_a_shrinking_volley_is_copied_and_its_last_size_repeats():
    rules = PRESETS["salvo-afloat"]
    trial = Trial(Level.HARD, rules, read_layout_text(rules, FLEET), "seed")
    in_fives, _ = played_out(trial, seconds=1)
    shrunk, _ = played_out(trial._replace(sizes=(5, 1)), seconds=1)
    assert in_fives <= 100 / 5 < shrunk


@pytest.mark.parametrize(
    ("own", "hidden"),
    [
        ([49, 50, 51], "harder"),
        ([29, 30, 31], "easier"),
        ([20, 50, 80], "alike"),  # too scattered to tell
        ([41] * 50, "alike"),  # sure, but only by one volley
    ],
)
def test_only_a_clear_difference_in_hiding_counts(own, hidden):
    assert compare(own, [39, 41] * 50).verdict == hidden
