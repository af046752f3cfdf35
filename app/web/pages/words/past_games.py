"""Finished games, as the record lists them."""

from app.coach.record import Tally
from app.engine.english import count
from app.service.table import Listing
from app.web.pages.words.players import isolated
from app.web.pages.words.remarks import Remark

_DAY = 24 * 3600
_SECONDS_IN = {"year": 365 * _DAY, "month": 30 * _DAY, "day": _DAY, "hour": 3600, "minute": 60}


def remark_on_record(total: Tally) -> Remark:
    if not total.wins:
        return Remark("happy", "Every game teaches you something. Have a look at a review!")
    if total.wins > total.losses:
        return Remark("gracious", f"{count(total.wins, 'win')}! Hats off, Captain.")
    return Remark("pleased", f"{count(total.wins, 'win')} so far. Shall we make it one more?")


def opponent(game: Listing) -> str:
    if game.level:
        return f"{game.level.title()} Hop"
    return "Two on this device" if game.one_device else isolated(game.their_name) or "A friend"


def outcome(game: Listing) -> str:
    if game.one_device:
        return "Played"
    return "Won" if game.won else "Lost"


def particulars(game: Listing) -> list[str]:
    if game.one_device:
        return []
    length = count(game.volleys, "volley" if game.rules.salvo else "shot")
    hints = count(game.hints, "hint") if game.hints else ""
    return [part for part in (length, hints, "given up" if game.resigned else "") if part]


def ago(seconds: float) -> str:
    """Not a date, as the server does not know the player's time zone."""
    for unit, length in _SECONDS_IN.items():
        if seconds >= length:
            return f"{count(int(seconds // length), unit)} ago"
    return "just now"
