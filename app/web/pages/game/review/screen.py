"""What the review screen shows: whose shots it follows, and the volley on show."""

from itertools import accumulate
from typing import NamedTuple
from urllib.parse import urlencode

from app.coach.review import Verdict, worst_moments
from app.engine import Rules, Square
from app.engine.view import Side
from app.hop import Level
from app.i18n import _, formats, say
from app.service.coaching.review import Score, Shooter, score_of, shooter_at
from app.service.games import Kind, SeatView
from app.web.pages.core.routing import Slots
from app.web.pages.parts.charts import Fleet, lake_before, their_fleet, their_lake
from app.web.pages.parts.codes import address_of
from app.web.pages.parts.heat import HeatMap, heat_map
from app.web.pages.parts.lake import Lake
from app.web.pages.parts.players import their_name, your_name
from app.web.pages.parts.reports import SpokenReport, call_of

TIMEOUT = 0.9  # seconds that a request waits for the coach before it shows progress instead


class Reviewed(NamedTuple):
    """A finished game, as a player or a spectator reviews it."""

    home: str  # the address of its result. The review is under it
    shooters: dict[Side, Shooter]  # only "you" in a solo game
    names: dict[Side, str]  # an empty one is the reader
    game: SeatView | None = None  # the reader's seat, if they played
    slots: Slots | None = None  # for a reader without a seat

    @classmethod
    def by_player(cls, game: SeatView) -> "Reviewed":
        sides: list[Side] = ["you"] if game.kind is Kind.SOLO else ["you", "opponent"]
        yours = your_name(game) if game.kind is Kind.ONE_DEVICE else ""
        shooters = {side: shooter_at(game, side) for side in sides}
        names: dict[Side, str] = {"you": yours, "opponent": their_name(game)}
        return cls(f"/games/{game.id}", shooters, names, game)


class Viewpoint(NamedTuple):
    reviewed: Reviewed
    side: Side

    @property
    def shooter(self) -> Shooter:
        return self.reviewed.shooters[self.side]

    @property
    def rules(self) -> Rules:
        return self.shooter.chart.rules

    @property
    def name(self) -> str:
        return self.reviewed.names[self.side]

    @property
    def choices(self) -> list["Viewpoint"]:
        return [Viewpoint(self.reviewed, side) for side in self.reviewed.shooters]

    @property
    def lake_side(self) -> str:
        return "theirs" if self.side == "you" else "yours"

    @property
    def target_was_shuffled(self) -> bool:
        """For certain. People and Master may choose where to hide."""
        hiders = [other.shooter.level for other in self.choices if other.side != self.side]
        return bool(hiders) and hiders[0] not in (None, Level.MASTER)

    def address(self, part: str = "", **query: int) -> str:
        return f"{self.reviewed.home}/review{part}?{urlencode({'side': self.side, **query})}"


class Moment(NamedTuple):
    shot: int  # from 1
    verdict: Verdict
    lake: Lake  # as it stood


class Commentary(NamedTuple):
    mood: str
    sentences: list[str]


class Replay:
    def __init__(
        self, viewpoint: Viewpoint, verdicts: tuple[Verdict, ...], shot: int | None
    ) -> None:
        """Unless a `shot` is asked for, it opens on the worst moment, with its answer veiled."""
        self._viewpoint, self._shooter = viewpoint, viewpoint.shooter
        self.verdicts = verdicts
        self._worst = worst_moments(verdicts)
        self.is_veiled = shot is None and bool(self._worst)  # so that Try again is not spoilt
        shot = shot or 1 + next(iter(self._worst), 0)
        self.shot = min(shot, len(verdicts))  # from 1; 0 if this side never fired
        self._before = self._shooter.chart_before(self.shot - 1)

    @property
    def verdict(self) -> Verdict:
        return self.verdicts[self.shot - 1]

    @property
    def call(self) -> SpokenReport:
        return call_of(self._before.rules, self.verdict.report)

    @property
    def heat_map(self) -> HeatMap:
        report, chances, suggested, *_rest = self.verdict
        return heat_map(self._viewpoint.lake_side, self._before, chances, report.squares, suggested)

    @property
    def veiled_lake(self) -> Lake:
        return lake_before(self._shooter.chart, self.shot - 1)

    @property
    def fleet(self) -> Fleet:
        return their_fleet(self._before, self._viewpoint.lake_side)

    @property
    def on_the_board(self) -> str:
        return address_of(self._before)

    @property
    def moments(self) -> list[Moment]:
        lakes = (their_lake(self._shooter.chart_before(index), None) for index in self._worst)
        return [
            Moment(index + 1, self.verdicts[index], lake)
            for index, lake in zip(self._worst, lakes, strict=True)
        ]

    @property
    def score(self) -> Score:
        return score_of(self._shooter, self.verdicts)

    @property
    def hits(self) -> list[int]:
        """So far, from before the first volley to after the last."""
        return list(accumulate([verdict.report.hits for verdict in self.verdicts], initial=0))

    @property
    def deserved(self) -> list[float]:
        return list(accumulate([verdict.deserved for verdict in self.verdicts], initial=0.0))

    @property
    def remark(self) -> Commentary:
        """Its words name nobody, so that they suit either side's shots."""
        if self.is_veiled and self.verdict.lesson:
            return Commentary("thinking", [say(self.verdict.lesson.tip)])
        mood, sentences = self._judgement()
        if why := self.verdict.why_suggested:
            sentences.append(say(why))
        if self.shot == 1:
            sentences.append(_("The brighter a square, the likelier a boat."))
        return Commentary(mood, sentences)

    def _judgement(self) -> Commentary:
        verdict = self.verdict
        if verdict.lesson:
            return Commentary("thinking", [say(verdict.lesson.tip), say(verdict.lesson.reason)])
        prospect, pick = self._prospect(), self._listed(verdict.suggested)
        if self.shot - 1 in self._shooter.hinted:
            return Commentary("happy", [_("This one followed a hint."), prospect])
        if verdict.report.hits == self._before.hits_needed:
            return Commentary("pleased", [_("That sank the last boat!"), prospect])
        if verdict.as_suggested:
            return Commentary("pleased", [_("Just what Master advises!"), prospect])
        if verdict.score == 1:
            praise = _("As good as Master’s pick, %(pick)s.", pick=pick)
            return Commentary("pleased", [prospect, praise])
        return Commentary("happy", [prospect, _("Master advises %(pick)s.", pick=pick)])

    def _prospect(self) -> str:
        """Of the volley that was fired, which it names, since Master's pick may be named too."""
        deserved, fired = self.verdict.deserved, self.verdict.report.squares
        if len(fired) > 1:
            hits, squares = formats.number(deserved, 1), self._listed(fired)
            return _("Hits to expect: %(hits)s from %(squares)s.", hits=hits, squares=squares)
        if deserved == 1:
            return _("It was sure to hit.")
        return _("The chance of a hit was %(chance)s.", chance=formats.chance(deserved))

    def _listed(self, squares: tuple[Square, ...]) -> str:
        return formats.squares(self._before.rules.grid, sorted(squares))
