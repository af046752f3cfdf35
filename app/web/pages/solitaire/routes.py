"""Playing a puzzle. Its address holds a date, for a daily one, or else its whole code."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, Field

from app.coach.solitaire.grades import RECIPES, SolitaireGrade
from app.coach.solitaire.situation import clues_of
from app.engine.solitaire import PUZZLE_SIDES, Working
from app.i18n import _, formats, ngettext
from app.i18n.solitaire import FAULTS, grade_name
from app.service.contests import days
from app.service.contests.days import DayOutcome
from app.service.core import DAY, Player
from app.service.solitaire.progress import SolitaireProgress
from app.service.solitaire.sheets import Sheet, read_marks
from app.web.address import public_base
from app.web.pages.core.crew import PageOwner
from app.web.pages.core.forms import Posted, Typed
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter, page_slots
from app.web.pages.core.visitor import CurrentPlayer, is_htmx
from app.web.pages.parts.dates import read_day
from app.web.pages.solitaire.advising import pointer_for
from app.web.pages.solitaire.drawing import Drawing
from app.web.security.costs import NEW_GAME, THINKING, charge, costs
from app.web.state import now_of, service_of

router = PageRouter()

_LONGEST_PAUSE = 120  # seconds that count between two taps, where no script keeps the time
_Marks = Annotated[str, Field(max_length=PUZZLE_SIDES[-1] ** 2)]
_BUTTONS: dict[str, Callable[[SolitaireProgress], SolitaireProgress]] = {
    "undo": SolitaireProgress.undone,
    "redo": SolitaireProgress.redone,
    "bookmark": lambda progress: progress.with_bookmark(progress.marks),
    "back": SolitaireProgress.back_at_bookmark,
    "clear": SolitaireProgress.cleared,
    "hint": SolitaireProgress.hinted,
    "check": SolitaireProgress.checked,
    "give-up": lambda progress: progress.replace(gave_up=True),
}


class SolitaireForm(BaseModel):
    square: Typed = ""
    line: int | None = Field(None, ge=0)  # whose number was tapped: the rows, and then the columns
    do: Typed = ""
    # The script makes the marks itself, and sends these.
    changes: _Marks = ""
    bookmark: _Marks | None = None  # a dash takes it out
    seconds: int | None = Field(None, ge=0, le=100 * DAY)
    ago: int = Field(0, ge=0, le=10_000 * DAY)

    def applied(self, progress: SolitaireProgress) -> SolitaireProgress:
        puzzle, progress = progress.sheet.puzzle, progress.with_changes(self.changes)
        if self.bookmark is not None:
            progress = progress.with_bookmark(self.bookmark.strip("-"))
        if self.square:
            return progress.tapped(puzzle.grid.parse(self.square))
        if self.line is not None and self.line < len(lines := clues_of(puzzle).lines):
            return progress.flooded(lines[self.line].squares, lines[self.line].number)
        return _BUTTONS[self.do](progress) if self.do in _BUTTONS else progress


async def _sheet(request: Request, key: str) -> Sheet:
    if key[:1].isdecimal() and (day := read_day(key)):
        return await service_of(request).solitaires.puzzles.of_day(day)
    return Sheet.read(key)


CurrentSheet = Annotated[Sheet, Depends(_sheet)]


def address_of(sheet: Sheet) -> str:
    return f"/solitaire/play/{sheet.key}"


@router.get("/solitaire")
@costs(THINKING)
async def todays_puzzle(
    request: Request, player: CurrentPlayer, asked: Annotated[str, Query(alias="date")] = ""
) -> Response:
    """By UTC, unless a date is given. The page's script moves on to the player's own date."""
    day = read_day(asked) or days.utc_today(now_of(request))
    sheet = await service_of(request).solitaires.puzzles.of_day(day)
    progress = await service_of(request).solitaires.progress(player, sheet)
    return await _puzzle_page(request, player, progress, by_utc=not asked)


@router.get("/solitaire/more")
async def more_puzzles(request: Request, player: CurrentPlayer) -> Response:
    solitaires = service_of(request).solitaires
    solitaires.puzzles.prepare(*SolitaireGrade)
    under_way = [(progress.sheet, progress) for progress in await solitaires.under_way(player)]
    return page(request, "solitaire/more.html", recipes=RECIPES, under_way=under_way, **_HELPERS)


@router.get("/solitaire/new")
@costs(THINKING)
async def new_puzzle(request: Request, grade: SolitaireGrade = SolitaireGrade.EASY) -> Response:
    return go_to(request, address_of(await service_of(request).solitaires.puzzles.new(grade)))


@router.get("/solitaire/play/{key}")
@costs(THINKING)
async def show_puzzle(
    request: Request, player: CurrentPlayer, sheet: CurrentSheet, at: str = ""
) -> Response:
    """`at` is the control that was pressed without a script, which gets the focus back."""
    progress = await service_of(request).solitaires.progress(player, sheet)
    return await _puzzle_page(request, player, progress, at=at)


@router.post("/solitaire/play/{key}")
@costs(THINKING)
async def mark_puzzle(
    request: Request, player: PageOwner, sheet: CurrentSheet, form: Posted[SolitaireForm]
) -> Response:
    solitaires = service_of(request).solitaires
    before, seconds = await solitaires.progress(player, sheet), form.seconds
    if not before.used:
        charge(request, NEW_GAME)
    if seconds is None:
        pause = now_of(request) - before.used if before.used else 0
        seconds = before.seconds + round(min(pause, _LONGEST_PAUSE))
    progress = await solitaires.change(player, sheet, form.applied, seconds, form.ago)
    if not is_htmx(request):
        return go_to(request, address_of(sheet), at=form.square or form.do)
    if progress.is_over:
        return await _puzzle_page(request, player, progress)
    pointer = await pointer_for(solitaires.puzzles, progress)
    return page(
        request, "solitaire/saved.html", progress=progress, pointer=pointer, grid=sheet.puzzle.grid
    )


async def _puzzle_page(
    request: Request,
    player: Player,
    progress: SolitaireProgress,
    at: str = "",
    by_utc: bool = False,
) -> Response:
    puzzles, sheet = service_of(request).solitaires.puzzles, progress.sheet
    solution = await puzzles.solution(sheet.puzzle)
    if sheet.grade:
        puzzles.prepare(sheet.grade)
    common = {"sheet": sheet, "progress": progress, "grid": sheet.puzzle.grid, **_HELPERS}
    common["utc_day"] = sheet.day if by_utc else None
    card = await page_slots(request, "puzzle_card")
    bookmark = read_marks(progress.bookmark) if progress.bookmark else None
    drawing = Drawing(sheet.puzzle, progress.working, bookmark)
    if not progress.is_over:
        pointer = await pointer_for(puzzles, progress)
        return page(
            request,
            "solitaire/play.html",
            **common,
            slots=card,
            drawing=drawing,
            pointer=pointer,
            at=at,
            faults=FAULTS,
        )
    answer = Working(solution.occupied, sheet.puzzle.grid.everywhere ^ solution.occupied)
    streak, is_late = await _standing(request, player, sheet)
    return page(
        request,
        "solitaire/result.html",
        **common,
        slots={**card, **await page_slots(request, "puzzle_note")},
        drawing=drawing,
        answer=Drawing(sheet.puzzle, answer),
        streak=streak,
        is_late=is_late,
        share_text=_share_text(progress, streak, public_base(request) + address_of(sheet)),
    )


async def _standing(request: Request, player: Player, sheet: Sheet) -> tuple[int, bool]:
    """The streak, if this puzzle counted for it, and whether it was solved too late to."""
    if not sheet.day:
        return 0, False
    diary = await service_of(request).daily.diary(player)
    outcome = diary.puzzles.get(sheet.day)
    return diary.streak.current * (outcome is DayOutcome.WON), outcome is DayOutcome.WON_LATER


def title_of(sheet: Sheet) -> str:
    if sheet.day:
        return _("Solitaire, %(date)s", date=formats.day(sheet.day))
    return _("Solitaire")


def stopwatch(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def _share_text(progress: SolitaireProgress, streak: int, link: str) -> str:
    """It is made of totals alone, so it spoils nothing."""
    sheet = progress.sheet
    helped = [
        ngettext("%(num)s hint", "%(num)s hints", progress.hints)
        if progress.hints
        else _("No hints")
    ]
    if progress.checks:
        helped.append(ngettext("%(num)s check", "%(num)s checks", progress.checks))
    lines = [
        f"🐸 {title_of(sheet)}",
        f"🧩 {grade_name(sheet.grade)} · ⏱️ {stopwatch(progress.seconds)}",
        f"💡 {' · '.join(helped)}",
    ]
    if streak > 1:
        lines.append("🔥 " + ngettext("%(num)s day in a row", "%(num)s days in a row", streak))
    return "\n".join([*lines, link])


_HELPERS: dict[str, Any] = {
    "address_of": address_of,
    "grade_name": grade_name,
    "stopwatch": stopwatch,
    "title_of": title_of,
}
