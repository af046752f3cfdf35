"""Chains: suppose that a square is a boat, or water, and follow that until a rule breaks."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from app.coach.solitaire.faults import Fault, faults
from app.coach.solitaire.situation import Situation
from app.coach.solitaire.techniques import TECHNIQUES, Deduction, Technique, Tier, applied
from app.engine import Mask, Square, squares_of
from app.engine.solitaire import Working

Link: TypeAlias = tuple[Technique, Deduction]


class Reach(NamedTuple):
    """How far a chain may go. In a round, each technique has one pass over the lake."""

    hardest: Tier
    rounds: int


REACHES = {
    Tier.SHORT_CHAIN: Reach(Tier.COUNTING, 2),
    Tier.CHAIN: Reach(Tier.PLACES, 2),
    Tier.LONG_CHAIN: Reach(Tier.PLACES, 12),
}
_MOST_TRIMMED = 6  # of the chains that are as short in rounds


class Chain(NamedTuple):
    supposed: Working  # one mark, which is wrong
    links: tuple[Link, ...]
    fault: Fault
    rounds: int

    @property
    def conclusion(self) -> Working:
        return Working(boats=self.supposed.water, water=self.supposed.boats)


def refutation(lake: Situation, square: Square, solution: Mask, reach: Reach) -> Chain | None:
    """A chain that rules out this square's wrong mark. The right one could never be ruled out."""
    supposed = Working(water=1 << square) if solution >> square & 1 else Working(boats=1 << square)
    usable = [technique for technique, tier in TECHNIQUES.items() if tier <= reach.hardest]
    trial, links = lake.copy(), list[Link]()
    trial.mark(supposed)
    for rounds in range(1, reach.rounds + 1):
        before = len(links)
        links += [(each, made) for each in usable for made in applied(trial, each)]
        if fault := next(faults(trial), None):
            return Chain(supposed, tuple(links), fault, rounds)
        if len(links) == before:
            break
    return None


def shortest_chain(lake: Situation, solution: Mask, reach: Reach) -> Chain | None:
    """Of those with the fewest rounds, with every link taken out that it can do without."""
    found: list[Chain] = []
    for square in squares_of(lake.open):
        if chain := refutation(lake, square, solution, reach):
            found.append(chain)
            reach = reach._replace(rounds=chain.rounds)
    found.sort(key=lambda chain: (chain.rounds, len(chain.links)))
    trimmed = (_trimmed(lake, chain) for chain in found[:_MOST_TRIMMED])
    return min(trimmed, key=lambda chain: len(chain.links), default=None)


def _trimmed(lake: Situation, chain: Chain) -> Chain:
    shortest = _replayed(lake, chain, chain.links) or chain
    for index in reversed(range(len(shortest.links))):
        fewer = shortest.links[:index] + shortest.links[index + 1 :]
        shortest = (index < len(shortest.links) and _replayed(lake, chain, fewer)) or shortest
    return shortest


def _replayed(lake: Situation, chain: Chain, links: tuple[Link, ...]) -> Chain | None:
    """The chain by these links alone, up to its first fault, or None if they lead to none."""
    trial, made = lake.copy(), list[Link]()
    trial.mark(chain.supposed)
    again = _remade(trial, links)
    while not (fault := next(faults(trial), None)):
        if not (link := next(again, None)):
            return None
        made.append(link)
    return chain._replace(links=tuple(made), fault=fault)


def _remade(trial: Situation, links: tuple[Link, ...]) -> Iterator[Link]:
    """Each link worked out anew, so that its words are true of the marks that are then drawn."""
    for technique, old in links:
        alike = (new for new in technique(trial) if _is_alike(new, old))
        if new := next(alike, None):
            trial.mark(new.marks)
            yield technique, new


def _is_alike(new: Deduction, old: Deduction) -> bool:
    shares_a_mark = new.marks.boats & old.marks.boats or new.marks.water & old.marks.water
    return bool(shares_a_mark) and not old.look & ~new.look
