"""Who duels whom: a Swiss pairing, found as a minimum-cost perfect matching."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import rustworkx

HOP = "hop"  # in place of a member's id


class Entrant(NamedTuple):
    id: str
    wins: int
    met: tuple[str, ...]  # an id for each earlier duel


def pair_up(entrants: Sequence[Entrant]) -> list[tuple[str, str]]:
    """The fewest repeated meetings there can be, and then the least squared gaps in wins.

    Hop makes up an odd number. He counts as the lowest score, and is second in his pair.
    """
    wins = [entrant.wins for entrant in entrants]
    if len(entrants) % 2:
        entrants = [*entrants, Entrant(HOP, min(wins), ())]
    repeat_cost = len(entrants) * max(wins, default=0) ** 2 + 1  # more than all gaps together
    costs = {
        (i, j): repeat_cost * one.met.count(other.id) + (one.wins - other.wins) ** 2
        for (i, one), (j, other) in combinations(enumerate(entrants), 2)
    }
    dearest = max(costs.values(), default=0)
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(*pair, dearest + 1 - c) for pair, c in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(entrants[min(pair)].id, entrants[max(pair)].id) for pair in sorted(matched)]
