"""Endless puzzles, the player's own mistakes among them."""

from typing import Annotated

from fastapi import Depends, Path, Request, Response

from app.coach.puzzles import Grade, PracticeMode, Puzzle, PuzzleId, PuzzleKind
from app.coach.voyage.stages import STAGES
from app.engine import squares_of
from app.i18n import N_, _, say
from app.service.coaching.practice import RIGHT_TO_GO_UP, SEEDS, PastMove, Task
from app.service.coaching.review import shooter_at
from app.web.pages.core.forms import Posted
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import CurrentGame, CurrentPlayer, is_htmx
from app.web.pages.game.review import try_again
from app.web.pages.game.review.try_again import Exercise
from app.web.pages.parts.heat import heat_map
from app.web.security.costs import THINKING, Cost, costs
from app.web.security.rates import Limit
from app.web.state import service_of

router = PageRouter()

ANSWERING = Cost(Limit("practice answers", burst=1_000, per_second=20))  # the first one is stored
_PUZZLE = "/practice/puzzles/{mode}/{grade}/{question}/{seed}"
_PAST_MOVE = "/practice/games/{id}/{shot}"
_QUESTIONS = {
    PuzzleKind.CERTAIN: N_("Tap a square that is sure to hide a boat. Boats never touch."),
    PuzzleKind.BEST: N_("Tap the square that is likeliest to hide a boat. Boats never touch."),
}

ShotNumber = Annotated[int, Path(ge=1)]


async def _puzzle_id(
    mode: PracticeMode,
    grade: Grade,
    question: PuzzleKind,
    seed: Annotated[int, Path(ge=0, lt=SEEDS)],
) -> PuzzleId:
    return PuzzleId(mode, grade, question, seed)


CurrentPuzzle = Annotated[PuzzleId, Depends(_puzzle_id)]


def address_of(task: Task) -> str:
    if isinstance(task, PuzzleId):
        return _PUZZLE.format_map(task._asdict())
    return _PAST_MOVE.format(id=task.game_id, shot=task.shot)


@router.get("/practice")
async def next_puzzle(
    request: Request,
    player: CurrentPlayer,
    mode: PracticeMode | None = None,
    grade: Grade | None = None,
) -> Response:
    task = await service_of(request).coach.practice.next_task(player, mode, grade)
    return go_to(request, address_of(task))


@router.get(_PUZZLE)
@costs(THINKING)
async def show_puzzle(
    request: Request, player: CurrentPlayer, task: CurrentPuzzle, square: str = "", show: str = ""
) -> Response:
    """The address shows an answer or a reply only once the player's try has been counted."""
    practice = service_of(request).coach.practice
    puzzle, progress = await practice.puzzle(task), await practice.progress(player)
    answered, missed = not progress.is_open(task), task in progress.mistakes
    exercise = _answer_shown(puzzle) if show else _after_tap(puzzle, square)
    if not answered and (exercise.over or exercise.tried):
        exercise = _after_tap(puzzle, "")
    return page(
        request,
        "practice/puzzle.html",
        exercise=exercise,
        task=task,
        lessons=[stage for stage in STAGES if stage.practises],
        action=address_of(task),
        standing=progress.standing(task.mode),
        right_to_go_up=RIGHT_TO_GO_UP,
        answered=answered,
        came_back=missed and not answered,
        will_come_back=missed and exercise.over,
    )


@router.post(_PUZZLE)
@costs(ANSWERING)
async def answer_puzzle(
    request: Request,
    player: CurrentPlayer,
    task: CurrentPuzzle,
    square: Posted[str] = "",
    show: Posted[str] = "",
) -> Response:
    """Asking for the answer counts as a wrong one."""
    practice = service_of(request).coach.practice
    puzzle = await practice.puzzle(task)
    if show:
        await practice.answer(player, task, right=False)
    elif square and (reply := puzzle.replies.get(puzzle.chart.rules.grid.parse(square))):
        await practice.answer(player, task, reply.right)
    if is_htmx(request):
        return await show_puzzle(request, player, task, square, show)
    return go_to(request, address_of(task), square=square, show=show)


def _after_tap(puzzle: Puzzle, tapped: str) -> Exercise:
    """A wrong tap gets its reason and another go, so the answer stays hidden."""
    chart, question = puzzle.chart, _(_QUESTIONS[puzzle.question])
    if not tapped:
        return Exercise(chart, "happy", [question])
    square = chart.rules.grid.parse(tapped)
    if not (reply := puzzle.replies.get(square)):
        return Exercise(chart, "happy", [_("That square was fired at already."), question])
    if not reply.right:
        return Exercise(
            chart, "thinking", [say(reply.reason), _("Try another.")], tried=1 << square
        )
    odds = heat_map("theirs", chart, puzzle.chances, [square], squares_of(puzzle.answers))
    return Exercise(chart, "pleased", [_("Yes!"), say(reply.reason)], answer=odds, over=True)


def _answer_shown(puzzle: Puzzle) -> Exercise:
    answers = squares_of(puzzle.answers & puzzle.chart.unfired)
    odds = heat_map("theirs", puzzle.chart, puzzle.chances, [], answers)
    reason = say(puzzle.replies[answers[0]].reason)
    return Exercise(puzzle.chart, "happy", [reason], answer=odds, over=True)


@router.get(_PAST_MOVE)
@costs(THINKING)
async def show_past_move(
    request: Request,
    player: CurrentPlayer,
    game: CurrentGame,
    shot: ShotNumber,
    aim: str = "",
    square: str = "",
) -> Response:
    task = PastMove(PracticeMode.of(game.view.rules), game.id, shot)
    attempt = await try_again.attempt(request, shooter_at(game), shot, aim, square)
    if attempt.over and (await service_of(request).coach.practice.progress(player)).is_open(task):
        return go_to(request, address_of(task))
    return _past_move_page(request, task, attempt)


@router.post(_PAST_MOVE)
@costs(THINKING)
async def answer_past_move(
    request: Request,
    player: CurrentPlayer,
    game: CurrentGame,
    shot: ShotNumber,
    aim: Posted[str] = "",
    square: Posted[str] = "",
) -> Response:
    task = PastMove(PracticeMode.of(game.view.rules), game.id, shot)
    attempt = await try_again.attempt(request, shooter_at(game), shot, aim, square)
    if attempt.over:
        await service_of(request).coach.practice.answer(player, task, attempt.right)
    if is_htmx(request):
        return _past_move_page(request, task, attempt)
    return go_to(request, address_of(task), aim=aim, square=square)


def _past_move_page(request: Request, task: PastMove, attempt: Exercise) -> Response:
    action = address_of(task)
    return page(request, "practice/past_move.html", exercise=attempt, task=task, action=action)
