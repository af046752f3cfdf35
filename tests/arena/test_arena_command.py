import json
import subprocess
import sys
from statistics import fmean, stdev

import pytest

from app.arena.games import Contest, Hop, play_round
from app.engine.presets import PRESETS
from app.hop import Level


def arena(options, *more):
    program = "import sys; from app.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "arena", *options.split(), *more]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_the_json_describes_the_games_of_the_seed_however_the_cores_share_them():
    done = arena("--rules lake --level medium --against easy --games 60 --seed 7 --json")
    assert (done.returncode, done.stderr) == (0, "")
    figures = json.loads(done.stdout)
    contest = Contest(PRESETS["lake"], (Hop(Level.MEDIUM), Hop(Level.EASY)), 60, 7)
    rounds = [play_round(contest, number) for number in range(60)]
    ours, theirs = zip(*(played.volleys for played in rounds), strict=True)
    assert [figures[key] for key in ("rules", "level", "games", "seed")] == [
        "lake",
        "medium",
        60,
        7,
    ]
    assert figures["mean"] == pytest.approx(fmean(ours))
    assert figures["standard_error"] == pytest.approx(stdev(ours) / 60**0.5)
    assert figures["histogram"] == {str(shots): ours.count(shots) for shots in ours}
    assert figures["difference"]["mean"] == pytest.approx(fmean(ours) - fmean(theirs))
    assert figures["duels"]["win_rate"] > 0.7


def test_a_person_gets_the_mean_its_error_and_a_histogram():
    done = arena("--rules salvo --level easy --games 30")
    assert done.returncode == 0
    assert "Easy sinks a shuffled fleet in 2" in done.stdout
    assert "volleys on average (standard error 0." in done.stdout
    bars = [line for line in done.stdout.splitlines() if "|" in line]
    assert sum(int(bar.split()[-1]) for bar in bars) == 30


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        ("--rules pond --level easy", "--rules"),
        ("--rules lake --level admiral", "--level"),
        ("--rules lake --level easy --games 0", "--games"),
    ],
)
def test_a_bad_option_is_named(options, culprit):
    done = arena(options)
    assert done.returncode == 2
    assert f"argument {culprit}" in done.stderr
