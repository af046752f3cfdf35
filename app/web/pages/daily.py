"""The Today page with its calendar, and the daily lake's result card. Looking stores nothing."""

import asyncio
from bisect import bisect_right
from calendar import Calendar
from contextlib import suppress
from datetime import date
from typing import Annotated, NamedTuple

from babel.dates import format_skeleton, get_day_names
from fastapi import Form, Query, Request, Response

from app.engine import Malformed, Rules
from app.i18n import N_, _, current_language, formats, ngettext
from app.i18n.solitaire import grade_name
from app.service.coaching.review import Score
from app.service.contests import days
from app.service.contests.daily import GAVE_UP, DailyResult, usual_rules
from app.service.contests.days import FIRST_DAY, ONE_DAY, DayOutcome
from app.service.core import Unavailable
from app.service.games import SeatView
from app.service.games.modes import DAILY
from app.service.solitaire.puzzles import grade_of_day
from app.web.address import public_base
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import ModePages, PageRouter, Panel
from app.web.pages.core.visitor import CurrentPlayer, is_htmx, player_of
from app.web.pages.game.review.skill import card_wait, score_so_far
from app.web.pages.parts.dates import own_today, read_day
from app.web.pages.parts.reports import length_of, luck_title, signed, skill_title
from app.web.security.costs import NEW_GAME, costs
from app.web.state import now_of, service_of

# Where each bar of the histogram begins, after the first.
_SHOT_STEPS = (30, 35, 40, 45, 50, 60, 70)
_VOLLEY_STEPS = (10, 12, 14, 16, 18, 21, 25)
_SKILL_SQUARES = 10


class Bar(NamedTuple):
    label: str
    players: int
    is_yours: bool


class DailyCard(NamedTuple):
    """It is given only totals, so nothing that is made from it can tell where a boat is."""

    rules: Rules
    result: DailyResult
    score: Score | None  # None while it is being worked out
    link: str
    is_secret: bool = False  # the fleet, so that there is no score to wait for

    @property
    def is_whole(self) -> bool:
        return (self.is_secret or self.score is not None) and self.result.par is not None

    @property
    def gave_up(self) -> bool:
        return self.result.volleys == GAVE_UP

    @property
    def par(self) -> int | None:
        return None if self.result.par is None else int(self.result.par + 0.5)

    @property
    def over_par(self) -> int | None:
        return None if self.par is None or self.gave_up else self.result.volleys - self.par

    @property
    def against_par(self) -> str:
        if (over := self.over_par) is None:
            return ""
        if over > 0:
            # Translators: as in golf. Par is the number of shots that an expert needs.
            return ngettext("%(num)s over par", "%(num)s over par", over)
        if over < 0:
            return ngettext("%(num)s under par!", "%(num)s under par!", -over)
        return _("Right on par!")

    @property
    def skill_title(self) -> str:
        return skill_title(self.score.skill or 0) if self.score else ""

    @property
    def luck(self) -> tuple[str, str]:
        """As a number of hits, and in words."""
        return (signed(self.score.luck), luck_title(self.score)) if self.score else ("", "")

    @property
    def bars(self) -> list[Bar]:
        steps = _VOLLEY_STEPS if self.rules.salvo else _SHOT_STEPS
        lows, highs = map(formats.number, steps), [formats.number(step - 1) for step in steps]
        labels = [_("Up to %(most)s", most=highs[0])]
        for low, high in zip(lows, [*highs[1:], None], strict=True):
            labels.append(f"{low}\N{EN DASH}{high}" if high else _("%(least)s or more", least=low))
        labels.append(_("Given up"))

        def place(volleys: int) -> int:
            return len(labels) - 1 if volleys == GAVE_UP else bisect_right(steps, volleys)

        players = [0] * len(labels)
        for volleys, count in self.result.others.items():
            players[place(volleys)] += count
        yours = place(self.result.volleys)
        bars = [Bar(label, players[n], n == yours) for n, label in enumerate(labels)]
        return bars if bars[-1].players or bars[-1].is_yours else bars[:-1]

    @property
    def beaten(self) -> int:
        """The others who needed more, or gave up."""
        yours, others = self.result.volleys, self.result.others
        worse = (volleys for volleys in others if volleys > yours or volleys == GAVE_UP)
        return 0 if self.gave_up else sum(others[volleys] for volleys in worse)

    @property
    def share_text(self) -> str:
        """The text to share. It omits the order of hits, which could reveal the boats."""
        result = self.result
        lines = ["🐸 " + _("Daily lake, %(date)s", date=formats.day(result.day))]
        if self.gave_up:
            lines.append("🏳️ " + _("Given up"))
        else:
            lines.append(f"🎯 {length_of(self.rules, result.volleys)} · {self.against_par}")
        if self.score and (skill := self.score.skill) is not None:
            full = (skill * _SKILL_SQUARES + 50) // 100
            squares = "🟧" * full + "🟦" * (_SKILL_SQUARES - full)
            lines += [squares, "⭐ " + _("Skill") + f" {skill} · 🍀 {self.luck[1]}"]
        if not result.counts:
            lines.append("🔁 " + _("Just for fun"))
        elif (run := result.streak.current) > 1 and not self.gave_up:
            lines.append("🔥 " + ngettext("%(num)s day in a row", "%(num)s days in a row", run))
        return "\n".join([*lines, self.link])


class Month(NamedTuple):
    first: date
    today: date

    @property
    def title(self) -> str:
        return format_skeleton("yMMMM", self.first, locale=current_language().locale)

    @property
    def weekdays(self) -> list[tuple[str, str]]:
        """Each one's initial and name."""
        locale = current_language().locale
        narrow = get_day_names("narrow", "stand-alone", locale)
        wide = get_day_names("wide", "stand-alone", locale)
        return [(narrow[day], wide[day]) for day in _calendar().iterweekdays()]

    @property
    def weeks(self) -> list[list[date | None]]:
        weeks = _calendar().monthdatescalendar(self.first.year, self.first.month)
        return [[day if day.month == self.first.month else None for day in week] for week in weeks]

    @property
    def earlier(self) -> date | None:
        return (self.first - ONE_DAY).replace(day=1) if self.first > FIRST_DAY else None

    @property
    def later(self) -> date | None:
        following = (self.first + 31 * ONE_DAY).replace(day=1)
        return following if following <= self.today else None


def _calendar() -> Calendar:
    return Calendar(current_language().locale.first_week_day)


router = PageRouter()
router.shows("give_up", "parts/one_try.html", DAILY)
router.modes[DAILY] = ModePages(
    title=lambda day: _("Daily lake, %(date)s", date=formats.day(date.fromisoformat(day))),
    lake_name=N_("Daily lake"),
)


@router.fills("result_card", DAILY)
async def _card(request: Request, game: SeatView) -> Panel | None:
    """The card of a daily game that is over. None if the store cannot say."""
    daily, score = service_of(request).daily, await score_so_far(request, game)
    try:
        result = await daily.result(await player_of(request), game)
    except Unavailable:
        return None
    # A Skill that has just been worked out is shown first, and the card then asks for the par.
    is_unscored = game.skill is None and game.earns_skill and not game.fleet_is_secret
    skill_is_news = is_htmx(request) and is_unscored
    if result.par is None and (wait := card_wait(request)) and not skill_is_news:
        with suppress(Unavailable, TimeoutError):
            result = result._replace(par=await asyncio.wait_for(daily.par(result.day), wait))
    link = f"{public_base(request)}/daily?date={result.day}"  # a friend's today may be another
    card = DailyCard(game.view.rules, result, score, link, game.fleet_is_secret)
    return Panel("daily/card.html", {"daily": card})


@router.fills_page("doors")
async def _door(request: Request) -> Panel:
    """The page's script knows the player's own date, which may be a day either side of UTC's."""
    today, played, streak = days.utc_today(now_of(request)), [], 0
    with suppress(Unavailable):  # the first screen needs no store
        diary = await service_of(request).daily.diary(await player_of(request))
        recent = (item for item in diary.attacks.items() if item[0] >= today - ONE_DAY)
        played = [day for day, attack in recent if attack.result]
        over = (day for day, outcome in diary.puzzles.items() if outcome > DayOutcome.BEGUN)
        played += [day for day in over if day >= today - ONE_DAY]
        streak = diary.streak.current
    return Panel("daily/door.html", {"today": today, "played": played, "streak": streak})


@router.fills_page("record")
async def _streak(request: Request) -> Panel:
    diary = await service_of(request).daily.diary(await player_of(request))
    return Panel("daily/streak.html", {"diary": diary})


@router.get("/daily")
async def daily_page(
    request: Request,
    player: CurrentPlayer,
    asked: Annotated[str, Query(alias="date")] = "",
    month: str = "",
    browsers_day: Annotated[str, Query(alias="today")] = "",
) -> Response:
    daily, today = service_of(request).daily, own_today(browsers_day, now_of(request))
    day = read_day(asked) or today
    rules, diary = await daily.rules(day), await daily.diary(player)
    return page(
        request,
        "daily/daily.html",
        day=day,
        today=today,
        rules=rules,
        still_counts=days.is_today_somewhere(day, now_of(request)),
        tomorrows_rules=usual_rules(today + days.ONE_DAY),
        diary=diary,
        has_game=day in diary.attacks and await daily.has_game(diary.attacks[day]),
        month=_month(month, day, today),
        length_of=length_of,
        puzzle_grade=grade_name(grade_of_day(day)),
        DayOutcome=DayOutcome,
    )


@router.post("/daily")
@costs(NEW_GAME)
async def play_daily(
    request: Request, player: CurrentPlayer, asked: Annotated[str, Form(alias="date")] = ""
) -> Response:
    day = read_day(asked) or days.utc_today(now_of(request))
    game_id = await service_of(request).daily.play(player, day)
    return go_to(request, f"/games/{game_id}")


def _month(asked: str, day: date, today: date) -> Month:
    with suppress(Malformed):
        day = read_day(f"{asked}-01") or day
    return Month(max(FIRST_DAY, min(day, today)).replace(day=1), today)
