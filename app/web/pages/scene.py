"""The battle screen: all of it, or only what a tap has changed."""

from collections.abc import Sequence
from typing import NamedTuple

from app.coach.assistant import Finding
from app.engine.grid import Mask, squares_of
from app.engine.report import Report
from app.service.table import Table
from app.web.pages.pictures import battle
from app.web.pages.pictures.fleet import Fleet, fleet_in_full_view, their_fleet
from app.web.pages.pictures.history import Entry, history
from app.web.pages.pictures.lake import Lake
from app.web.pages.rendering import (
    cached_macro,
    entries_markup,
    fleet_markup,
    macro_in,
    square_markup,
)
from app.web.pages.words.players import their_name, your_name
from app.web.pages.words.remarks import NOTICES, Remark, remark_on_assistant, remark_on_battle
from app.web.pages.words.reports import Call, call_of, outcome_of

_hulls_markup = cached_macro("parts/lake.html", "hulls", 256)
_news_markup = cached_macro("battle/status.html", "news", 2048)
_bubble_markup = cached_macro("battle/status.html", "bubble", 1024)


class News(NamedTuple):
    """One side's latest shots, in words."""

    name: str
    calls: tuple[Call, ...]


class Scene(NamedTuple):
    table: Table
    findings: Sequence[Finding] = ()
    notice: str = ""  # a key of NOTICES, or "assistant" when it has just been switched
    aimed: Mask = 0  # without JavaScript, the aim and the tool travel through the server
    tool: str = "aim"

    @property
    def your_lake(self) -> Lake:
        return battle.your_lake(self.table.view, seen_live=self.table.by_link)

    @property
    def their_lake(self) -> Lake:
        chart = self.table.view.your_chart
        return battle.their_lake(chart, self.table.notebook, self.findings, self.aimed)

    @property
    def your_fleet(self) -> Fleet:
        view = self.table.view
        return fleet_in_full_view("yours", view.rules, view.your_layout, view.their_chart.fired)

    @property
    def their_fleet(self) -> Fleet:
        return their_fleet(self.table.view.your_chart)

    @property
    def history(self) -> list[Entry]:
        return history(self.table.view)

    @property
    def your_news(self) -> News:
        return self._news("You", self.table.view.your_chart.reports[-1:])

    @property
    def their_news(self) -> News:
        return self._news(their_name(self.table), battle.their_last_turn(self.table.view))

    @property
    def remark(self) -> Remark:
        if self.notice in NOTICES:
            return Remark("thinking", NOTICES[self.notice])
        if self.notice == "assistant" and self.table.notebook.assistant:
            return remark_on_assistant(bool(self.findings))
        return remark_on_battle(self.table, self._their_answer())

    @property
    def sounds(self) -> str:
        """The outcomes to play when this scene follows the one before."""
        view, answer = self.table.view, self._their_answer()
        yours = view.your_chart.reports[-1:] if self.table.level or not answer else ()
        theirs = answer[-1:] if self.table.by_link else answer[-3:]
        return " ".join(map(outcome_of, (*yours, *theirs)))

    @property
    def title(self) -> str:
        if self.table.level:
            return "Battle"
        if self.table.one_device:
            return f"{your_name(self.table)}’s turn"
        return "Your turn" if self.table.view.turn == "you" else f"{their_name(self.table)}’s turn"

    def _their_answer(self) -> tuple[Report, ...]:
        view = self.table.view
        return battle.their_last_turn(view) if view.shooters[-1:] == (False,) else ()

    def _news(self, name: str, reports: Sequence[Report]) -> News:
        return News(name, tuple([call_of(self.table.view.rules, report) for report in reports]))


def changes(before: Scene, after: Scene) -> str:
    """Out-of-band swaps that turn the one screen into the other."""
    was, now = before.table.view, after.table.view
    parts = _lake_changes(before.their_lake, after.their_lake)
    if now.your_chart.hit_count != was.your_chart.hit_count:
        parts += _fleet_changes(before.their_fleet, after.their_fleet)
    if now.their_chart.fired != was.their_chart.fired:
        parts += _lake_changes(before.your_lake, after.your_lake)
    if now.their_chart.hit_count != was.their_chart.hit_count:
        parts += _fleet_changes(before.your_fleet, after.your_fleet)
    parts += (
        _news_markup("your-news", after.your_news, True),
        _news_markup("their-news", after.their_news, True),
        _bubble_markup(after.remark, after.sounds, True),
    )
    fresh = history(now, len(was.shooters))
    entries = entries_markup(fresh, their_name(after.table), now.rules.salvo)
    return "".join([*parts, macro_in("battle/update.html", "update")(after, entries)])


def _lake_changes(before: Lake, after: Lake) -> list[str]:
    changed = squares_of(after.differences(before))
    parts: list[str] = [square_markup(after.spot(square), True) for square in changed]
    if after.hulls != before.hulls:
        parts.append(_hulls_markup(after.side, after.grid, after.hulls, True))
    return parts


def _fleet_changes(before: Fleet, after: Fleet) -> list[str]:
    return [] if after == before else [fleet_markup(after, True)]
