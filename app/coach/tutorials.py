"""Three tiny games, one for each tip in How to play. A shot that ignores the tip is not fired."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from app.coach.puzzles import ways_on
from app.engine import Chart, Layout, Mask, Message, Rules, Square, mask_of
from app.engine.grid import first_square
from app.engine.layout import read_layout_text
from app.engine.messages import message
from app.engine.report import announce


class Tutorial(NamedTuple):
    name: str
    rules: Rules
    fleet: str  # empty for a boat that dodges for as long as it can
    opening: str  # the shots that have been fired already
    allowed: Callable[[Chart], Mask]
    hits_to_go: int = 0  # it ends when only so many are needed


class Step(NamedTuple):
    chart: Chart
    fired: tuple[Square, ...]  # by the player
    says: Message
    refused: bool
    done: bool


def _one_colour(chart: Chart) -> Mask:
    """That of the first shot."""
    grid = chart.rules.grid
    colours = [sum(grid.position(square)) % 2 for square in range(grid.size)]
    chosen = {colours[report.squares[0]] for report in chart.reports} or {0, 1}
    return mask_of(square for square, colour in enumerate(colours) if colour in chosen)


def _on_from_the_hits(chart: Chart) -> Mask:
    return ways_on(chart, first_square(chart.hits))


def _clear_of_wrecks(chart: Chart) -> Mask:
    return ~chart.dimmed


TUTORIALS = {
    tutorial.name: tutorial
    for tutorial in (
        Tutorial("checkerboard", Rules(4, 4, (2,)), "", "", _one_colour, hits_to_go=1),
        Tutorial("neighbours", Rules(5, 5, (4,)), "B3,C3,D3,E3", "C3", _on_from_the_hits),
        Tutorial(
            "wrecks", Rules(5, 5, (4, 3, 2)), "B1,B2,B3,B4;E1,E2,E3;D5,E5",
            "B1 B2 B3 B4 E1 E2 E3", _clear_of_wrecks,
        ),
    )
}  # fmt: skip


def play(tutorial: Tutorial, taps: Iterable[Square]) -> Step:
    """Where these taps lead. Hop speaks of the last."""
    chart = Chart(tutorial.rules)
    for name in tutorial.opening.split():
        chart = _fire(tutorial, chart, tutorial.rules.grid.parse(name))
    step = Step(chart, (), message(f"{tutorial.name}_start"), refused=False, done=False)
    for square in taps:
        if not step.done:
            step = _tap(tutorial, step, square)
    return step


def _tap(tutorial: Tutorial, step: Step, square: Square) -> Step:
    if step.chart.fired >> square & 1:
        return step._replace(says=message("fired_already"), refused=False)
    if not tutorial.allowed(step.chart) >> square & 1:
        return step._replace(says=message(f"{tutorial.name}_refused"), refused=True)
    chart = _fire(tutorial, step.chart, square)
    done = chart.hits_needed == tutorial.hits_to_go
    outcome = "done" if done else "hit" if chart.reports[-1].hits else "miss"
    return Step(chart, (*step.fired, square), message(f"{tutorial.name}_{outcome}"), False, done)


def _fire(tutorial: Tutorial, chart: Chart, square: Square) -> Chart:
    rules = tutorial.rules
    if tutorial.fleet:
        layout = read_layout_text(rules, tutorial.fleet)
    else:
        places = rules.places(0, off=chart.fired)
        layout = Layout((min(places, key=lambda place: place >> square & 1),))
    return chart.after(announce(rules, layout, chart.fired, [square]))
