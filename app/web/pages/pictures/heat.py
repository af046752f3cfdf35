"""A lake as a shooter knew it before a volley, with the odds on every square still unfired."""

from math import ceil
from typing import NamedTuple

from app.coach.review import Verdict
from app.coach.words import percent
from app.engine.chart import Chart
from app.engine.grid import Square, squares_of
from app.web.pages.pictures.battle import their_lake
from app.web.pages.pictures.lake import Lake, Spot

SHADES = 7  # review/heat.css has a colour for each


class Tile(NamedTuple):
    side: str
    name: str
    chance: str
    shade: int  # from 1 to SHADES, or 0 for certain water
    fired: bool
    suggested: bool

    @property
    def figure(self) -> str:
        """The chance, short enough for a square."""
        return self.chance.replace("under ", "<").replace("over ", ">").removesuffix("%")

    @property
    def label(self) -> str:
        parts = self.name, self.chance, self.fired and "fired here", self.suggested and "suggested"
        return ", ".join(part for part in parts if part)


class HeatMap(NamedTuple):
    lake: Lake
    squares: list[Spot | Tile]


def heat_map(side: str, chart: Chart, verdict: Verdict) -> HeatMap:
    """The shades are relative to the likeliest square, or the opening would be all one colour."""
    lake = their_lake(chart, None)._replace(side=side, latest=0)
    chances, fired = verdict.chances, verdict.report.squares
    likeliest = max(chances[square] for square in squares_of(chart.unfired))

    def tile(square: Square) -> Tile:
        chance = chances[square]
        shade = ceil(SHADES * (chance / likeliest)) if chance else 0
        name, suggested = lake.grid.names[square], square in verdict.suggested
        return Tile(side, name, percent(chance), shade, square in fired, suggested)

    squares = range(lake.grid.size)
    return HeatMap(lake, [lake.spot(s) if chart.fired >> s & 1 else tile(s) for s in squares])
