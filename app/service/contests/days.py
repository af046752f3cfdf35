"""Calendar days, each of which lasts 50 hours somewhere on Earth, and runs of them."""

from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from app.engine import Malformed, NotAllowed

FIRST_DAY = date(2000, 1, 1)
ONE_DAY = timedelta(days=1)
_HOUR = 3600
_EARLIEST_ZONE, _LATEST_ZONE = 14, -12  # hours ahead of UTC


class DayOutcome(IntEnum):
    """How a day's lake or puzzle went. The values are stored, and the higher is the better."""

    BEGUN = 0
    GIVEN_UP = 1
    WON_LATER = 2
    WON = 3  # while it was still that day somewhere


class Streak(NamedTuple):
    current: int = 0
    best: int = 0


def utc_today(now: float) -> date:
    return datetime.fromtimestamp(now, UTC).date()


def begins(day: date) -> float:
    """When it has begun anywhere."""
    return _midnight(day) - _EARLIEST_ZONE * _HOUR


def ends(day: date) -> float:
    """When it has ended everywhere."""
    return _midnight(day) + (24 - _LATEST_ZONE) * _HOUR


def is_today_somewhere(day: date, now: float) -> bool:
    return begins(day) <= now < ends(day)


def require_served(day: date, now: float) -> None:
    if day < FIRST_DAY:
        raise Malformed("day_too_early", year=str(FIRST_DAY.year))
    if now < begins(day):
        raise NotAllowed("day_not_begun")


def streak_of(won: Collection[date], lost: Collection[date], now: float) -> Streak:
    """The runs of days won. A run is current while its next day can be won."""
    runs: dict[date, int] = {}
    for day in sorted(won):
        runs[day] = runs.get(day - ONE_DAY, 0) + 1
    if not runs:
        return Streak()
    last = max(runs)
    goes_on = now < ends(last + ONE_DAY) and last + ONE_DAY not in lost
    return Streak(runs[last] if goes_on else 0, max(runs.values()))


def _midnight(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
