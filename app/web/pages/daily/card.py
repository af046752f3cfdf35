"""The result of a daily game: against par, against everyone else, and as lines to share."""

import asyncio
from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

from starlette.requests import Request

from app.engine.rules import Rules
from app.i18n import _, formats, ngettext
from app.service.daily import GAVE_UP, Standing, day_of
from app.service.days import is_today_somewhere
from app.service.errors import Unavailable
from app.service.review import Score
from app.service.views import SeatView
from app.web.address import public_base
from app.web.pages.result.scoring import score_so_far
from app.web.pages.review.screen import luck_title, signed, skill_title
from app.web.pages.visitor import is_htmx, player_of
from app.web.state import service_of

# Where each bar of the histogram begins, after the first.
_SHOT_STEPS = (30, 35, 40, 45, 50, 60, 70)
_VOLLEY_STEPS = (10, 12, 14, 16, 18, 21, 25)
_SKILL_SQUARES = 10


class Bar(NamedTuple):
    label: str
    players: int
    is_yours: bool


def length_of(rules: Rules, volleys: int) -> str:
    if rules.salvo:
        return ngettext("%(num)s volley", "%(num)s volleys", volleys)
    return ngettext("%(num)s shot", "%(num)s shots", volleys)


class DailyCard(NamedTuple):
    """It is given only totals, so nothing that is made from it can tell where a boat is."""

    rules: Rules
    standing: Standing
    score: Score | None  # None while it is being worked out
    link: str

    @property
    def is_whole(self) -> bool:
        return self.score is not None and self.standing.par is not None

    @property
    def gave_up(self) -> bool:
        return self.standing.volleys == GAVE_UP

    @property
    def par(self) -> int | None:
        return None if self.standing.par is None else int(self.standing.par + 0.5)

    @property
    def over_par(self) -> int | None:
        return None if self.par is None or self.gave_up else self.standing.volleys - self.par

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
        for volleys, count in self.standing.others.items():
            players[place(volleys)] += count
        yours = place(self.standing.volleys)
        bars = [Bar(label, players[n], n == yours) for n, label in enumerate(labels)]
        return bars if bars[-1].players or bars[-1].is_yours else bars[:-1]

    @property
    def beaten(self) -> int:
        """The others who needed more, or gave up."""
        yours, others = self.standing.volleys, self.standing.others
        worse = (volleys for volleys in others if volleys > yours or volleys == GAVE_UP)
        return 0 if self.gave_up else sum(others[volleys] for volleys in worse)

    @property
    def share_text(self) -> str:
        """Not even the order of hits and misses: with a known way of searching, it is a map."""
        standing = self.standing
        lines = ["🐸 " + _("Daily lake, %(date)s", date=formats.day(standing.day))]
        if self.gave_up:
            lines.append("🏳️ " + _("Given up"))
        else:
            lines.append(f"🎯 {length_of(self.rules, standing.volleys)} · {self.against_par}")
        if self.score and (skill := self.score.skill) is not None:
            full = (skill * _SKILL_SQUARES + 50) // 100
            squares = "🟧" * full + "🟦" * (_SKILL_SQUARES - full)
            lines += [squares, "⭐ " + _("Skill") + f" {skill} · 🍀 {self.luck[1]}"]
        if not standing.counts:
            lines.append("🔁 " + _("Just for fun"))
        elif (run := standing.streak.current) > 1 and not self.gave_up:
            lines.append("🔥 " + ngettext("%(num)s day in a row", "%(num)s days in a row", run))
        return "\n".join([*lines, self.link])


async def daily_card(request: Request, game: SeatView, patience: float) -> DailyCard | None:
    """None for any other game, or if the store cannot say."""
    if not (day := day_of(game)):
        return None
    daily, score = service_of(request).daily, await score_so_far(request, game, patience)
    try:
        standing = await daily.standing(await player_of(request), game, day)
    except Unavailable:
        return None
    # A Skill that has just been worked out is shown first, and the card then asks for the par.
    skill_is_news = is_htmx(request) and game.skill is None and game.view.your_chart.reports
    if standing.par is None and patience and not skill_is_news:
        with suppress(Unavailable, TimeoutError):
            standing = standing._replace(par=await asyncio.wait_for(daily.par(day), patience))
    link = f"{public_base(request)}/daily" + ("" if is_today_somewhere(day) else f"?date={day}")
    return DailyCard(game.view.rules, standing, score, link)
