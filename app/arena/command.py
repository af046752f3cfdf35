"""`sea-battle arena`."""

import argparse
import json
import sys
from functools import partial

from app.arena.summary import summarise
from app.arena.text import describe
from app.arena.trials import Plan, play_trial
from app.arena.workers import run_on_cores
from app.engine.presets import PRESETS
from app.hop import Level

_INTERRUPTED = 130  # what shells expect after Ctrl-C


def add_arguments(parser: argparse.ArgumentParser) -> None:
    levels = [level.value for level in Level]
    parser.add_argument(
        "--rules", required=True, choices=list(PRESETS), metavar="ID", help="one of: %(choices)s"
    )
    parser.add_argument(
        "--level", required=True, choices=levels, metavar="L", help="one of: %(choices)s"
    )
    parser.add_argument(
        "--against",
        choices=levels,
        metavar="L",
        help="a second level, to compare on the same fleets and to meet in duels",
    )
    parser.add_argument(
        "--games", type=_game_count, default=1000, metavar="N", help="default: %(default)s"
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="S",
        help="the same seed plays the same games (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(args: argparse.Namespace) -> int:
    levels = tuple(Level(name) for name in (args.level, args.against) if name)
    plan = Plan(PRESETS[args.rules], levels, args.games, args.seed)
    try:
        trials = run_on_cores(partial(play_trial, plan), plan.games)
    except KeyboardInterrupt:
        print("Stopped before the games were finished.", file=sys.stderr)
        return _INTERRUPTED
    summary = summarise(args.rules, plan, trials)
    unit = "volleys" if plan.rules.salvo else "shots"
    print(json.dumps(summary) if args.json else describe(summary, unit))
    return 0


def _game_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)
