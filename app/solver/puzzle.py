"""A position as a covering puzzle, packed into machine words for the search.

The puzzle has *needs*, each with a count: the position's demands, then one for each kind of boat.
Boats of a kind have the same places left, so they are placed as a set and told apart only in the
final count. A layout is a set of places that do not clash and that meet every need exactly.
"""

from collections import Counter
from itertools import pairwise
from math import factorial, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.solver.places import Flags, Floats, Indices
from app.solver.position import Position

Words: TypeAlias = NDArray[np.uint64]  # word × item, so that each word's row is contiguous

_WORD = 64


class Tally:
    """Packs the count of every need into words, each under a guard bit.

    Subtracting a place's claims clears a guard exactly when it takes more than is needed.
    """

    def __init__(self, counts: list[int]) -> None:
        offsets, end = [], 0
        for count in counts:
            width = count.bit_length() + 1
            if end % _WORD + width > _WORD:
                end += -end % _WORD
            offsets.append(end)
            end += width
        self.word, shift = np.divmod(offsets, _WORD)
        self.shift = shift.astype(np.uint64)
        self.limit = np.array([(1 << count.bit_length()) - 1 for count in counts], np.uint64)
        self.guards = self.pack(self.limit[None, :] + np.uint64(1))
        self.full = self.pack(np.array([counts])) | self.guards
        self._need_at_bit = np.searchsorted(offsets, np.arange(end + _WORD + 1), "right") - 1

    def pack(self, counts: NDArray[np.number]) -> Words:
        shifted = counts.astype(np.uint64) << self.shift
        words = range(self.word[-1] + 1)
        return np.array([shifted[:, self.word == word].sum(axis=1) for word in words], np.uint64)

    def first_unmet(self, tallies: Words) -> tuple[Indices, Words]:
        """For each tally, the first need that is not met yet, and how much of it is missing."""
        unmet = tallies ^ self.guards
        bits, start = unmet[-1], _WORD * (len(unmet) - 1)
        for word in reversed(range(len(unmet) - 1)):
            earlier = unmet[word] != 0
            bits = np.where(earlier, unmet[word], bits)
            start = np.where(earlier, _WORD * word, start)  # type: ignore[assignment]
        trailing_zeros = np.bitwise_count(~bits & (bits - np.uint64(1))).astype(np.intp)
        need = self._need_at_bit[start + trailing_zeros]
        return need, bits >> self.shift[need] & self.limit[need]


class Puzzle:
    """The places are sorted by the first need that they meet."""

    def __init__(self, position: Position) -> None:
        table = position.table
        self.squares = table.grid.size
        self.boats = len(table.fleet)
        self.has_demands = len(position.demands) > 0
        kinds = _kinds(position)
        self.orderings = prod(factorial(count) for count in kinds.values())
        of_kind = position.boat[:, None] == np.array(list(kinds))
        demands = np.argsort(position.claims.sum(axis=0) / position.demands, kind="stable")
        claims = np.column_stack([position.claims[:, demands], of_kind])
        counts = np.concatenate([position.demands[demands], list(kinds.values())]).astype(int)

        usable = (of_kind.any(axis=1) & (claims <= counts).all(axis=1)).nonzero()[0]
        first_need = (claims[usable] > 0).argmax(axis=1)
        order = np.argsort(first_need, kind="stable")
        chosen, first_need = usable[order], first_need[order]
        claims, rows = claims[chosen], position.rows[chosen]

        self.tally = Tally(counts.tolist())
        self.takes = self.tally.pack(claims)
        self.first_claim: Floats = claims[np.arange(len(claims)), first_need].astype(float)
        self.option_count = np.bincount(first_need, minlength=len(counts))
        self.option_start = self.option_count.cumsum() - self.option_count
        self.cover = _words(table.cover[rows])
        self.berth = _words(table.berth[rows])
        self.promise = _promise(claims, counts, len(demands))
        self.slack, self.waste = _slack(claims, counts, len(demands))


def _kinds(position: Position) -> dict[int, int]:
    """One boat of each kind, with how many there are; those with the least room come first."""
    table = position.table
    edges = np.searchsorted(position.boat, range(len(table.fleet) + 1))
    first_like: dict[tuple[int, bytes], int] = {}
    kinds: Counter[int] = Counter()
    for boat, (start, stop) in enumerate(pairwise(edges)):
        places = position.rows[start:stop] - table.starts[boat]
        kinds[first_like.setdefault((table.fleet[boat], places.tobytes()), boat)] += 1
    room = np.diff(edges)
    return {b: kinds[b] for b in sorted(kinds, key=lambda b: room[b] / table.fleet[b])}


def _promise(claims: Floats, counts: Indices, demands: int) -> Floats:
    """A guess at the factor by which taking each place changes the number of ways to finish.

    It only steers the sampling, so a bad guess costs accuracy but brings no bias.
    """
    of_demand, of_kind = claims[:, :demands].astype(float), claims[:, demands:].astype(float)
    idle = ~of_demand.any(axis=1)
    chance = of_kind @ (counts[demands:] / (idle @ of_kind + 1))
    met_by_luck = np.clip(chance @ of_demand / counts[:demands], 0.05, 1)
    promise: Floats = chance * np.exp(of_demand @ -np.log(met_by_luck))
    return promise


def _slack(claims: Floats, counts: Indices, demands: int) -> tuple[int, Indices]:
    """How much more the boats could claim than is demanded, and how much each place forgoes."""
    claimed = claims[:, :demands].sum(axis=1).astype(np.intp)
    of_kind = claims[:, demands:].astype(np.intp)
    most = (claimed[:, None] * of_kind).max(axis=0, initial=0)
    return int(most @ counts[demands:] - counts[:demands].sum()), of_kind @ most - claimed


def _words(flags: Flags) -> Words:
    padded = np.zeros((len(flags), flags.shape[1] + -flags.shape[1] % _WORD), np.bool_)
    padded[:, : flags.shape[1]] = flags
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little").view("<u8").T)
