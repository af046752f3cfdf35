"""Small pieces of the coach's sentences."""

from collections.abc import Iterable

from app.engine.grid import Grid, Mask

LONGEST_REMARK = 100  # what fits Hop's speech bubble


def listed(items: Iterable[object]) -> str:
    """`2`, `2 and 4`, or `2, 4 and 5`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def stretch(grid: Grid, place: Mask) -> str:
    """`C3 to C5`."""
    names = grid.names_of(place)
    return names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"


def first_that_fits(*remarks: str) -> str:
    """Give the fullest wording first."""
    return next((remark for remark in remarks if len(remark) <= LONGEST_REMARK), remarks[-1])


def percent(chance: float) -> str:
    """Rounding never turns a doubt into a certainty."""
    if 0 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
