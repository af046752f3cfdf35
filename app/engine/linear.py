"""A small solver for linear programmes.

It keeps clear of `@` and `np.linalg`: on a busy machine their threads wait for one another, and
turn hundredths of a second into seconds.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_MOST_ROUNDS = 40
_CLOSE_ENOUGH = 1e-4
_SMALLEST_PIVOT = 1e-12


class _SparseMatrix:
    def __init__(self, dense: Floats) -> None:
        self._dense = dense
        self._used = [np.flatnonzero(row) for row in dense]
        self._blocks = [dense[:, used] for used in self._used]

    def times(self, vector: Floats) -> Floats:
        return np.asarray(np.einsum("ij,j", self._dense, vector))

    def transpose_times(self, vector: Floats) -> Floats:
        return np.asarray(np.einsum("ij,i", self._dense, vector))

    def scaled_square(self, scale: Floats) -> Floats:
        """`matrix @ diag(scale) @ matrix.T`"""
        rows = zip(self._dense * scale, self._used, self._blocks, strict=True)
        return np.array([np.einsum("ij,j", block, row[used]) for row, used, block in rows])


def shadow_prices(usage: Floats, limits: Floats) -> Floats:
    """The dual of: make the last of `x >= 0` as large as `usage @ x <= limits` allows.

    A primal-dual interior-point method. Unlike the simplex method, it puts a price on every limit
    that has one in any optimum.
    """
    matrix = _SparseMatrix(np.hstack([np.eye(len(limits)), usage]))
    gain = np.zeros(sum(usage.shape))
    gain[-1] = 1
    amounts, losses, prices = np.ones_like(gain), np.ones_like(gain), np.zeros_like(limits)
    for _ in range(_MOST_ROUNDS):
        gap = (amounts * losses).sum()
        if gap < _CLOSE_ENOUGH:
            break
        scale = amounts / losses
        to_centre = 0.2 * gap / len(gain) / amounts - losses
        dual_error = matrix.transpose_times(prices) - gain - losses
        excess = matrix.times(amounts + scale * (to_centre - dual_error)) - limits
        price_step = _solve(matrix.scaled_square(scale), excess)
        loss_step = matrix.transpose_times(price_step) + dual_error
        amount_step = scale * (to_centre - loss_step)
        amounts += _stride(amounts, amount_step) * amount_step
        stride = _stride(losses, loss_step)
        losses += stride * loss_step
        prices += stride * price_step
    return losses[: len(limits)]  # these converge on the prices, and are always positive


def _stride(values: Floats, step: Floats) -> float:
    """How much of the step keeps every value positive."""
    return 0.95 / max(0.95, float((-step / values).max()))


def _solve(positive_definite: Floats, target: Floats) -> Floats:
    """Gauss-Jordan elimination, which needs no row swaps for such a matrix."""
    table = np.column_stack([positive_definite, target])
    for index in range(len(target)):
        pivot_row = table[index, index:] / max(table[index, index], _SMALLEST_PIVOT)
        table[:, index:] -= table[:, index, None] * pivot_row
        table[index, index:] = pivot_row
    return table[:, -1]
