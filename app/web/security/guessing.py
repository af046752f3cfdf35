"""Limits on guessing short codes. They guard secrets, so no setting turns them off."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.requests import Request

from app.web.security.denials import TooFast
from app.web.security.rates import Limit, RateLimits, address_of

DEVICE_CODES = Limit("device codes", burst=20, per_second=1 / 30)
ROOM_CODES = Limit("room codes", burst=200, per_second=1 / 10)  # a full room may join at once


@contextmanager
def guessing(request: Request, limit: Limit) -> Iterator[None]:
    """Look a code up inside this. An exception means a wrong guess, and only those count.

    Past the limit it raises `TooFast`, for right codes too. A guess is charged first and refunded
    afterwards, so that many sent at once gain nothing.
    """
    limits: RateLimits = request.app.state.wrong_guesses
    address = address_of(request.scope)
    if wait := limits[limit].take(address, time.monotonic()):
        raise TooFast(wait, "too_many_guesses")
    yield
    limits[limit].refund(address)
