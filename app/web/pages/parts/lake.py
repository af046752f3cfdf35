"""A lake as it is drawn: marks, hulls, and whatever else is written on its squares."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from app.engine import Grid, Layout, Mask, Rules, Square, mask_of
from app.engine.naming import namesakes_before
from app.engine.shapes import Shape
from app.i18n import N_, _, cached_by_language, formats
from app.i18n.boats import boat_names

_SPOKEN_MARKS = {
    # Translators: these are read aloud after a square’s name, as in "B2, miss".
    "miss": N_("miss"),
    "hit": N_("hit"),
    "sunk": N_("sunk"),
    "unknown": N_("hit or miss"),
}


class Hull(NamedTuple):
    squares: Mask
    name: str
    state: str = "afloat"  # or wreck, proven, selected, illegal
    nth: int = 0  # how many boats of its length come before it, which decides its look
    boat: int | None = None  # its place in the fleet, which decides its paint

    @classmethod
    def of(cls, fleet: tuple[Shape, ...], boat: int, squares: Mask, state: str) -> "Hull":
        return cls(squares, boat_names(fleet)[boat], state, namesakes_before(fleet, boat), boat)


class NamedBoat(NamedTuple):
    boat: int  # its place in the fleet
    name: str


class Writing(NamedTuple):
    """What a square carries besides its mark."""

    turn: int = 0  # the number of the volley that fired at it
    boat: NamedBoat | None = None  # by a report, or by the assistant's proof
    guesses: tuple[NamedBoat | None, ...] = ()  # pencilled in. None is water
    certain: str = ""  # what the assistant has proved it to hold: "boat" or "water"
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
    island: bool

    @property
    def label(self) -> str:
        writing = self.writing
        guesses = [guess.name if guess else _("water") for guess in writing.guesses]
        parts = (
            formats.square(self.name),
            self.island and _("island"),
            self.hull or (writing.boat and writing.boat.name),
            self.mark and _(_SPOKEN_MARKS[self.mark]),
            (self.dimmed or writing.certain == "water") and _("must be water"),
            writing.certain == "boat" and _("must hold a boat"),
            writing.turn and _("turn %(turn)s", turn=writing.turn),
            self.latest and _("latest shot"),
            self.hinted and _("hint"),
            guesses and _("pencilled: %(guesses)s", guesses=formats.listed(guesses, "or")),
            writing.why,
        )
        return ", ".join(str(part) for part in parts if part)


_BLANK = Writing()


@cached_by_language(4096)
def _hulls_in_full_view(
    fleet: tuple[Shape, ...], boats: tuple[Mask, ...], wrecks: Mask
) -> tuple[Hull, ...]:
    states = ["wreck" if squares & wrecks else "afloat" for squares in boats]
    return tuple([Hull.of(fleet, n, squares, states[n]) for n, squares in enumerate(boats)])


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
    land: Mask = 0

    @classmethod
    def in_full_view(
        cls, side: str, rules: Rules, layout: Layout, fired: Mask = 0, latest: Mask = 0
    ) -> "Lake":
        """A lake whose boats are known: your own, or theirs once the game is over."""
        hits, wrecks = fired & layout.occupied, 0
        for boat in layout.boats:
            if boat & hits == boat:
                wrecks |= boat
        hulls = _hulls_in_full_view(rules.boats, layout.boats, wrecks)
        return cls(
            side, rules.grid, hulls, fired ^ hits, hits, wrecks, latest=latest, land=rules.land
        )

    def spots(self) -> Iterator[Spot]:
        return map(self.spot, range(self.grid.size))

    @property
    def detailed(self) -> Mask:
        """The squares that show more than plain water, dimmed water or a miss."""
        marked = (
            self.hits | self.unknown | self.latest | self.hinted | (self.pressed or 0) | self.land
        )
        for hull in self.hulls:
            marked |= hull.squares
        return marked | mask_of(self.writing) | self.misses & self.dimmed

    def spot(self, square: Square) -> Spot:
        bit, mark, hull = 1 << square, "", ""
        if self.misses & bit:
            mark = "miss"
        elif self.hits & bit:
            mark = "sunk" if self.wrecks & bit else "hit"
        elif self.unknown & bit:
            mark = "unknown"
        for each in self.hulls if mark != "miss" else ():
            if each.squares & bit and each.state != "illegal":
                hull = each.name
        toggles = self.pressed is not None and not mark and not self.land & bit
        return Spot(
            self.side,
            self.grid.names[square],
            self.tappable,
            mark,
            hull,
            bool(self.dimmed & bit),
            bool(self.latest & bit),
            bool(self.hinted & bit),
            bool((self.pressed or 0) & bit) if toggles else None,
            self.writing.get(square, _BLANK),
            bool(self.land & bit),
        )

    def differences(self, other: "Lake") -> Mask:
        """The squares that would be drawn differently."""
        changed = 0
        if self.hulls != other.hulls:
            changed = sum([h.squares for h in self.hulls]) ^ sum([h.squares for h in other.hulls])
        if self.writing != other.writing:
            changed |= mask_of(
                [square for square, _w in self.writing.items() ^ other.writing.items()]
            )
        return (
            changed
            | self.misses ^ other.misses
            | self.hits ^ other.hits
            | self.wrecks ^ other.wrecks
            | self.unknown ^ other.unknown
            | self.dimmed ^ other.dimmed
            | self.latest ^ other.latest
            | self.hinted ^ other.hinted
        )
