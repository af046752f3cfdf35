"""Dates in addresses and forms."""

import unicodedata
from contextlib import suppress
from datetime import date

from app.engine import Malformed
from app.service.contests import days


def read_day(typed: str) -> date | None:
    text = unicodedata.normalize("NFKC", typed).strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise Malformed("not_a_date") from None


def own_today(browsers_day: str, now: float) -> date:
    """The browser's date if it is today anywhere, or else UTC's."""
    with suppress(Malformed):
        if (day := read_day(browsers_day)) and days.is_today_somewhere(day, now):
            return day
    return days.utc_today(now)
