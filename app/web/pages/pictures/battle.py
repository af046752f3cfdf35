"""The two lakes of a game."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from app.coach.assistant import Finding
from app.engine.chart import Chart
from app.engine.grid import Mask, Square, mask_of, squares_of
from app.engine.names import boat_names
from app.engine.report import Report
from app.engine.view import View
from app.service.table import WATER, Notebook
from app.web.pages.pictures.lake import Hull, Lake, Writing


def their_last_turn(view: View) -> tuple[Report, ...]:
    """The opponent's latest unbroken run of volleys."""
    volleys = 0
    for yours in reversed(view.shooters):
        if yours and volleys:
            break
        volleys += not yours
    return view.their_chart.reports[-volleys:] if volleys else ()


def your_lake(view: View, seen_live: bool) -> Lake:
    """Unless each volley was seen as it came, those of the last turn land one after another."""
    lake = Lake.in_full_view("yours", view.rules, view.your_layout, view.their_chart.fired)
    turn = view.their_chart.reports[-1:] if seen_live else their_last_turn(view)
    if not turn:
        return lake
    shots = [shot for report in turn for shot in report.shots]
    landings = {shot.square: Writing(landing=n) for n, shot in enumerate(shots, 1)}
    return lake._replace(latest=turn[-1].volley, writing=landings)


def their_lake(
    chart: Chart, notebook: Notebook | None, findings: Sequence[Finding] = (), aimed: Mask = 0
) -> Lake:
    """Drawn from the chart alone. Without a notebook it is only for looking at."""
    rules = chart.rules
    return Lake(
        "theirs",
        rules.grid,
        hulls=_wrecks(chart),
        misses=chart.misses,
        hits=chart.hits,
        wrecks=chart.wrecks,
        unknown=chart.unknown,
        dimmed=chart.dimmed,
        latest=chart.reports[-1].volley if chart.reports else 0,
        hinted=mask_of(notebook.hint.squares) if notebook and notebook.hint else 0,
        pressed=aimed if notebook and rules.salvo else None,
        tappable=notebook is not None,
        writing=_writing(chart, notebook or Notebook(), findings),
    )


def their_lake_revealed(view: View) -> Lake:
    assert view.their_layout, "their boats are given only once the game is over"
    chart = view.your_chart
    lake = Lake.in_full_view("theirs", view.rules, view.their_layout, chart.fired)
    return lake._replace(latest=chart.reports[-1].volley if chart.reports else 0)


def _wrecks(chart: Chart) -> tuple[Hull, ...]:
    if not chart.wrecks:
        return ()
    names = boat_names(chart.rules.fleet)
    sinkings = [sinking for report in chart.reports if report.sunk for sinking in report.sunk]
    return tuple([Hull(squares or 0, names[boat or 0], "wreck") for boat, squares in sinkings])


def _writing(
    chart: Chart, notebook: Notebook, findings: Sequence[Finding]
) -> dict[Square, Writing]:
    rules = chart.rules
    if not rules.salvo and not rules.name_hits:
        return {}
    names = boat_names(rules.fleet)
    written: defaultdict[Square, dict[str, Any]] = defaultdict(dict)
    for turn, report in enumerate(chart.reports, 1):
        for square, _, boat in report.shots:
            if rules.salvo:
                written[square]["turn"] = turn
            if boat is not None:
                written[square]["boat"] = names[boat]
    settled = chart.hits | chart.misses
    for square, guess in notebook.guesses:
        if not settled >> square & 1 or (guess != WATER and chart.hits >> square & 1):
            written[square]["guess"] = "water" if guess == WATER else names[guess]
    for finding in findings:
        holds = "boat" if finding.boat is None else names[finding.boat]
        for square in squares_of(finding.squares):
            written[square].update(certain=holds if finding.holds_boat else "water")
            written[square].update(why=finding.reason)
    return {square: Writing(**fields) for square, fields in written.items()}
