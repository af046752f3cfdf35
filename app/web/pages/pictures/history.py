"""Every volley of a game, in words."""

from typing import NamedTuple

from app.engine.view import View
from app.web.pages.words.reports import Call, call_of


class Entry(NamedTuple):
    yours: bool
    turn: int  # counted for each shooter, from 1
    call: Call


def history(view: View, since: int = 0) -> list[Entry]:
    """Newest first, leaving out the game's first `since` volleys."""
    reports = {True: view.your_chart.reports, False: view.their_chart.reports}
    turns = {yours: len(fired) for yours, fired in reports.items()}
    entries = []
    for yours in reversed(view.shooters[since:]):
        report = reports[yours][turns[yours] - 1]
        entries.append(Entry(yours, turns[yours], call_of(view.rules, report)))
        turns[yours] -= 1
    return entries
