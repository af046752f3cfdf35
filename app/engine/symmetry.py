"""Turned and mirrored copies of a lake. Every copy of a fleet is equally hard to find."""

from functools import cache

from app.engine.grid import Grid, Mask, Square, mask_of, squares_of

# A symmetry is a sum of these. Rooms store them.
MIRRORED, UPSIDE_DOWN, TRANSPOSED = 1, 2, 4


def symmetries(grid: Grid, fixed: Mask = 0) -> list[int]:
    """Those that keep the lake's shape, and leave the `fixed` squares where they are."""
    every = range(8 if grid.width == grid.height else 4)
    return [symmetry for symmetry in every if image_of(fixed, grid, symmetry) == fixed]


def image_of(mask: Mask, grid: Grid, symmetry: int) -> Mask:
    images = square_images(grid, symmetry)
    return mask_of(images[square] for square in squares_of(mask))


@cache
def square_images(grid: Grid, symmetry: int) -> tuple[Square, ...]:
    """Where each square goes. A transposed lake has its width and height exchanged."""

    def image(square: Square) -> Square:
        column, row = grid.position(square)
        if symmetry & MIRRORED:
            column = grid.width - 1 - column
        if symmetry & UPSIDE_DOWN:
            row = grid.height - 1 - row
        return column * grid.height + row if symmetry & TRANSPOSED else row * grid.width + column

    return tuple(map(image, range(grid.size)))
