"""A rent for each square of the board, which shows how tight a packing must be.

Tiles share no square, so together they pay at most the rent of the whole board. If the fleet's
cheapest places already cost more, it does not fit. That holds for any rents that are not negative,
so rounding errors here can weaken the bound but never falsify it.

The most telling rents are the dual solution of a linear programme: how many times over does the
fleet fit, if tiles may be laid in fractions?
"""

import numpy as np

from app.engine.grid import Grid
from app.engine.linear import shadow_prices
from app.engine.tiles import Puzzle, Tile

_BOARD_RENT = 10**9  # whole numbers keep the search's sums exact


def rents_for(puzzle: Puzzle) -> list[int]:
    """In reading order. Mirror images share a rent, which makes the programme a quarter as big."""
    groups = np.array([_mirror_group(puzzle.board, square) for square in range(puzzle.board.size)])
    group_sizes = np.bincount(groups)
    tiles = [
        tile
        for length in puzzle.lengths
        for tile in puzzle.tiles(length)
        if _is_top_left(puzzle, tile)
    ]
    # One unknown for the amount of each tile, and a last one for the number of whole fleets.
    crowding = np.zeros((len(group_sizes), len(tiles) + 1))
    for index, tile in enumerate(tiles):
        crowding[:, index] = np.bincount(groups[puzzle.squares(tile)], minlength=len(group_sizes))
    shortfall = [
        [*(-(tile.length == length) for tile in tiles), puzzle.fleet.count(length)]
        for length in puzzle.lengths
    ]
    prices = shadow_prices(
        np.vstack([crowding / group_sizes[:, None], shortfall]),
        np.concatenate([np.ones(len(group_sizes)), np.zeros(len(shortfall))]),
    )[: len(group_sizes)]
    return [int(rent) for rent in (prices / prices.sum() / group_sizes * _BOARD_RENT)[groups]]


def _mirror_group(board: Grid, square: int) -> int:
    column, row = board.position(square)
    column, row = min(column, board.width - 1 - column), min(row, board.height - 1 - row)
    return row * ((board.width + 1) // 2) + column


def _is_top_left(puzzle: Puzzle, tile: Tile) -> bool:
    columns, rows = puzzle.extent(tile.length, tile.down)
    board = puzzle.board
    return 2 * tile.column + columns <= board.width and 2 * tile.row + rows <= board.height
