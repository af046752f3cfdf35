import json
import re
import shlex
import sys
from pathlib import Path
from random import Random

import pytest

from app.arena.bot import Bot, BotFault, question
from app.arena.games import Contest, Hop, play_round
from app.engine.chart import Chart
from app.engine.presets import PRESETS
from app.engine.shuffle import shuffle
from app.hop import Level, shooter, sink
from app.web.api.bodies import Question
from tests.arena.test_arena_command import arena

LAKE = PRESETS["lake"]

# Fires in reading order. `FAULT` runs before the third move of the second game.
READER = """
import json, sys
games = 0
for line in sys.stdin:
    move = json.loads(line)
    games += not move["volleys"]
    done = sum(len(volley["shots"]) for volley in move["volleys"])
    squares = [f"{'ABCDEFGHIJ'[n % 10]}{n // 10 + 1}" for n in range(done, done + move["shots"])]
    if (games, len(move["volleys"])) == (2, 2):
        FAULT
    print(json.dumps({"squares": squares}), flush=True)
"""


def python(program):
    return shlex.join([sys.executable, "-c", program])


def reader(fault="pass"):
    return python(READER.replace("FAULT", fault))


def test_a_bot_meets_the_same_fleets_as_every_level():
    done = arena("--rules lake --games 3 --seed 4 --json --bot", reader())
    assert (done.returncode, done.stderr) == (0, "")
    figures = json.loads(done.stdout)
    contest = Contest(LAKE, (Hop(Level.HARD),), 3, 4)
    last_squares = [shuffle(LAKE, contest.rng(n, "fleet")).occupied.bit_length() for n in range(3)]
    assert figures["mean"] == pytest.approx(sum(last_squares) / 3)
    assert figures["standard_error"] > 0
    levels = {level["level"]: level for level in figures["levels"]}
    assert list(levels) == list(Level)
    hards = sum(play_round(contest, n).volleys[0] for n in range(3)) / 3
    assert levels["hard"]["mean"] == pytest.approx(hards)
    assert levels["hard"]["difference"]["mean"] == pytest.approx(figures["mean"] - hards)


def test_the_example_in_the_docs_plays_duels_with_shrinking_volleys():
    docs = (Path(__file__).parents[2] / "docs" / "hop.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", docs, re.DOTALL)[1]
    done = arena("--rules salvo-afloat --games 2 --against hard --bot", python(example))
    assert (done.returncode, done.stderr) == (0, "")
    assert "In duels with Hard, Bot wins" in done.stdout


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_a_question_is_a_body_for_post_advice(rules):
    chart = sink(shooter(Level.EASY, Random(0)), rules, shuffle(rules, Random(1)))
    assert Question.model_validate_json(json.dumps(question(chart, 1))).read_chart() == chart


def test_a_fault_names_the_game_and_the_move():
    done = arena("--rules lake --bot", reader("sys.exit(3)"))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "sea-battle: In game 2, move 3, the bot exited with status 3.\n"


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ("thinking", "answered 'thinking'"),
        ('{"squares": [1, 2]}', "which is not like"),
        ('{"squares": ["B2"]}', "a volley of 1, where the rules ask for 2"),
        ('{"squares": ["B2", "K1"]}', "'K1', which is not a square from A1 to J10"),
        ('{"squares": ["B2", "b2"]}', "B2 a second time"),
        ('{"squares": ["B2", "A1"]}', "A1 a second time"),
    ],
)
def test_an_illegal_answer_is_explained(answer, complaint):
    with Bot(python(f"input(); print({answer!r})")) as bot, pytest.raises(BotFault) as fault:
        bot.shooter(Random())(Chart(LAKE, fired=1), 2)
    assert complaint in str(fault.value)


def test_a_bot_that_hangs_is_given_up_on_and_ended():
    with (
        pytest.raises(BotFault, match=r"no answer in 0\.1 seconds"),
        Bot(python("import time; time.sleep(600)"), seconds_for_a_move=0.1) as bot,
    ):
        bot.shooter(Random())(Chart(LAKE), 1)
    assert bot._process.returncode < 0
