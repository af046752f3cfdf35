"""The two lakes of a game, and the fleet lists beside them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from app.coach.assistant import Finding
from app.engine import Chart, Layout, Mask, Report, Rules, Square, View, mask_of, squares_of
from app.engine.report import Sinking
from app.engine.shapes import Shape
from app.i18n import cached_by_language, say
from app.i18n.boats import boat_names
from app.service.games.views import WATER, Guess, Notebook
from app.web.pages.parts.lake import Hull, Lake, NamedBoat, Writing


def has_pencils(rules: Rules) -> bool:
    """Whether the reports leave enough untold for guesses to be worth noting."""
    return rules.salvo or rules.sinking == "silent"


def their_last_turn(view: View) -> tuple[Report, ...]:
    """The opponent's latest unbroken run of volleys."""
    volleys = 0
    for yours in reversed(view.shooters):
        if yours and volleys:
            break
        volleys += not yours
    return view.their_chart.reports[-volleys:] if volleys else ()


def your_lake(view: View) -> Lake:
    chart = view.their_chart
    return Lake.in_full_view("yours", view.rules, view.your_layout, chart.fired, _latest(chart))


def their_lake(
    chart: Chart, notebook: Notebook | None, findings: Sequence[Finding] = (), aimed: Mask = 0
) -> Lake:
    """Drawn from the chart alone. Without a notebook it is only for looking at."""
    rules = chart.rules
    return Lake(
        "theirs",
        rules.grid,
        hulls=_wrecks(rules.boats, chart.announced) + _proven_hulls(chart, findings),
        misses=chart.misses,
        hits=chart.hits,
        wrecks=chart.wrecks,
        unknown=chart.unknown,
        dimmed=chart.dimmed,
        latest=_latest(chart),
        hinted=mask_of(notebook.hint.squares) if notebook and notebook.hint else 0,
        pressed=aimed if notebook and rules.salvo else None,
        tappable=notebook is not None,
        writing=_writing(chart, notebook or Notebook(), findings),
        land=rules.land,
    )


def lake_before(chart: Chart, volley: int) -> Lake:
    """As it stood when this volley was chosen, with that volley's squares ringed."""
    before = their_lake(Chart.of(chart.rules, chart.reports[:volley]), None)
    return before._replace(latest=0, pressed=chart.reports[volley].volley)


def revealed_lake(side: str, chart: Chart, layout: Layout) -> Lake:
    """Once the game is over. Salvo's squares keep their turn numbers."""
    lake = Lake.in_full_view(side, chart.rules, layout, chart.fired, _latest(chart))
    numbered = enumerate(chart.reports, 1) if chart.rules.salvo else ()
    turns = {square: Writing(turn) for turn, report in numbered for square in report.squares}
    return lake._replace(writing=turns)


def _latest(chart: Chart) -> Mask:
    return chart.reports[-1].volley if chart.reports else 0


@cached_by_language(4096)
def _wrecks(fleet: tuple[Shape, ...], announced: tuple[Sinking, ...]) -> tuple[Hull, ...]:
    shown = (sinking for sinking in announced if sinking.squares)
    return tuple([Hull.of(fleet, boat or 0, squares or 0, "wreck") for boat, squares in shown])


def _proven_hulls(chart: Chart, findings: Sequence[Finding]) -> tuple[Hull, ...]:
    """The boats whose every square is known, from the assistant's findings and named hits."""
    if not findings:
        return ()
    fleet = chart.rules.boats
    known = [0] * len(fleet)
    for finding in findings:
        if finding.boat is not None:
            known[finding.boat] |= finding.squares
    for report in chart.reports:
        for shot in report.shots:
            if shot.boat is not None:
                known[shot.boat] |= 1 << shot.square
    return tuple(
        Hull.of(fleet, boat, squares, "proven" if squares & chart.unfired else "wreck")
        for boat, squares in enumerate(known)
        if squares.bit_count() == fleet[boat].size and not squares & chart.wrecks
    )


def _writing(
    chart: Chart, notebook: Notebook, findings: Sequence[Finding]
) -> dict[Square, Writing]:
    rules = chart.rules
    if not (rules.salvo or rules.name_hits or notebook.guesses):
        return {}
    names = [NamedBoat(*boat) for boat in enumerate(boat_names(rules.boats))]
    written: defaultdict[Square, dict[str, Any]] = defaultdict(dict)
    for turn, report in enumerate(chart.reports, 1):
        for square, _, boat in report.shots:
            if rules.salvo:
                written[square]["turn"] = turn
            if boat is not None:
                written[square]["boat"] = names[boat]
    for square, guess in notebook.guesses:
        if _is_still_open(chart, square, guess):
            name = None if guess == WATER else names[guess]
            written[square]["guesses"] = (*written[square].get("guesses", ()), name)
    for finding in findings:
        certain = "boat" if finding.holds_boat else "water"
        proof: dict[str, Any] = {"certain": certain, "why": say(finding.reason)}
        if finding.boat is not None:
            proof["boat"] = names[finding.boat]
        for square in squares_of(finding.squares):
            written[square].update(proof)
    return {square: Writing(**fields) for square, fields in written.items()}


def _is_still_open(chart: Chart, square: Square, guess: Guess) -> bool:
    """A guess is no longer drawn once a report has ruled on it."""
    settled = chart.misses | (chart.hits if guess == WATER else chart.wrecks)
    return not settled >> square & 1


class ListedBoat(NamedTuple):
    boat: int  # its place in the fleet
    sunk: bool
    turns: tuple[int, ...] = ()  # the turn of each hit, where hits are named
    hits: int = 0  # where the boat is in full view


class Fleet(NamedTuple):
    side: str
    rules: Rules
    boats: tuple[ListedBoat, ...]
    unnamed_sinkings: int = 0
    hit_count: int | None = None  # where nothing else tells how far the hunt has got
    selectable: bool = False  # a boat lights up the volleys that hit it


def fleet_in_full_view(side: str, rules: Rules, layout: Layout, fired: Mask) -> Fleet:
    listed = [
        ListedBoat(boat, not squares & ~fired, (), (squares & fired).bit_count())
        for boat, squares in enumerate(layout.boats)
    ]
    return Fleet(side, rules, tuple(listed))


def their_fleet(chart: Chart, side: str = "theirs", selectable: bool = False) -> Fleet:
    """Only the boats that the reports identify are ticked off."""
    rules = chart.rules
    boats = [
        ListedBoat(boat, boat in chart.sunk, chart.turns_that_hit(boat))
        for boat in range(len(rules.fleet))
    ]
    unnamed = max(0, chart.sinkings - len(chart.sunk))
    hit_count = chart.hit_count if rules.sinking == "silent" and not rules.name_hits else None
    return Fleet(side, rules, tuple(boats), unnamed, hit_count, selectable)


def lake_and_fleet(side: str, chart: Chart, layout: Layout | None) -> tuple[Lake, Fleet]:
    """Without a layout, they show only what was reported."""
    if layout is None:
        return their_lake(chart, None)._replace(side=side), their_fleet(chart, side)
    fleet = fleet_in_full_view(side, chart.rules, layout, chart.fired)
    return revealed_lake(side, chart, layout), fleet
