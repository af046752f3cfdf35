"""Building every layout at once, a boat at a time, and thinning them fairly when too many.

Each partial layout grows by every place that helps its first unmet need. A need of two or more can
be met in several orders, so a place passes on only its share of the weight, and the orders of one
layout add up to exactly one.
"""

from typing import NamedTuple

import numpy as np

from app.solver.places import Flags, Floats, Indices
from app.solver.puzzle import Puzzle, Words

_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Census(NamedTuple):
    """Counts of layouts, with like boats not told apart. Unbiased estimates unless `complete`."""

    complete: bool
    layouts: float
    covering: Floats  # for each square
    work: int  # places tried


class _Partials(NamedTuple):
    occupied: Words
    tallies: Words
    weight: Floats  # how many partial layouts each stands for
    promise: Floats
    slack: Indices

    def take(self, chosen: Indices) -> "_Partials":
        return _Partials(
            self.occupied.take(chosen, axis=1),
            self.tallies.take(chosen, axis=1),
            self.weight[chosen],
            self.promise[chosen],
            self.slack[chosen],
        )


def census(puzzle: Puzzle, breadth: int, rng: np.random.Generator) -> Census:
    """Count the layouts, trying at most about `breadth` places for each boat."""
    empty = np.zeros((len(puzzle.cover), 1), np.uint64)
    partials = _Partials(empty, puzzle.tally.full, np.ones(1), np.ones(1), np.array([puzzle.slack]))
    complete, work = True, 0
    for placed in range(puzzle.boats):
        if complete and placed > 1:
            partials = _merged(partials)
        need, missing = puzzle.tally.first_unmet(partials.tallies)
        options = puzzle.option_count[need]
        share = partials.weight / missing
        if options.sum() <= breadth:
            parent, option = _every_option(options)
        else:
            complete = False
            quota = _quotas(partials.weight * partials.promise, options, breadth)
            parent, option = _some_options(options, quota, rng)
            share *= options / np.maximum(quota, 1e-300)
        place = puzzle.option_start[need][parent] + option
        partials = _grown(puzzle, partials._replace(weight=share), parent, place)
        work += len(place)
    partials = partials.take((partials.tallies == puzzle.tally.guards).all(axis=0).nonzero()[0])
    return Census(complete, float(partials.weight.sum()), _covering(puzzle, partials), work)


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
    """Evenly spaced picks from a random start, which vary far less than independent ones."""
    tries = np.diff((quota.cumsum() + rng.random()).astype(np.intp), prepend=0)
    parent, rank = _every_option(tries)
    start = (rng.random(len(options)) * options).astype(np.intp)
    return parent, (start[parent] + rank * options[parent]) // tries[parent]


def _grown(puzzle: Puzzle, partials: _Partials, parent: Indices, place: Indices) -> _Partials:
    fits = _fitting(puzzle, partials, parent, place).nonzero()[0]
    grown, place = partials.take(parent[fits]), place[fits]
    return _Partials(
        grown.occupied | puzzle.cover.take(place, axis=1),
        grown.tallies - puzzle.takes.take(place, axis=1),
        grown.weight * puzzle.first_claim[place],
        grown.promise * puzzle.promise[place],
        grown.slack - puzzle.waste[place],
    )


def _fitting(puzzle: Puzzle, partials: _Partials, parent: Indices, place: Indices) -> Flags:
    faults = np.zeros(len(place), np.uint64)
    for occupied, berth in zip(partials.occupied, puzzle.berth, strict=True):
        faults |= occupied[parent] & berth[place]
    if puzzle.has_demands:  # or else the options of a need always suit the tally
        for tally, takes, guards in zip(
            partials.tallies, puzzle.takes, puzzle.tally.guards, strict=True
        ):
            faults |= ~(tally[parent] - takes[place]) & guards
        faults |= partials.slack[parent] < puzzle.waste[place]
    fitting: Flags = faults == 0
    return fitting


def _merged(partials: _Partials) -> _Partials:
    """Partial layouts with the same squares and the same needs have the same future."""
    if not len(partials.weight):
        return partials
    digest = np.zeros(len(partials.weight), np.uint64)
    for word in (*partials.occupied, *partials.tallies):
        digest = (digest ^ digest >> np.uint64(29) ^ word) * _MIXER
    ranked = partials.take(digest.argsort())
    state = np.concatenate([ranked.occupied, ranked.tallies])
    firsts = np.append(True, (state[:, 1:] != state[:, :-1]).any(axis=0)).nonzero()[0]
    return ranked.take(firsts)._replace(weight=np.add.reduceat(ranked.weight, firsts))


def _covering(puzzle: Puzzle, layouts: _Partials) -> Floats:
    """Total the weights by each byte's value, which is far cheaper than bit by bit."""
    as_bytes = layouts.occupied.astype("<u8", copy=False).view(np.uint8)
    totals = [
        np.bincount(as_bytes[byte // 8, byte % 8 :: 8], layouts.weight, 256)
        for byte in range((puzzle.squares + 7) // 8)
    ]
    covering: Floats = (np.array(totals, float) @ _BITS_OF_BYTE).ravel()[: puzzle.squares]
    return covering
