"""Odds and advice for any position, with no game on the server."""

from random import Random

from fastapi import Request

from app.engine.chart import Chart
from app.engine.errors import Malformed
from app.engine.grid import Square
from app.engine.rules import AFLOAT
from app.hop import Level, choose_volley
from app.solver import odds
from app.web.api.answers import Advice, Odds
from app.web.api.bodies import Position, Question
from app.web.api.calls import errors, new_router
from app.web.state import service_of

router = new_router()

_ROUGH = 0.03  # five times quicker than the odds that are served


@router.post("/odds", responses=errors(403, 422, 503))
async def work_out_odds(request: Request, position: Position | None = None) -> Odds:
    """The chance of a boat on each square. Every layout that fits the reports counts equally."""
    chart = await _playable_chart(request, position or Position.model_validate({}))
    found = await service_of(request).thinker.study(odds, chart)
    by_square = dict(zip(chart.rules.grid.names, found.chances, strict=True))
    return {"exact": found.exact, "layouts": found.layouts, "odds": by_square}


@router.post("/advice", responses=errors(403, 422, 503))
async def advise(request: Request, question: Question | None = None) -> Advice:
    """The volley that Hop would fire next, by the very code that plays him."""
    question = question or Question.model_validate({})
    chart = await _playable_chart(request, question)
    squares = await service_of(request).thinker.study(
        next_volley, question.level, chart, question.shots
    )
    return {"squares": [chart.rules.grid.names[square] for square in squares]}


async def _playable_chart(request: Request, position: Position) -> Chart:
    chart = position.read_chart()
    await service_of(request).dealer.shuffle(chart.rules)  # refuses a fleet that does not fit
    return chart


def next_volley(level: Level, chart: Chart, shots: int | None) -> tuple[Square, ...]:
    odds(chart, tolerance=_ROUGH)  # refuses a contradiction, which Hop himself would shrug off
    if chart.finished or not chart.unfired:
        raise Malformed("fleet_sunk", "The whole fleet is sunk, so there is nothing to fire at.")
    return choose_volley(level, chart, _volley_size(chart, shots), Random())


def _volley_size(chart: Chart, shots: int | None) -> int:
    rules = chart.rules
    if rules.shots == AFLOAT and shots not in range(1, len(rules.fleet) + 1):
        raise Malformed(
            "wrong_volley_size",
            f"Give shots: the number of your own boats afloat, from 1 to {len(rules.fleet)}.",
        )
    size = rules.volley_size(shots or 0, chart.unfired.bit_count())
    if rules.shots != AFLOAT and shots not in (None, size, rules.shots):
        raise Malformed("wrong_volley_size", f"These rules set shots to {size}. Leave it out.")
    return size
