"""A challenge's scores, on the result card of a game that was played for it."""

from contextlib import suppress
from typing import NamedTuple

from starlette.requests import Request

from app.service.challenges import Board, challenge_of
from app.service.errors import NotFound, Unavailable
from app.service.views import SeatView
from app.web.pages.result.scoring import score_so_far
from app.web.pages.visitor import player_of
from app.web.state import service_of


class ChallengeCard(NamedTuple):
    board: Board
    is_whole: bool  # the player's own Skill is in it


async def challenge_card(request: Request, game: SeatView, patience: float) -> ChallengeCard | None:
    """None for any other game, and once the challenge is gone."""
    if challenge_id := challenge_of(game):
        scored = game.skill is not None or await score_so_far(request, game, patience) is not None
        with suppress(NotFound, Unavailable):
            board = await service_of(request).challenges.board(
                challenge_id, await player_of(request)
            )
            return ChallengeCard(board, scored)
    return None
