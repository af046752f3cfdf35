"""All that a shooter knows about the other lake."""

from collections.abc import Iterable
from operator import add
from typing import NamedTuple

from app.engine.grid import Mask
from app.engine.report import Report, Sinking
from app.engine.rules import Rules


class Chart(NamedTuple):
    """The rules and the reports. Start from `Chart(rules)` or `Chart.of`.

    The other fields are running tallies of what the reports say outright, kept by `after`.
    What merely follows from the reports is the solver's business.
    """

    rules: Rules
    reports: tuple[Report, ...] = ()
    fired: Mask = 0
    hits: Mask = 0  # includes the wrecks, and pooled volleys that all hit
    misses: Mask = 0  # includes pooled volleys that all missed
    wrecks: Mask = 0
    hit_count: int = 0
    damage: tuple[int, ...] | None = None  # hits on each boat so far, where hits are named
    sunk: frozenset[int] = frozenset()  # the boats that the reports identify as sunk
    announced: tuple[Sinking, ...] = ()  # the sinkings that the defender has told of, in order

    @classmethod
    def of(cls, rules: Rules, reports: Iterable[Report]) -> "Chart":
        chart = cls(rules)
        for report in reports:
            chart = chart.after(report)
        return chart

    def after(self, report: Report) -> "Chart":
        fired, hits, misses = self.fired, self.hits, self.misses
        for square, hit, _ in report.shots:
            fired |= 1 << square
            if hit or report.hits == len(report.shots):
                hits |= 1 << square
            elif hit is False or report.hits == 0:
                misses |= 1 << square
        wrecks, damage, sunk = self.wrecks, report.damage, self.sunk
        for sinking in report.sunk:
            wrecks |= sinking.squares or 0
        if damage and self.damage:
            damage = tuple(map(add, self.damage, damage))
        if report.hits:
            sunk = self._sunk_after(report, damage)
        reports, hit_count = (*self.reports, report), self.hit_count + report.hits
        announced = self.announced + report.sunk
        return Chart(
            self.rules, reports, fired, hits, misses, wrecks, hit_count, damage, sunk, announced
        )

    def _sunk_after(self, report: Report, damage: tuple[int, ...] | None) -> frozenset[int]:
        """A boat is identified by being named, or by taking as many named hits as it is long."""
        if damage is not None:
            return frozenset(i for i, hits in enumerate(damage) if hits == self.rules.fleet[i])
        named = [sinking.boat for sinking in report.sunk if sinking.boat is not None]
        return self.sunk.union(named) if named else self.sunk

    @property
    def sinkings(self) -> int:
        return len(self.announced)

    @property
    def unfired(self) -> Mask:
        return self.rules.water & ~self.fired

    @property
    def unknown(self) -> Mask:
        """The squares of pooled volleys that had both hits and misses."""
        return self.fired & ~self.hits & ~self.misses

    @property
    def dimmed(self) -> Mask:
        """Unfired water that must be empty because a wreck lies beside it."""
        return self.wrecks and self.rules.berth(self.wrecks) & self.unfired

    @property
    def shot_count(self) -> int:
        return self.fired.bit_count()

    @property
    def accuracy(self) -> float:
        return self.hit_count / self.shot_count if self.fired else 0.0

    @property
    def hits_needed(self) -> int:
        return sum(self.rules.fleet) - self.hit_count

    @property
    def finished(self) -> bool:
        return self.hits_needed == 0

    def turns_that_hit(self, boat: int) -> tuple[int, ...]:
        """The volley's number, from 1, for each named hit on this boat."""
        numbered = enumerate(self.reports if self.damage else (), 1)
        return tuple(turn for turn, r in numbered if r.damage for _ in range(r.damage[boat]))
