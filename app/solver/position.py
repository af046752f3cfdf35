"""A chart boiled down for counting: the places left, and what they must explain together."""

from typing import NamedTuple

import numpy as np

from app.engine import Chart, Mask, Rules, squares_of
from app.solver.deductions import shared_squares, sinking_places, unattributed_volleys
from app.solver.places import Floats, Indices, PlaceSet, PlaceTable, flags_of, table_of

MOST_PLACES = 12_000  # more than any straight fleet has. Fifteen bendy boats can have 300,000
_PULL_OF_A_HIT = 12.0  # how much more a place is wanted in a sample, for each open hit on it


class Position(NamedTuple):
    """A layout fits the chart when its places don't clash and their claims add up to `demands`.

    A demand is something reported that is not pinned on a particular boat: a hit, the hits of a
    pooled volley, or the sinkings of a volley.

    Where the places are too many, it holds a sample of them, which bounds all work on it. Then it
    gives only estimates, and proves nothing impossible.
    """

    rules: Rules
    table: PlaceTable
    rows: Indices  # of the table, so they come boat by boat
    boat: Indices  # for each place
    cover: Floats  # place × square
    claims: Floats  # place × demand
    demands: Floats
    stands_for: Floats | None  # in a sample: how many places each one stands for

    @classmethod
    def of(cls, chart: Chart, places: PlaceSet) -> "Position":
        table = table_of(chart.rules)
        rows, stands_for = table.rows(places), None
        if len(rows) > MOST_PLACES:
            rows, stands_for = _sample(table, rows, chart.hits & ~chart.wrecks)
        cover = table.cover(rows).astype(np.float32)
        claims = cover.take(squares_of(_open_hits(table, chart, places)), axis=1)
        demands = [1] * claims.shape[1]
        for report in unattributed_volleys(chart):
            claims = np.column_stack([claims, cover.take(report.squares, axis=1).sum(axis=1)])
            demands.append(report.hits)
        if chart.sinkings and chart.rules.sinking == "announced" and not chart.rules.name_hits:
            for report, sinking in sinking_places(table, chart):
                if report.sunk:
                    claims = np.column_stack([claims, flags_of(sinking, len(table.masks))[rows]])
                    demands.append(len(report.sunk))
        counts = np.array(demands, np.float32)
        return cls(chart.rules, table, rows, table.boat[rows], cover, claims, counts, stands_for)

    def even_chances(self) -> Floats:
        """Of each place, if a boat were as likely to be in one as in another."""
        if self.stands_for is None:
            even: Floats = 1 / np.bincount(self.boat)[self.boat]
            return even
        return self.stands_for / self.boat_totals(self.stands_for)

    def boat_totals(self, weights: Floats) -> Floats:
        """For each place, the total weight of its boat's places."""
        return np.bincount(self.boat, weights).astype(weights.dtype)[self.boat]


def _open_hits(table: PlaceTable, chart: Chart, places: PlaceSet) -> Mask:
    hits = 0 if chart.rules.name_hits else chart.hits & ~chart.wrecks
    return hits and hits & ~shared_squares(table, places)


def _sample(table: PlaceTable, rows: Indices, hits: Mask) -> tuple[Indices, Floats]:
    """Systematic sampling. Each boat gets an equal share, half of it for places on the hits."""
    boat, half = table.boat[rows], MOST_PLACES // len(table.boats) // 2
    struck = table.distinct_cover.take(squares_of(hits), axis=1).sum(axis=1)
    appeal = (_PULL_OF_A_HIT**struck)[table.distinct[rows]]
    shares = 1 / np.bincount(boat)[boat] + appeal / np.bincount(boat, appeal)[boat]
    chances = np.minimum(half * shares, 1)
    kept = np.diff((chances.cumsum() + 0.5).astype(np.intp), prepend=0) > 0
    return rows[kept], 1 / chances[kept]
