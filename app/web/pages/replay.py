"""The review screen: whose shots it follows, and the volley on show."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import urlencode

from app.coach.review import Verdict, costliest, luck, skill, usual_luck
from app.engine.chart import Chart
from app.engine.rules import Rules
from app.engine.view import Side
from app.hop import Level
from app.service.reviews import Shooter, shooter_at
from app.service.table import Table
from app.web.pages.pictures.fleet import Fleet, their_fleet
from app.web.pages.pictures.heat import HeatMap, heat_map
from app.web.pages.words.players import their_name, your_name
from app.web.pages.words.remarks import Remark
from app.web.pages.words.reports import Call, call_of
from app.web.pages.words.reviewing import remark_on_volley


class Viewpoint(NamedTuple):
    table: Table
    side: Side

    @property
    def shooter(self) -> Shooter:
        return shooter_at(self.table, self.side)

    @property
    def rules(self) -> Rules:
        return self.table.view.rules

    @property
    def unit(self) -> str:
        return "volley" if self.rules.salvo else "shot"

    @property
    def name(self) -> str:
        return your_name(self.table) if self.side == "you" else their_name(self.table)

    @property
    def whose(self) -> str:
        """`Your`, `Hop’s`."""
        return "Your" if self.side == "you" and not self.table.one_device else f"{self.name}’s"

    @property
    def other(self) -> "Viewpoint":
        return Viewpoint(self.table, "opponent" if self.side == "you" else "you")

    @property
    def lake_side(self) -> str:
        return "theirs" if self.side == "you" else "yours"

    @property
    def target_was_shuffled(self) -> bool:
        """For certain. People and Master may choose where to hide."""
        return self.side == "you" and self.table.level not in (None, Level.MASTER)

    def address(self, part: str = "", **query: int) -> str:
        return f"/games/{self.table.id}/review{part}?{urlencode({'side': self.side, **query})}"


class Standing(NamedTuple):
    """Skill and luck over the whole game."""

    skill: int  # out of 100
    luck: float
    usual_luck: float
    hits: list[int]  # so far, from before the first volley to after the last
    deserved: list[float]


class Replay:
    def __init__(self, viewpoint: Viewpoint, verdicts: Sequence[Verdict], shot: int) -> None:
        self._viewpoint = viewpoint
        self.verdicts = verdicts
        self.shot = min(shot, len(verdicts))  # from 1; 0 if this side never fired
        self._before = Chart.of(viewpoint.rules, [v.report for v in verdicts[: self.shot - 1]])

    @property
    def verdict(self) -> Verdict:
        return self.verdicts[self.shot - 1]

    @property
    def call(self) -> Call:
        return call_of(self._before.rules, self.verdict.report)

    @property
    def remark(self) -> Remark:
        return remark_on_volley(self._before, self.verdict)

    @property
    def heat_map(self) -> HeatMap:
        return heat_map(self._viewpoint.lake_side, self._before, self.verdict)

    @property
    def fleet(self) -> Fleet:
        return their_fleet(self._before)._replace(side=self._viewpoint.lake_side, selectable=False)

    @property
    def moments(self) -> list[tuple[int, Verdict]]:
        """The costliest first, each with its number in the game."""
        return [(index + 1, self.verdicts[index]) for index in costliest(self.verdicts)]

    @property
    def standing(self) -> Standing:
        verdicts = self.verdicts
        return Standing(
            skill=round(100 * skill(verdicts)),
            luck=luck(verdicts),
            usual_luck=usual_luck(verdicts),
            hits=list(accumulate([v.report.hits for v in verdicts], initial=0)),
            deserved=list(accumulate([v.deserved for v in verdicts], initial=0.0)),
        )
