"""A lake as it is drawn: marks, hulls, and whatever else is written on its squares."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from app.engine.grid import Grid, Mask, Square, mask_of
from app.engine.layout import Layout
from app.engine.names import boat_names
from app.engine.rules import Rules

_SPOKEN_MARKS = {"miss": "miss", "hit": "hit", "sunk": "sunk", "unknown": "hit or miss"}


class Hull(NamedTuple):
    squares: Mask
    name: str
    state: str = "afloat"  # or wreck, selected, illegal


class Writing(NamedTuple):
    """What a square carries besides its mark."""

    turn: int = 0  # the number of the volley that fired at it
    landing: int = 0  # its place in the opponent's last turn, from 1
    boat: str = ""  # the boat that the report named
    guess: str = ""  # pencilled in: a boat's name, or "water"
    certain: str = ""  # by the assistant: a boat's name, "boat" or "water"
    why: str = ""


class Spot(NamedTuple):
    """All that a square's markup depends on, so that the markup can be cached."""

    side: str
    name: str
    tappable: bool
    mark: str
    hull: str
    dimmed: bool
    latest: bool
    hinted: bool
    pressed: bool | None  # None where squares are not toggles
    writing: Writing

    @property
    def label(self) -> str:
        writing = self.writing
        parts = (
            self.name,
            self.hull or writing.boat,
            _SPOKEN_MARKS.get(self.mark),
            self.dimmed and "must be water",
            writing.turn and f"turn {writing.turn}",
            self.latest and "latest shot",
            self.hinted and "hint",
            writing.guess and f"pencilled: {writing.guess}",
            writing.certain and f"certain: {writing.certain}. {writing.why}",
        )
        return ", ".join(str(part) for part in parts if part)


_BLANK = Writing()


class Lake(NamedTuple):
    side: str  # yours or theirs
    grid: Grid
    hulls: tuple[Hull, ...] = ()
    misses: Mask = 0
    hits: Mask = 0
    wrecks: Mask = 0
    unknown: Mask = 0
    dimmed: Mask = 0
    latest: Mask = 0
    hinted: Mask = 0
    pressed: Mask | None = None
    tappable: bool = False
    writing: Mapping[Square, Writing] = MappingProxyType({})

    @classmethod
    def in_full_view(cls, side: str, rules: Rules, layout: Layout, fired: Mask = 0) -> "Lake":
        """A lake whose boats are known: your own, or theirs once the game is over."""
        hulls, wrecks = [], 0
        for boat, name in zip(layout.boats, boat_names(rules.fleet), strict=True):
            afloat = boat & ~fired
            hulls.append(Hull(boat, name, "afloat" if afloat else "wreck"))
            wrecks |= 0 if afloat else boat
        occupied = layout.occupied
        return cls(side, rules.grid, tuple(hulls), fired & ~occupied, fired & occupied, wrecks)

    def spots(self) -> Iterator[Spot]:
        return map(self.spot, range(self.grid.size))

    def spot(self, square: Square) -> Spot:
        bit = 1 << square
        mark = self._mark(bit)
        toggles = self.pressed is not None and not mark
        return Spot(
            self.side,
            self.grid.names[square],
            self.tappable,
            mark,
            self._hull_name(bit),
            bool(self.dimmed & bit),
            bool(self.latest & bit),
            bool(self.hinted & bit),
            bool((self.pressed or 0) & bit) if toggles else None,
            self.writing.get(square, _BLANK),
        )

    def _mark(self, bit: Mask) -> str:
        if self.misses & bit:
            return "miss"
        if self.hits & bit:
            return "sunk" if self.wrecks & bit else "hit"
        return "unknown" if self.unknown & bit else ""

    def _hull_name(self, bit: Mask) -> str:
        for hull in self.hulls:
            if hull.squares & bit and hull.state != "illegal":
                return hull.name
        return ""

    def differences(self, other: "Lake") -> Mask:
        """The squares that would be drawn differently, their hulls aside."""
        rewritten = self.writing.items() ^ other.writing.items()
        return (
            mask_of([square for square, _ in rewritten])
            | self.misses ^ other.misses
            | self.hits ^ other.hits
            | self.wrecks ^ other.wrecks
            | self.unknown ^ other.unknown
            | self.dimmed ^ other.dimmed
            | self.latest ^ other.latest
            | self.hinted ^ other.hinted
        )
