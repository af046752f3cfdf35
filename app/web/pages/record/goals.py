"""What to aim for next against Hop, under one set of rules."""

from collections.abc import Mapping
from typing import NamedTuple

from app.coach.record import Tally
from app.hop import Level
from app.i18n import _, ngettext
from app.i18n.levels import hop_name
from app.service.games import SeatView
from app.web.pages.parts.codes import code_of


class NextGoal(NamedTuple):
    sentence: str
    address: str = ""  # unless Play again leads there


def next_goal(game: SeatView, level: Level, tallies: Mapping[str, Tally]) -> NextGoal:
    rules, tally = game.view.rules, tallies.get(level, Tally())
    if not tally.wins:
        return NextGoal(_("Beat %(hop)s.", hop=hop_name(level)))
    for harder in list(Level)[list(Level).index(level) + 1 :]:
        if game.view.winner == "you" and not tallies.get(harder, Tally()).wins:
            address = f"/new?rules={code_of(rules)}&level={harder}"
            return NextGoal(_("Beat %(hop)s.", hop=hop_name(harder)), address)
    if not (best := tally.best):
        return NextGoal(_("Win with no hints."))
    fewer = best.volleys - 1
    if fewer * rules.volley_size(len(rules.fleet), rules.grid.size) < sum(rules.fleet):
        return NextGoal(_("Win under other rules."), "/rules")  # this best cannot be beaten
    if rules.salvo:
        return NextGoal(ngettext("Win in %(num)s volley.", "Win in %(num)s volleys.", fewer))
    return NextGoal(ngettext("Win in %(num)s shot.", "Win in %(num)s shots.", fewer))
