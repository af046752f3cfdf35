"""Every place of every boat of a fleet, numbered so that a set of places is one int."""

from functools import lru_cache, reduce
from itertools import accumulate, pairwise
from operator import and_
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.engine import PRESETS, Grid, Mask, Rules, squares_of
from app.engine.shapes import Shape

PlaceSet: TypeAlias = int  # one bit per row of a `PlaceTable`
Indices: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.floating]
Flags: TypeAlias = NDArray[np.bool_]


class PlaceTable:
    """One row per boat and place, boat by boat in fleet order. Get one from `table_of`."""

    def __init__(self, grid: Grid, water: Mask, boats: tuple[Shape, ...], touching: bool) -> None:
        self.grid, self.boats = grid, boats
        places = {shape: shape.places_within(grid, water) for shape in boats}
        self.masks = [place for shape in boats for place in places[shape]]
        self.berths = self.masks if touching else [grid.with_margin(m) for m in self.masks]
        counts = [len(places[shape]) for shape in boats]
        self.starts = [0, *accumulate(counts)]
        self.of_boat = [(1 << stop) - (1 << start) for start, stop in pairwise(self.starts)]
        self.everything: PlaceSet = sum(self.of_boat)
        self.boat: Indices = np.repeat(np.arange(len(boats)), counts)
        self.cover = flags_of_each(self.masks, grid.size)
        self.berth = self.cover if touching else flags_of_each(self.berths, grid.size)
        # For each square: the places on it, and those that would have to keep it empty.
        self.on = [bits_of(column) for column in self.cover.T]
        self.next_to = [bits_of(column) for column in (self.berth & ~self.cover).T]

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

    def masks_by_boat(self, places: PlaceSet) -> tuple[tuple[Mask, ...], ...]:
        rows = [squares_of(places & own) for own in self.of_boat]
        return tuple(tuple(self.masks[row] for row in own) for own in rows)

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


_PRESET_TABLES = {lake: PlaceTable(*lake) for lake in set(map(_lake_of, PRESETS.values()))}
_house_table = lru_cache(maxsize=8)(PlaceTable)  # the largest takes about 12 MB
