"""The geometry of a lake.

A square is its index in reading order (A1 is 0, B1 is 1). A set of squares is an int with one
bit per square.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from string import ascii_uppercase
from typing import TypeAlias

from app.engine.errors import Malformed
from app.engine.messages import square_named

Square: TypeAlias = int
Mask: TypeAlias = int

_SEPARATOR = r"[\s,.:/\-\u2010-\u2015]*"
_LETTER_FIRST = re.compile(rf"(?P<letter>[A-Z]){_SEPARATOR}(?P<number>[0-9]{{1,3}})")
_NUMBER_FIRST = re.compile(rf"(?P<number>[0-9]{{1,3}}){_SEPARATOR}(?P<letter>[A-Z])")


def mask_of(squares: Iterable[Square]) -> Mask:
    mask = 0
    for square in squares:
        mask |= 1 << square
    return mask


def squares_of(mask: Mask) -> list[Square]:
    """The squares of a mask, in reading order."""
    squares = []
    while mask:
        lowest = mask & -mask
        squares.append(lowest.bit_length() - 1)
        mask ^= lowest
    return squares


def first_square(mask: Mask) -> Square:
    return (mask & -mask).bit_length() - 1


def ends_of(mask: Mask) -> tuple[Square, Square]:
    """Its first and last squares, in reading order."""
    return first_square(mask), mask.bit_length() - 1


def nth_square(mask: Mask, nth: int) -> Square:
    """In reading order, from 0. Bisecting for it is quicker than listing them all."""
    later = mask.bit_count() - nth - 1
    low, high = 0, mask.bit_length()
    while high - low > 1:
        middle = (low + high) // 2
        if (mask >> middle).bit_count() > later:
            low = middle
        else:
            high = middle
    return low


class Grid:
    """Get one from `grid_of`, so that each size's tables are computed once."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.size = width * height
        self.everywhere: Mask = (1 << self.size) - 1
        self.letters = ascii_uppercase[:width]
        self.names = tuple(f"{letter}{row + 1}" for row in range(height) for letter in self.letters)
        self._squares = {name: square for square, name in enumerate(self.names)}
        left_edge = mask_of(range(0, self.size, width))
        self._off_left_edge = self.everywhere & ~left_edge
        self._off_right_edge = self.everywhere & ~(left_edge << (width - 1))

    def __reduce__(self) -> tuple[object, tuple[int, int]]:
        return grid_of, (self.width, self.height)

    def parse(self, text: str) -> Square:
        """Read a square as people type it: `B2`, ` b 2 `, `B-2`, `B02` or `2B`."""
        if text in self._squares:
            return self._squares[text]
        tidy = unicodedata.normalize("NFKC", text).strip().upper()
        match = _LETTER_FIRST.fullmatch(tidy) or _NUMBER_FIRST.fullmatch(tidy)
        if not match:
            _refuse_other_alphabets(tidy)
            raise Malformed("bad_square", "not_a_square", typed=repr(text[:12]))
        name = f"{match['letter']}{int(match['number'])}"
        if name not in self._squares:
            square, first, last = map(square_named, (name, self.names[0], self.names[-1]))
            raise Malformed("bad_square", "outside_the_lake", square=square, first=first, last=last)
        return self._squares[name]

    def names_of(self, mask: Mask) -> list[str]:
        return [self.names[square] for square in squares_of(mask)]

    def position(self, square: Square) -> tuple[int, int]:
        """Column and row, from 0."""
        return square % self.width, square // self.width

    def left_and_right(self, mask: Mask) -> Mask:
        return (mask & self._off_left_edge) >> 1 | (mask & self._off_right_edge) << 1

    def above_and_below(self, mask: Mask) -> Mask:
        return (mask >> self.width | mask << self.width) & self.everywhere

    def beside(self, mask: Mask) -> Mask:
        """The squares that share a side with the mask, and are not in it."""
        return (self.left_and_right(mask) | self.above_and_below(mask)) & ~mask

    def corners_of(self, mask: Mask) -> Mask:
        return self.above_and_below(self.left_and_right(mask))

    def with_margin(self, mask: Mask) -> Mask:
        """The mask and every square that touches it, corners included."""
        wide = mask | self.left_and_right(mask)
        return wide | self.above_and_below(wide)

    def starts_across(self, mask: Mask, length: int) -> Mask:
        """The squares from which the mask runs on to the right for `length` squares."""
        for _ in range(length - 1):
            mask &= mask >> 1 & self._off_right_edge
        return mask

    def starts_down(self, mask: Mask, length: int) -> Mask:
        for _ in range(length - 1):
            mask &= mask >> self.width
        return mask

    def box(self, columns: range, rows: range) -> Mask:
        one_row = mask_of(columns)
        return sum(one_row << row * self.width for row in rows)

    def line(self, one_end: Square, other_end: Square) -> Mask:
        """The straight run between two squares, or 0 if they share no row or column."""
        first, last = sorted((one_end, other_end))
        if first // self.width == last // self.width:
            return mask_of(range(first, last + 1))
        return 0 if (last - first) % self.width else mask_of(range(first, last + 1, self.width))

    def is_line(self, mask: Mask) -> bool:
        return mask == self.line(*ends_of(mask))

    def lies_down(self, line: Mask) -> bool:
        return bool(line & line >> self.width)


def _refuse_other_alphabets(text: str) -> None:
    """Several Cyrillic and Greek letters look just like ours, so the fault cannot be seen."""
    letters = [character for character in text[:12] if character.isalpha()]
    if len(letters) == 1:
        alphabet = unicodedata.name(letters[0], "").partition(" ")[0]
        if alphabet in ("CYRILLIC", "GREEK"):
            raise Malformed("bad_square", f"{alphabet.lower()}_letter", letter=letters[0])


@cache
def grid_of(width: int, height: int) -> Grid:
    return Grid(width, height)
