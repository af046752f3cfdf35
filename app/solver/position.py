"""A chart boiled down for counting: the places left, and what they must explain together."""

from typing import NamedTuple

import numpy as np

from app.engine.chart import Chart
from app.engine.grid import squares_of
from app.solver.deductions import shared_squares, unattributed_volleys
from app.solver.places import Floats, Indices, PlaceSet, PlaceTable, table_of


class Position(NamedTuple):
    """A layout fits the chart when its places don't clash and their claims add up to `demands`.

    A demand is a hit, or the hits of a pooled volley, that no report pins on a particular boat.
    """

    table: PlaceTable
    rows: Indices  # of the table, so they come boat by boat
    boat: Indices  # for each place
    cover: Floats  # place × square
    claims: Floats  # place × demand
    demands: Floats

    @classmethod
    def of(cls, chart: Chart, places: PlaceSet) -> "Position":
        table = table_of(chart.rules)
        rows = table.rows(places)
        cover = table.cover.take(rows, axis=0).astype(np.float32)
        open_hits = 0 if chart.rules.name_hits else chart.hits & ~chart.wrecks
        if open_hits and chart.sinkings and not chart.wrecks:
            open_hits &= ~shared_squares(table, places)
        claims = cover.take(squares_of(open_hits), axis=1)
        demands = [1] * claims.shape[1]
        if pooled := unattributed_volleys(chart):
            overlaps = [cover.take(report.squares, axis=1).sum(axis=1) for report in pooled]
            claims = np.column_stack([claims, *overlaps])
            demands += [report.hits for report in pooled]
        return cls(table, rows, table.boat[rows], cover, claims, np.array(demands, np.float32))

    def boat_totals(self, weights: Floats) -> Floats:
        """For each place, the total weight of its boat's places."""
        return np.bincount(self.boat, weights)[self.boat]
