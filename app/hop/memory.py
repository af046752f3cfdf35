"""What Master remembers of one player's finished games on one size of lake.

A memory is at most `MEMORY_BYTES` of ASCII: `FLEET FLEET ...|HUNT HUNT ...`, oldest first. A square
is two letters, for its column and row. A hunt lists its shots, and a fleet its boats: one that
lies straight by its two ends, and any other by all its squares, in brackets.

Stored games hold memories, so this format must stay readable.
"""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from string import ascii_lowercase
from typing import NamedTuple, TypeAlias

import numpy as np

from app.engine import Chart, Grid, Layout, Mask, Square, mask_of, squares_of
from app.engine.grid import ends_of
from app.engine.symmetry import symmetries
from app.solver.places import Floats, flags_of_each

Hunt: TypeAlias = tuple[Square, ...]  # a game's shots in order, less those beside an earlier hit

_FLEET_BYTES, _HUNT_BYTES = 420, 600  # the usual fleet twenty times, and three to ten hunts
MEMORY_BYTES = _FLEET_BYTES + _HUNT_BYTES + 1
_BOAT = re.compile(rb"\([a-z]+\)|[a-z]{4}")
_LONGEST_HUNT = 99
_FEWEST_SHARED = 10  # squares, for two hunts to be compared
_SAME_ORDER = 0.8  # the share of pairs of squares that two hunts must take in the same order
_FEWEST_BOATS_FOR_A_TRAIT = 3
_ALIGNMENTS = 8
_EARLY_SHARE = 0.15  # of the lake's squares


class Habit(StrEnum):
    """What Master may say that he noticed, the most striking first. The values are stored."""

    SAME_FLEET = "same_fleet"  # as in any remembered game
    TURNED_FLEET = "turned_fleet"
    SHORE = "shore"  # this and the rest hold of this game and of the one before
    ONE_SIDE = "one_side"
    HUDDLE = "huddle"
    ONE_WAY = "one_way"
    SAME_HUNT = "same_hunt"


class Memory(NamedTuple):
    """Oldest first."""

    grid: Grid
    fleets: tuple[Layout, ...]
    hunts: tuple[Hunt, ...]

    def hiding_map(self) -> Floats:
        """For each square, the share of the fleets that had a boat on it."""
        return self._shares([fleet.occupied for fleet in self.fleets])

    def firing_map(self) -> Floats:
        """For each square, the share of the hunts that tried it early."""
        early = round(_EARLY_SHARE * self.grid.size)
        return self._shares([mask_of(hunt[:early]) for hunt in self.hunts])

    def _shares(self, masks: list[Mask]) -> Floats:
        shares: Floats = flags_of_each(masks or [0], self.grid.size).mean(axis=0)
        return shares

    @property
    def hunts_in_one_order(self) -> bool:
        return len(self.hunts) > 1 and same_order(self.hunts[-2], self.hunts[-1])

    def hunting_order(self) -> list[Square]:
        """The squares of the hunts that agree with the last one, first to last."""
        return _merged([hunt for hunt in self.hunts if same_order(hunt, self.hunts[-1])])


def remember(memory: bytes, fleet: Layout, shots: Chart) -> bytes:
    """Add a finished game: where the player hid, and the chart of the shots that they fired."""
    grid = shots.rules.grid
    boats = b"".join([_write_boat(grid, boat) for boat in fleet.boats])
    return merge_memories(memory, boats + b"|" + _letters(grid, hunt_of(shots)))


def merge_memories(older: bytes, newer: bytes) -> bytes:
    """Both are of the same lake. The oldest games are forgotten when there is no room."""
    (old_fleets, old_hunts), (fleets, hunts) = _split(older), _split(newer)
    kept = _newest(old_fleets + fleets, _FLEET_BYTES), _newest(old_hunts + hunts, _HUNT_BYTES)
    return b"|".join(kept)


def recall(memory: bytes, grid: Grid) -> Memory:
    fleets, hunts = _split(memory)
    return Memory(
        grid,
        tuple(
            Layout(tuple(_read_boat(grid, text) for text in _BOAT.findall(word))) for word in fleets
        ),
        tuple(_squares(grid, word) for word in hunts),
    )


def noticed(memory: bytes, fleet: Layout, shots: Chart) -> Habit | None:
    """What a finished game has in common with those in `memory`, which came before it."""
    grid, fleets, hunts = recall(memory, shots.rules.grid)
    if not fleets:
        return None
    seen = {frozenset(earlier.boats) for earlier in fleets}
    itself, *turned = (frozenset(image.boats) for image in images_of(grid, fleet))
    found = {habit for habit, _ in _traits(grid, fleet) & _traits(grid, fleets[-1])}
    if itself in seen:
        found.add(Habit.SAME_FLEET)
    if seen.intersection(turned):
        found.add(Habit.TURNED_FLEET)
    if hunts and same_order(hunts[-1], hunt_of(shots)):
        found.add(Habit.SAME_HUNT)
    return next((habit for habit in Habit if habit in found), None)


def _traits(grid: Grid, fleet: Layout) -> set[tuple[Habit, str]]:
    """The habits that a fleet shows, each with its variety."""
    if sum(boat.bit_count() > 1 for boat in fleet.boats) < _FEWEST_BOATS_FOR_A_TRAIT:
        return set()
    columns, rows = zip(*map(grid.position, squares_of(fleet.occupied)), strict=True)
    left, right, top, bottom = min(columns), max(columns) + 1, min(rows), max(rows) + 1
    inland = mask_of(s for s in range(grid.size) if grid.with_margin(1 << s).bit_count() == 9)
    longer = [boat for boat in fleet.boats if boat.bit_count() > 1]
    ways = {grid.lies_down(boat) if grid.is_line(boat) else None for boat in longer}
    traits = {
        (Habit.SHORE, ""): all(boat & ~inland for boat in fleet.boats),
        (Habit.ONE_SIDE, "left"): right <= grid.width / 2,
        (Habit.ONE_SIDE, "right"): left >= grid.width / 2,
        (Habit.ONE_SIDE, "top"): bottom <= grid.height / 2,
        (Habit.ONE_SIDE, "bottom"): top >= grid.height / 2,
        (Habit.HUDDLE, ""): right - left <= 0.7 * grid.width and bottom - top <= 0.7 * grid.height,
        (Habit.ONE_WAY, "across"): ways == {False},
        (Habit.ONE_WAY, "down"): ways == {True},
    }
    return {trait for trait, shown in traits.items() if shown}


def images_of(grid: Grid, fleet: Layout) -> list[Layout]:
    """The fleet itself, and then each way of turning or mirroring it that fits the lake."""
    return [fleet.image(grid, symmetry) for symmetry in symmetries(grid)]


def hunt_of(shots: Chart) -> Hunt:
    hunt: list[Square] = []
    hits = 0
    for report in shots.reports:
        follow_ups = shots.rules.onward(hits)
        hunt += [square for square in report.squares if not follow_ups >> square & 1]
        hits |= report.volley & shots.hits
    return tuple(hunt[:_LONGEST_HUNT])


def same_order(one: Hunt, other: Hunt) -> bool:
    """Whether the hunts share most of the shorter one's squares, and Kendall's tau is high."""
    turns = np.array([other.index(square) for square in one if square in other])
    if len(turns) < max(_FEWEST_SHARED, min(len(one), len(other)) / 2):
        return False
    agreeing = np.triu(turns[:, None] < turns).sum()
    return bool(agreeing >= _SAME_ORDER * len(turns) * (len(turns) - 1) / 2)


def _merged(hunts: Sequence[Hunt]) -> list[Square]:
    """One order for hunts that each skipped different squares: every hunt re-sorts its own."""
    turn = {square: float(number) for hunt in hunts for number, square in enumerate(hunt)}
    for hunt in list(hunts) * _ALIGNMENTS:
        for square, in_order in zip(hunt, sorted(turn[s] for s in hunt), strict=True):
            turn[square] = (turn[square] + in_order) / 2
    return sorted(turn, key=turn.__getitem__)


def _split(memory: bytes) -> tuple[list[bytes], list[bytes]]:
    fleets, _, hunts = memory.partition(b"|")
    return fleets.split(), hunts.split()


def _newest(words: list[bytes], room: int) -> bytes:
    while len(text := b" ".join(words)) > room:
        words = words[1:]
    return text


def _letters(grid: Grid, squares: Iterable[Square]) -> bytes:
    return "".join([ascii_lowercase[n] for s in squares for n in grid.position(s)]).encode()


def _squares(grid: Grid, letters: bytes) -> tuple[Square, ...]:
    numbers = [letter - ord("a") for letter in letters]
    columns, rows = numbers[::2], numbers[1::2]
    return tuple(row * grid.width + column for column, row in zip(columns, rows, strict=True))


def _write_boat(grid: Grid, boat: Mask) -> bytes:
    if grid.is_line(boat):
        return _letters(grid, ends_of(boat))
    return b"(%b)" % _letters(grid, squares_of(boat))


def _read_boat(grid: Grid, text: bytes) -> Mask:
    squares = _squares(grid, text.strip(b"()"))
    return mask_of(squares) if text.startswith(b"(") else grid.line(*squares)
