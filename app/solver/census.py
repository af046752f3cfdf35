"""Counting the layouts that fit a position: all of them where they are few, or else a fair sample.

The position becomes an exact-cover problem. It has *needs*, each with a count: the position's
demands, then one for each kind of boat. Boats of a kind have the same places left, so they are
placed as a set and told apart only in the final count. A layout is a set of places that do not
clash and that meet every need exactly.

The search is breadth-first, in machine words: each partial layout grows by every place that helps
its first unmet need. A need of two or more can be met in several orders, so a place passes on only
its share of the weight, and the orders of one layout add up to exactly one. When the partial
layouts are too many, it goes on as sequential importance sampling, with systematic resampling.
"""

from collections import Counter
from itertools import pairwise
from math import factorial, prod
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.engine.shapes import Shape
from app.solver.places import Flags, Floats, Indices
from app.solver.position import Position

Words: TypeAlias = NDArray[np.uint64]  # word × item, so that each word's row is contiguous

_WORD = 64
_CROWDING = 0.8  # the ways to finish go about as the free places, to this power for each boat
_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_NTH_BIT = np.argsort(1 - _BITS_OF_BYTE, axis=1, kind="stable").ravel()
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class PackedCounts:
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

    def first_unmet(self, counts_left: Words) -> tuple[Indices, Words]:
        """For each partial layout, the first need not met yet, and how much of it is missing."""
        unmet = counts_left ^ self.guards
        bits, start = unmet[-1], _WORD * (len(unmet) - 1)
        for word in reversed(range(len(unmet) - 1)):
            earlier = unmet[word] != 0
            bits = np.where(earlier, unmet[word], bits)
            start = np.where(earlier, _WORD * word, start)  # type: ignore[assignment]
        trailing_zeros = np.bitwise_count(~bits & (bits - np.uint64(1))).astype(np.intp)
        need = self._need_at_bit[start + trailing_zeros]
        return need, bits >> self.shift[need] & self.limit[need]


class ExactCover:
    """The places are sorted by the first need that they meet."""

    def __init__(self, position: Position) -> None:
        table = position.table
        self.squares = table.grid.size
        self.boats = len(table.boats)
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

        self.needs = PackedCounts(counts.tolist())
        self.takes = self.needs.pack(claims)
        # What taking a place multiplies a partial layout's weight by.
        self.factor: Floats = claims[np.arange(len(claims)), first_need].astype(float)
        if position.stands_for is not None:
            self.factor *= position.stands_for[chosen]
        self.has_every_place = position.stands_for is None
        self.options = _words(first_need == np.arange(len(counts))[:, None])
        self.first_word = np.searchsorted(first_need, range(len(counts) + 1)) // _WORD
        self.cover = _words(table.cover(rows))
        self.clear = _clear_of(table.berth(rows), table.cover(rows))
        self.promise = _promise(claims, counts, len(demands))
        self.slack, self.waste = _slack(claims, counts, len(demands))


def _kinds(position: Position) -> dict[int, int]:
    """One boat of each kind, with how many there are; those with the least room come first."""
    table = position.table
    edges = np.searchsorted(position.boat, range(len(table.boats) + 1))
    first_like: dict[tuple[Shape, bytes], int] = {}
    kinds: Counter[int] = Counter()
    for boat, (start, stop) in enumerate(pairwise(edges)):
        places = position.rows[start:stop] - table.starts[boat]
        kinds[first_like.setdefault((table.boats[boat], places.tobytes()), boat)] += 1
    room = np.diff(edges)
    return {b: kinds[b] for b in sorted(kinds, key=lambda b: room[b] / table.boats[b].size)}


def _promise(claims: Floats, counts: Indices, demands: int) -> Floats:
    """A guess at the factor by which taking each place changes the number of ways to finish.

    It is only the importance function, so a bad guess costs accuracy but brings no bias.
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


def _clear_of(berths: Flags, covers: Flags) -> Words:
    """For each place, the set of places that do not clash with it."""
    place, square = berths.nonzero()
    starts = np.searchsorted(place, range(len(berths)))
    clashing = [np.bitwise_or.reduceat(on[square], starts) for on in _words(covers.T)]
    return ~np.array(clashing, np.uint64)


def _words(flags: Flags) -> Words:
    padded = np.zeros((len(flags), (flags.shape[1] // _WORD + 1) * _WORD), np.bool_)
    padded[:, : flags.shape[1]] = flags
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little").view("<u8").T)


class Census(NamedTuple):
    """Counts of layouts, with like boats not told apart. Unbiased estimates unless `complete`."""

    complete: bool
    layouts: float
    covering: Floats  # for each square
    work: int  # places tried


class _Partials(NamedTuple):
    occupied: Words
    free: Words  # the places that have room; the first words are dropped once no need wants them
    counts_left: Words
    weight: Floats  # how many partial layouts each stands for
    promise: Floats
    slack: Indices

    def take(self, chosen: Indices) -> "_Partials":
        return _Partials(
            self.occupied.take(chosen, axis=1),
            self.free.take(chosen, axis=1),
            self.counts_left.take(chosen, axis=1),
            self.weight[chosen],
            self.promise[chosen],
            self.slack[chosen],
        )


def census(problem: ExactCover, breadth: int, rng: np.random.Generator) -> Census:
    """Count the layouts, trying at most about `breadth` places for each boat."""
    partials = _Partials(
        occupied=np.zeros((len(problem.cover), 1), np.uint64),
        free=np.bitwise_or.reduce(problem.options, axis=1, keepdims=True),
        counts_left=problem.needs.full,
        weight=np.ones(1),
        promise=np.ones(1),
        slack=np.array([problem.slack]),
    )
    complete, work = problem.has_every_place, 0
    for to_place in range(problem.boats, 0, -1):
        if complete and to_place < problem.boats - 1:
            partials = _merged(partials)
        if not len(partials.weight):
            break
        need, missing = problem.needs.first_unmet(partials.counts_left)
        start, stop = problem.first_word[need.min()], problem.first_word[need.max() + 1] + 1
        free = partials.free[start - len(problem.options) :]
        open_places = free[: stop - start] & problem.options[start:stop].take(need, axis=1)
        options = np.bitwise_count(open_places).sum(axis=0, dtype=np.intp)
        share = partials.weight / missing
        if options.sum() <= breadth:
            parent, option = _every_option(options)
        else:
            complete = False
            room = np.bitwise_count(free).sum(axis=0, dtype=float) ** (_CROWDING * to_place)
            quota = _quotas(partials.weight * partials.promise * room, options, breadth)
            parent, option = _some_options(options, quota, rng)
            share *= options / np.maximum(quota, 1e-300)
        place = start * _WORD + _nth_bits(open_places.take(parent, axis=1), option)
        if to_place == 1:
            free = free[:0]
        partials = _grown(problem, partials._replace(weight=share, free=free), parent, place)
        work += len(place)
    met = (partials.counts_left == problem.needs.guards).all(axis=0)
    partials = partials.take(met.nonzero()[0])
    return Census(complete, float(partials.weight.sum()), _covering(problem, partials), work)


def _nth_bits(sets: Words, nth: Indices) -> Indices:
    """Where the `nth` member of each set is: the word first, then the byte, then the bit."""
    word, bit = sets[0], np.zeros(len(nth), np.intp)
    for following in sets[1:]:
        count = np.bitwise_count(word)
        searching = nth >= count
        nth = nth - count * searching
        word = np.where(searching, following, word)
        bit += searching * _WORD
    left = nth.astype(np.uint8)
    shift = np.zeros(len(nth), np.uint8)
    for half in (32, 16, 8):
        count = np.bitwise_count(word >> shift & np.uint64((1 << half) - 1))
        beyond = (left >= count).view(np.uint8)
        left -= count * beyond
        shift += beyond * np.uint8(half)
    byte = (word >> shift & np.uint64(255)).astype(np.intp)
    found: Indices = bit + shift + _NTH_BIT.take(byte * 8 + left)
    return found


def _every_option(counts: Indices) -> tuple[Indices, Indices]:
    parent = np.repeat(np.arange(len(counts)), counts)
    return parent, np.arange(len(parent)) - (counts.cumsum() - counts)[parent]


def _quotas(priority: Floats, options: Indices, breadth: int) -> Floats:
    """Share out the tries by priority. What some cannot use is offered once more to the others."""
    priority = priority * (options > 0)
    quota = np.minimum(priority * (breadth / priority.sum()), options)
    hungry = quota * (quota < options)
    spare = max(breadth - quota.sum(), 0) / max(hungry.sum(), 1e-300)
    quotas: Floats = np.minimum(quota + hungry * spare, options)
    return quotas


def _some_options(
    options: Indices, quota: Floats, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """Systematic sampling: evenly spaced picks vary far less than independent ones."""
    tries = np.diff((quota.cumsum() + rng.random()).astype(np.intp), prepend=0)
    parent, rank = _every_option(tries)
    start = (rng.random(len(options)) * options).astype(np.intp)
    return parent, (start[parent] + rank * options[parent]) // tries[parent]


def _grown(problem: ExactCover, partials: _Partials, parent: Indices, place: Indices) -> _Partials:
    if problem.has_demands:  # or else the options of a need always suit the counts
        fits = _within_counts(problem, partials, parent, place).nonzero()[0]
        parent, place = parent[fits], place[fits]
    grown = partials.take(parent)
    return _Partials(
        grown.occupied | problem.cover.take(place, axis=1),
        grown.free & problem.clear[len(problem.clear) - len(grown.free) :].take(place, axis=1),
        grown.counts_left - problem.takes.take(place, axis=1),
        grown.weight * problem.factor[place],
        grown.promise * problem.promise[place],
        grown.slack - problem.waste[place],
    )


def _within_counts(
    problem: ExactCover, partials: _Partials, parent: Indices, place: Indices
) -> Flags:
    left = partials.counts_left.take(parent, axis=1) - problem.takes.take(place, axis=1)
    overdrawn = (~left & problem.needs.guards).any(axis=0)
    within: Flags = ~overdrawn & (partials.slack[parent] >= problem.waste[place])
    return within


def _merged(partials: _Partials) -> _Partials:
    """Partial layouts with the same squares and the same needs have the same future."""
    if not len(partials.weight):
        return partials
    digest = np.zeros(len(partials.weight), np.uint64)
    for word in (*partials.occupied, *partials.counts_left):
        digest = (digest ^ digest >> np.uint64(29) ^ word) * _MIXER
    ranked = partials.take(digest.argsort())
    state = np.concatenate([ranked.occupied, ranked.counts_left])
    firsts = np.append(True, (state[:, 1:] != state[:, :-1]).any(axis=0)).nonzero()[0]
    return ranked.take(firsts)._replace(weight=np.add.reduceat(ranked.weight, firsts))


def _covering(problem: ExactCover, layouts: _Partials) -> Floats:
    """Total the weights by each byte's value, which is far cheaper than bit by bit."""
    as_bytes = layouts.occupied.astype("<u8", copy=False).view(np.uint8)
    totals = [
        np.bincount(as_bytes[byte // 8, byte % 8 :: 8], layouts.weight, 256)
        for byte in range((problem.squares + 7) // 8)
    ]
    covering: Floats = (np.array(totals, float) @ _BITS_OF_BYTE).ravel()[: problem.squares]
    return covering
