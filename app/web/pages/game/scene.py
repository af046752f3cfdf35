"""The battle screen: all of it, or only what a tap has changed."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from markupsafe import Markup

from app.coach.assistant import Finding
from app.engine import Mask, Report, squares_of
from app.i18n import N_, _, say
from app.service.games import Kind, SeatView
from app.web.pages.core.rendering import boat_state_markup, cached_macro, square_markup
from app.web.pages.game.cues import cues_markup
from app.web.pages.game.history import history_changes, history_markup, news_markup
from app.web.pages.parts import charts
from app.web.pages.parts.calling import naming_squares, slip_in
from app.web.pages.parts.charts import Fleet, fleet_in_full_view, their_fleet
from app.web.pages.parts.lake import Lake
from app.web.pages.parts.players import their_name, their_turn, your_name, your_turn
from app.web.pages.parts.remarks import Remark, remark_on_battle

_hulls_markup = cached_macro("parts/lake.html", "hulls", 256)
_tally_markup = cached_macro("parts/fleet.html", "tally", 256)
_bubble_markup = cached_macro("battle/status.html", "bubble", 1024)
_version_markup = cached_macro("battle/status.html", "version", 2048)
_notes_markup = cached_macro("battle/status.html", "notes", 64)
_fire_markup = cached_macro("battle/status.html", "fire_button", 64)
_prompt_markup = cached_macro("battle/call.html", "prompt", 64)
_slip_markup = cached_macro("battle/call.html", "slip", 64)
_count_markup = cached_macro("battle/status.html", "shot_count", 256)
_title_markup = cached_macro("battle/status.html", "title", 256)
_MORPH_A_HULL = "outerMorph strip:true target:'#hulls-{side}>:nth-child({nth})'"

# What Hop says about the controls, by the refusal's code. The scripts say the same.
NOTICES = {
    "stale_version": N_("This game had moved on. Here it is now."),
    "already_fired": N_("You have fired there already. Pick another square."),
    "not_your_turn": N_("Not yet! It isn’t your turn."),
    "wrong_volley_size": N_("Aim every shot first, then press Fire."),
    "too_many_aimed": N_("That’s all your shots. Take one back, or press Fire."),
    "bad_square": N_("That square isn’t on the lake."),
    "island": N_("That’s an island. Boats lie only on water."),
    "dimmed": N_("Boats never touch, so only water lies beside a wreck."),
    "call_it": N_("Call your shot! Type the square’s name, then press Fire."),
    "aim_anyway": N_("That must be water. Tap again to aim there."),
}


class Scene(NamedTuple):
    game: SeatView
    findings: Sequence[Finding] = ()
    notice: str = ""  # a key of NOTICES, "slip", or "assistant" when it has just been switched
    aimed: Mask = 0  # without JavaScript, the aim and the tool travel through the server
    tool: str = "aim"
    asked: str = ""  # as does the dimmed square that one more tap would aim at
    call: str = ""  # what has been typed, where shots are called
    hello: str = ""  # Hop's, until the first shot

    @property
    def your_lake(self) -> Lake:
        """On one device both players look on, so it shows only what the other has been told."""
        view = self.game.view
        if self.game.kind is Kind.ONE_DEVICE:
            return charts.their_lake(view.their_chart, None)._replace(side="yours")
        return charts.your_lake(view)

    @property
    def their_lake(self) -> Lake:
        chart = self.game.view.your_chart
        return charts.their_lake(chart, self.game.notebook, self.findings, self.aimed)

    @property
    def your_fleet(self) -> Fleet:
        view = self.game.view
        if self.game.kind is Kind.ONE_DEVICE:
            return their_fleet(view.their_chart, "yours")
        return fleet_in_full_view("yours", view.rules, view.your_layout, view.their_chart.fired)

    @property
    def their_fleet(self) -> Fleet:
        chart = self.game.view.your_chart
        return their_fleet(chart, selectable=chart.rules.salvo and chart.rules.name_hits)

    @property
    def history(self) -> Markup:
        view = self.game.view
        return history_markup(view, lights=view.rules.salvo and view.phase == "battle")

    @property
    def cues(self) -> Markup:
        return cues_markup(self.game)

    def your_news(self, oob: bool = False, id: str = "your-news") -> Markup:
        view = self.game.view
        return news_markup(id, your_name(self.game), view.rules, view.your_chart.reports[-1:], oob)

    def their_news(self, oob: bool = False) -> Markup:
        view = self.game.view
        latest = charts.their_last_turn(view)
        return news_markup("their-news", their_name(self.game), view.rules, latest, oob)

    @property
    def struck(self) -> bool:
        """Whether your boats have been hit since you last fired."""
        hit = any(report.hits for report in self._their_answer())
        return hit and self.game.kind is not Kind.ONE_DEVICE

    @property
    def remark(self) -> Remark:
        if self.notice == "assistant" and self.game.notebook.assistant:
            return remark_on_assistant(bool(self.findings))
        if self.notice in NOTICES:
            return Remark("thinking", _(NOTICES[self.notice]))
        return remark_on_battle(self.game, self._their_answer(), self.hello)

    @property
    def slip(self) -> tuple[str, str]:
        """Why the call was not fired, and the call itself if sending it again will fire it."""
        if self.notice != "slip" or not (slip := slip_in(self.game.view, self.call)):
            return "", ""
        return say(slip), self.call if slip.code == "called_water_ask" else ""

    @property
    def notes(self) -> int:
        """Stands for the private marks on show, which change without changing the version."""
        book = self.game.notebook
        if not (book.guesses or book.assistant or book.hint):
            return 0
        shown = book.guesses, book.assistant, bool(book.hint), len(self.findings)
        return crc32(repr(shown).encode())

    @property
    def shot_count(self) -> tuple[int, int | None, bool]:
        """For a solo game: the shots fired, the volleys left if that is limited, and if Salvo."""
        view = self.game.view
        return view.your_chart.shot_count, self.game.volleys_left, view.rules.salvo

    @property
    def turns(self) -> tuple[str, str]:
        """What your turn and theirs are called."""
        return your_turn(self.game), their_turn(self.game)

    @property
    def title(self) -> str:
        if self.game.kind in (Kind.HOP, Kind.SOLO):
            return _("Battle")
        return self.turns[self.game.view.turn != "you"]

    def _their_answer(self) -> tuple[Report, ...]:
        view = self.game.view
        return charts.their_last_turn(view) if view.shooters[-1:] == (False,) else ()


def changes(before: Scene, after: Scene) -> str:
    """Out-of-band swaps that turn the one screen into the other."""
    with naming_squares(after.game):
        return _changes(before, after)


def _changes(before: Scene, after: Scene) -> str:
    game = after.game
    parts = _lake_changes(before.their_lake, after.their_lake)
    if len(game.view.shooters) != len(before.game.view.shooters):
        parts += _volley_changes(before, after)
    if after.notes != before.notes:
        parts.append(_notes_markup(after.notes, True))
    if game.call_shots:
        parts.append(_slip_markup(*after.slip, True))
    parts.append(_bubble_markup(after.remark, True))
    parts.append(_version_markup(game.version, game.view.turn, after.struck, True))
    return "".join(parts)


def _volley_changes(before: Scene, after: Scene) -> list[str]:
    game, was, now = after.game, before.game.view, after.game.view
    parts = [history_changes(was, now), cues_markup(game, len(was.shooters), oob=True)]
    if now.your_chart.fired != was.your_chart.fired:
        parts.append(after.your_news(oob=True))
    if now.your_chart.hit_count != was.your_chart.hit_count:
        parts += _fleet_changes(before.their_fleet, after.their_fleet)
    if now.their_chart.fired != was.their_chart.fired:
        parts.append(after.their_news(oob=True))
        parts += _lake_changes(before.your_lake, after.your_lake)
    if now.their_chart.hit_count != was.their_chart.hit_count:
        parts += _fleet_changes(before.your_fleet, after.your_fleet)
    if game.call_shots:
        parts.append(_prompt_markup(now.shots_allowed, True))
    elif now.rules.salvo:
        parts.append(_fire_markup(now.shots_allowed, 0, True))
    if game.kind is Kind.SOLO:
        parts.append(_count_markup(*after.shot_count, True))
    if game.kind is Kind.LINK:
        parts.append(_title_markup(after.title))
    return parts


def _lake_changes(before: Lake, after: Lake) -> list[str]:
    changed = squares_of(after.differences(before))
    parts: list[str] = [square_markup(after.spot(square), True) for square in changed]
    return parts if after.hulls == before.hulls else parts + _hull_changes(before, after)


def _hull_changes(before: Lake, after: Lake) -> list[str]:
    """Where one is only sunk or added, the rest are not sent again: a fleet's art is large."""
    side, grid, had = after.side, after.grid, len(before.hulls)
    if [hull.squares for hull in after.hulls[:had]] != [hull.squares for hull in before.hulls]:
        return [_hulls_markup(side, grid, after.hulls, "outerMorph")]
    parts: list[str] = [
        _hulls_markup(side, grid, (hull,), _MORPH_A_HULL.format(side=side, nth=nth))
        for nth, (hull, was) in enumerate(zip(after.hulls, before.hulls, strict=False), 1)
        if hull != was
    ]
    added = after.hulls[had:]
    return [*parts, _hulls_markup(side, grid, added, "beforeend")] if added else parts


def _fleet_changes(before: Fleet, after: Fleet) -> list[str]:
    side, rules, boats, sinkings, hits, selectable = after
    changed = (boat for boat, was in zip(boats, before.boats, strict=True) if boat != was)
    parts: list[str] = [boat_state_markup(side, rules.boats, b, selectable, True) for b in changed]
    if (sinkings, hits) != (before.unnamed_sinkings, before.hit_count):
        parts.append(_tally_markup(side, sum(rules.fleet), sinkings, hits, True))
    return parts


def remark_on_assistant(has_findings: bool) -> Remark:
    if has_findings:
        return Remark("pleased", _("These marks are certain. Tap one to see why."))
    return Remark("thinking", _("Nothing more is certain yet. The assistant will keep looking."))
