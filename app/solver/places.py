"""Every place of every boat of a fleet, numbered so that a set of places is one int."""

from functools import reduce
from itertools import accumulate, pairwise
from operator import and_, attrgetter
from typing import TypeAlias

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from app.engine import PRESETS, Grid, Mask, Rules, squares_of
from app.engine.shapes import Shape

PlaceSet: TypeAlias = int  # one bit per row of a `PlaceTable`
Indices: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.floating]
Flags: TypeAlias = NDArray[np.bool_]

_ALL = slice(None)
_MOST_BYTES_KEPT = 100_000_000  # the largest table takes about 60 MB, and most take under 5


class PlaceTable:
    """One row per boat and place, boat by boat in fleet order. Get one from `table_of`.

    Like boats have the same places, so the larger arrays hold each *distinct* place once.
    """

    def __init__(self, grid: Grid, water: Mask, boats: tuple[Shape, ...], touching: bool) -> None:
        self.grid, self.water, self.boats = grid, water, boats
        masks: list[Mask] = []
        self.spans: dict[Shape, slice] = {}  # of the distinct places
        for shape in dict.fromkeys(boats):
            own = shape.places_within(grid, water)
            self.spans[shape] = slice(len(masks), len(masks) + len(own))
            masks += own
        berths = masks if touching else [grid.with_margin(mask) for mask in masks]
        self.distinct_cover = flags_of_each(masks, grid.size)
        self.distinct_berth = flags_of_each(berths, grid.size)

        spans = [self.spans[shape] for shape in boats]
        counts = [span.stop - span.start for span in spans]
        self.masks = [mask for span in spans for mask in masks[span]]
        self.berths = [berth for span in spans for berth in berths[span]]
        self.starts = [0, *accumulate(counts)]
        self.of_boat = [(1 << stop) - (1 << start) for start, stop in pairwise(self.starts)]
        self.everything: PlaceSet = sum(self.of_boat)
        self.boat: Indices = np.repeat(np.arange(len(boats)), counts)
        self.distinct: Indices = np.concatenate([np.arange(s.start, s.stop) for s in spans])
        # For each square: the places on it, and those that would have to keep it empty.
        self.on = self._by_square(self.distinct_cover)
        self.next_to = self._by_square(self.distinct_berth & ~self.distinct_cover)

    def _by_square(self, flags: Flags) -> list[PlaceSet]:
        own = {
            shape: list(map(bits_of, flags[span].T.copy())) for shape, span in self.spans.items()
        }
        parts = list(zip(map(own.__getitem__, self.boats), self.starts, strict=False))
        return [sum([sets[s] << start for sets, start in parts]) for s in range(self.grid.size)]

    @property
    def nbytes(self) -> int:
        """Roughly."""
        rows, distinct, squares = len(self.masks), len(self.distinct_cover), self.grid.size
        return rows * (32 + squares // 4) + distinct * (150 + 2 * squares)

    def cover(self, rows: Indices | slice = _ALL) -> Flags:
        """Place × square."""
        return self.distinct_cover.take(self.distinct[rows], axis=0)

    def berth(self, rows: Indices | slice = _ALL) -> Flags:
        return self.distinct_berth.take(self.distinct[rows], axis=0)

    def on_any(self, squares: Mask) -> PlaceSet:
        return _union(self.on, squares)

    def on_all(self, squares: Mask) -> PlaceSet:
        return reduce(and_, [self.on[square] for square in squares_of(squares)], self.everything)

    def next_to_any(self, squares: Mask) -> PlaceSet:
        return _union(self.next_to, squares)

    def by_overlap(self, squares: Mask) -> list[PlaceSet]:
        """Item `n` holds the places that cover exactly `n` of the squares."""
        exactly = [self.everything]
        for square in squares_of(squares):
            on = self.on[square]
            exactly = [
                same & ~on | fewer & on
                for same, fewer in zip([*exactly, 0], [0, *exactly], strict=True)
            ]
        return exactly

    def rows(self, places: PlaceSet) -> Indices:
        return flags_of(places, len(self.masks)).nonzero()[0]

    def squares_under(self, places: PlaceSet) -> Mask:
        return sum([1 << square for square, on in enumerate(self.on) if on & places])


def table_of(rules: Rules) -> PlaceTable:
    lake = _lake_of(rules)
    return _PRESET_TABLES.get(lake) or _house_table(*lake)


def has_preset_table(rules: Rules) -> bool:
    """Whether `table_of` never has to build these rules' table, since a preset has the same."""
    return _lake_of(rules) in _PRESET_TABLES


def _lake_of(rules: Rules) -> tuple[Grid, Mask, tuple[Shape, ...], bool]:
    return rules.grid, rules.water, rules.boats, rules.touching


def flags_of(bits: int, size: int) -> Flags:
    packed = np.frombuffer(bits.to_bytes((size + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(np.bool_)


def flags_of_each(masks: list[Mask], size: int) -> Flags:
    width = (size + 7) // 8
    packed = np.frombuffer(b"".join([mask.to_bytes(width, "little") for mask in masks]), np.uint8)
    return np.unpackbits(packed.reshape(-1, width), 1, size, "little").view(np.bool_)


def bits_of(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _union(sets: list[PlaceSet], squares: Mask) -> PlaceSet:
    places = 0
    while squares:
        square = squares.bit_length() - 1
        places |= sets[square]
        squares ^= 1 << square
    return places


# Hard plays these on the event loop. Those of shaped boats are larger, and stay in the workers.
_PRESET_TABLES = {
    lake: PlaceTable(*lake) for lake in {_lake_of(r) for r in PRESETS.values() if r.all_straight}
}


@cached(LRUCache(_MOST_BYTES_KEPT, getsizeof=attrgetter("nbytes")))
def _house_table(grid: Grid, water: Mask, boats: tuple[Shape, ...], touching: bool) -> PlaceTable:
    return PlaceTable(grid, water, boats, touching)
