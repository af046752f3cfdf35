"""Hop's face and lines. They follow from the reports alone, so they give nothing away."""

from collections.abc import Sequence
from typing import NamedTuple

from app.engine.english import spelled_count
from app.engine.report import Report
from app.engine.view import View
from app.service.table import Table
from app.web.pages.words.players import mid_sentence, their_name, your_name


class Remark(NamedTuple):
    mood: str  # happy, thinking, pleased, splashed or gracious
    line: str


_YOU_SANK = ("Glub, glub! Down we go.", "Oh, my poor fleet!", "Sunk! Well aimed.")
_YOU_HIT = ("Splash! You got me.", "Ouch, my planks!", "Good shot! I’m soaked.")
_HOP_SANK = ("Ribbit! Sunk!", "Down to the fishes!")
_HOP_HIT = ("Aha! Found something.", "Hee hee, a hit!", "I heard wood!")
_BOTH_MISSED = ("Only water.", "We both missed.", "Plop! Just ripples.", "That scared a fish.")

NOTICES = {
    "stale_version": "This game had moved on. Here it is now.",
    "already_fired": "You have fired there already. Pick another square.",
    "not_your_turn": "Not yet! It isn’t your turn.",
    "wrong_volley_size": "Aim every shot first, then press Fire.",
    "too_many_aimed": "That’s all your shots. Take one back, or press Fire.",
    "bad_square": "That square isn’t on the lake.",
}


def remark_on_battle(table: Table, their_turn: Sequence[Report]) -> Remark:
    """`their_turn` is what the opponent has fired since your last volley."""
    view = table.view
    if table.notebook.hint:
        return Remark("thinking", table.notebook.hint.reason)
    if view.turn == "opponent":
        return Remark("thinking", f"Waiting for {mid_sentence(their_name(table))}…")
    if table.one_device:
        return Remark("happy", _invitation(view, their_turn, f"Your turn, {your_name(table)}!"))
    if not table.level:
        return Remark("happy", _invitation(view, their_turn, "Your turn!"))
    if not view.your_chart.reports:
        return Remark("happy", _invitation(view, their_turn, "Find my boats!"))
    mood, lines = _reaction(view.your_chart.reports[-1], their_turn)
    line = lines[len(view.your_chart.reports) % len(lines)]
    return Remark(mood, f"{line} {'Your turn.' if their_turn else 'Fire again!'}")


def remark_on_assistant(has_findings: bool) -> Remark:
    if has_findings:
        return Remark("pleased", "These marks are certain. Tap one to hear why.")
    return Remark("thinking", "Nothing more is certain yet. The assistant will keep looking.")


def _invitation(view: View, their_turn: Sequence[Report], greeting: str) -> str:
    if view.your_chart.reports:
        return greeting if their_turn else "A hit! Fire again."
    if view.rules.salvo:
        return f"{greeting} Aim at {spelled_count(view.shots_allowed, 'square')}, then Fire."
    return f"{greeting} Tap a square to fire."


def _reaction(yours: Report, his: Sequence[Report]) -> tuple[str, tuple[str, ...]]:
    if yours.sunk:
        return "splashed", _YOU_SANK
    if any(report.sunk for report in his):
        return "pleased", _HOP_SANK
    if yours.hits:
        return "splashed", _YOU_HIT
    if any(report.hits for report in his):
        return "pleased", _HOP_HIT
    return "happy", _BOTH_MISSED


def remark_on_result(table: Table) -> Remark:
    view, won = table.view, table.view.winner == "you"
    if view.resigned:
        loser = their_name(table) if won else your_name(table)
        return Remark("gracious", f"{loser} gave up. There’s always next time!")
    if not table.level:
        return Remark("pleased", "What a battle! Well played, both of you.")
    if won:
        return Remark("gracious", "You found them all. Hats off, Captain!")
    return Remark("pleased", "Ribbit! Good game. Here’s where I was hiding.")
