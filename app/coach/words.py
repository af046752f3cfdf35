"""Small pieces of the coach's sentences."""

from app.engine.grid import Grid, Mask

LONGEST_REMARK = 100  # what fits Hop's speech bubble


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
