"""Skill and luck, for result cards that set them beside other figures."""

from contextlib import suppress

from starlette.requests import Request

from app.service.errors import Unavailable
from app.service.review import Score, score_of, shooter_at
from app.service.views import SeatView
from app.web.pages.visitor import is_htmx, player_of
from app.web.state import service_of

_WITHOUT_SCRIPT_SECONDS = 3.0


def first_patience(request: Request) -> float:
    """The last shot is answered at once, and its card asks for the rest. A whole page waits."""
    return 0.0 if is_htmx(request) else _WITHOUT_SCRIPT_SECONDS


async def score_so_far(request: Request, game: SeatView, patience: float) -> Score | None:
    """None while the coach is still at work."""
    coach, shooter = service_of(request).coach, shooter_at(game)
    with suppress(Unavailable):
        verdicts = (await coach.reviews.verdicts_so_far(shooter, patience)).results
        if verdicts is not None:
            with suppress(Unavailable):  # a full disk must not hide the score
                await coach.learn_from(await player_of(request), game, verdicts)
            return score_of(shooter, verdicts)
    return None
