"""The simplest next step from a player's own marks."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from app.coach.solitaire.chains import REACHES, Chain, shortest_chain
from app.coach.solitaire.faults import Fault, faults
from app.coach.solitaire.situation import Situation, clues_of
from app.coach.solitaire.techniques import TECHNIQUES, Deduction, Tier, exhaust
from app.engine import Layout, Mask
from app.engine.grid import first_square
from app.engine.messages import message
from app.engine.solitaire import Solitaire, Working

_MOST_CASES = 30


class NextStep(NamedTuple):
    tier: Tier
    deduction: Deduction
    # Of a chain: the mark that is supposed, what follows from it, and the rule that then breaks.
    supposed: Working = Working()
    links: tuple[Deduction, ...] = ()
    fault: Fault | None = None


def wrong_marks(marks: Working, solution: Layout) -> Mask:
    return marks.boats & ~solution.occupied | marks.water & solution.occupied


def _direct_step(puzzle: Solitaire, marks: Working) -> NextStep | None:
    """One that needs no chain, and so takes under a millisecond. The marks must be right."""
    lake = Situation(clues_of(puzzle), marks)
    found = (
        NextStep(tier, each) for technique, tier in TECHNIQUES.items() for each in technique(lake)
    )
    return next(found, None)


def next_step(puzzle: Solitaire, marks: Working, solution: Layout) -> NextStep:
    """The marks must be right, and leave a boat square open."""
    if step := _direct_step(puzzle, marks):
        return step
    lake = Situation(clues_of(puzzle), marks)
    for tier in (Tier.SHORT_CHAIN, Tier.LONG_CHAIN):
        if chain := shortest_chain(lake, solution.occupied, REACHES[tier]):
            is_within = tier is Tier.LONG_CHAIN and chain.rounds <= REACHES[Tier.CHAIN].rounds
            return _by_chain(lake, chain, Tier.CHAIN if is_within else tier)
    return _by_cases(lake) or _by_search(lake, solution)


def _by_chain(lake: Situation, chain: Chain, tier: Tier) -> NextStep:
    supposed, links, fault, _ = chain
    # Water that would break a rule at once is found by a direct technique, so it always has links.
    code = "if_water_then" if supposed.water else "if_boat_then" if links else "if_boat"
    reason = message(code, square=lake.first_of(supposed.marked), why=fault.reason)
    deduction = Deduction(supposed.marked, chain.conclusion, reason)
    return NextStep(tier, deduction, supposed, tuple(made for _, made in links), fault)


def _by_cases(lake: Situation) -> NextStep | None:
    for length in lake.left():
        if len(berths := lake.berths(length)) > _MOST_CASES:
            continue
        boats = water = lake.open
        for berth in berths:
            trial = lake.copy()
            trial.mark(Working(berth.squares & lake.open, berth.margin & lake.open))
            exhaust(trial, Tier.PLACES)
            if not any(faults(trial)):
                boats, water = boats & trial.boats, water & trial.water
            if not (boats or water):
                break
        else:
            look = reduce(or_, [berth.squares for berth in berths])
            reason = message("by_cases", length=length, num=len(berths))
            return NextStep(Tier.CASES, Deduction(look, Working(boats, water), reason))
    return None


def _by_search(lake: Situation, solution: Layout) -> NextStep:
    """A square of the longest boat that is not all marked, since that opens the most."""
    longest = max((boat for boat in solution.boats if boat & lake.open), key=int.bit_count)
    square = 1 << first_square(longest & lake.open)
    reason = message("by_search", square=lake.first_of(square))
    return NextStep(Tier.SEARCH, Deduction(square, Working(boats=square), reason))
