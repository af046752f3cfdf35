"""The turn clock, as pages offer it and show it."""

from babel.units import format_unit

from app.i18n import current_language
from app.service.games import SeatView

_UNITS = {"day": 24 * 3600, "hour": 3600, "minute": 60, "second": 1}
CLOCKS = 30, 2 * 60, _UNITS["day"], 3 * _UNITS["day"]


def turn_length(seconds: int) -> str:
    """The length in words. It is exact, as the API allows any length."""
    unit = next(unit for unit, size in _UNITS.items() if seconds % size == 0)
    return format_unit(
        seconds // _UNITS[unit], f"duration-{unit}", locale=current_language().locale
    )


def seconds_left(game: SeatView, now: float) -> float | None:
    """The time left in the turn. Pages get no deadline, as a device's own clock may be wrong."""
    return None if game.deadline is None else max(round(game.deadline - now, 3), 0)
