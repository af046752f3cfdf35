"""The search for a packing: cover the first free square with a tile's corner, or waste it."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from app.engine.grid import Mask, Square, first_square, mask_of, squares_of
from app.engine.tiles import Puzzle, Tile

# The boats still waiting are counted in one int, with four bits for each length.
_COUNT_BITS = 4
_COUNT_MASK = (1 << _COUNT_BITS) - 1


class OutOfSteps(Exception):
    """The search stopped early, which says nothing about whether the fleet fits."""


class _Option(NamedTuple):
    tile: Tile
    mask: Mask
    above: Mask  # what the tile would slide onto, were it one row higher
    surcharge: int  # its rent, beyond that of the cheapest place for its length
    count_shift: int


class Tiling:
    """Remembers its dead ends, so each `run` builds on the ones before."""

    def __init__(self, puzzle: Puzzle, rents: Sequence[int]) -> None:
        self.puzzle = puzzle
        self._rents = rents
        self._spare_rent = sum(rents)
        self._options: list[list[_Option]] = [[] for _ in rents]  # by their top left square
        for length in puzzle.lengths:
            self._add_options(length)
        self._dead_ends: set[tuple[Mask, int]] = set()

    def _add_options(self, length: int) -> None:
        places = {tile: self.puzzle.squares(tile) for tile in self.puzzle.tiles(length)}
        rents = {tile: self._rent_of(squares) for tile, squares in places.items()}
        cheapest = min(rents.values())
        self._spare_rent -= cheapest * self.puzzle.fleet.count(length)
        for tile, squares in places.items():
            mask = mask_of(squares)
            above = mask >> self.puzzle.board.width & ~mask if tile.row else mask
            option = _Option(tile, mask, above, rents[tile] - cheapest, length * _COUNT_BITS)
            self._options[squares[0]].append(option)

    def _rent_of(self, squares: list[Square]) -> int:
        return sum([self._rents[square] for square in squares])

    def run(self, steps: int, rng: Random) -> list[Tile] | None:
        """A packing, or None when there is none. Raises `OutOfSteps` if it cannot tell."""
        self._steps_left = steps
        # Long boats are the hard ones to fit, so they tend to go first.
        self._rank = {
            (length, down): -(length + 1) * rng.uniform(0.4, 1)
            for length in self.puzzle.lengths
            for down in (False, True)
        }
        self._ranked: dict[Square, list[_Option]] = {}
        waiting = sum(1 << length * _COUNT_BITS for length in self.puzzle.fleet)
        free = self.puzzle.board.everywhere
        return self._fill(free, 0, waiting, self.puzzle.spare_squares, self._spare_rent)

    def _options_at(self, square: Square) -> list[_Option]:
        if square not in self._ranked:
            self._ranked[square] = sorted(
                self._options[square],
                key=lambda option: self._rank[option.tile.length, option.tile.down],
            )
        return self._ranked[square]

    def _fill(
        self, free: Mask, wasted: Mask, waiting: int, spare_squares: int, spare_rent: int
    ) -> list[Tile] | None:
        if not waiting:
            return []
        shortest = first_square(waiting) // _COUNT_BITS
        lost = free & ~self.puzzle.within_reach(free, shortest)
        tried = []
        while (spare_squares := spare_squares - lost.bit_count()) >= 0:
            free, wasted = free ^ lost, wasted | lost
            spare_rent -= self._rent_of(squares_of(lost))
            if spare_rent < 0 or (free, waiting) in self._dead_ends:
                break
            self._take_a_step()
            square = first_square(free)
            for tile, mask, above, surcharge, count_shift in self._options_at(square):
                if (
                    waiting >> count_shift & _COUNT_MASK
                    and surcharge <= spare_rent
                    and mask & free == mask
                    and above & wasted != above  # else the tile has been tried a row higher
                ):
                    others = waiting - (1 << count_shift)
                    rest = self._fill(
                        free ^ mask, wasted, others, spare_squares, spare_rent - surcharge
                    )
                    if rest is not None:
                        return [tile, *rest]
            tried.append((free, waiting))
            lost = 1 << square
        self._dead_ends.update(tried)
        return None

    def _take_a_step(self) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise OutOfSteps
