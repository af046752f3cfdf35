"""What a request may cost, declared on its route. The figures suit a class behind one address.

@router.post("/games")
@costs(NEW_GAME)
async def start_battle(...): ...
"""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from fastapi.routing import iter_route_contexts
from starlette.requests import Request
from starlette.routing import BaseRoute, compile_path

from app.engine import Refusal
from app.web.security.denials import TooFast
from app.web.security.rates import Limit, RateLimits, address_of
from app.web.state import settings_of

log = logging.getLogger(__name__)

Endpoint = TypeVar("Endpoint")

LARGEST_BODY = 128 * 1024  # twice the reports of the longest possible game
MOST_STREAMS = 500  # open at once, for one address
# A room of 200, each of whom taps once a second and fetches what the others did.
ANY_REQUEST = Limit("requests", burst=6_000, per_second=600)


class Cost(NamedTuple):
    limit: Limit | None = None  # besides `ANY_REQUEST`; routes with the same one share it
    largest_body: int = LARGEST_BODY
    stays_open: bool = False
    goes_first: bool = False  # it is quick, and need not wait its turn behind pages


ORDINARY = Cost()
MOVE = Cost(goes_first=True)
NEW_GAME = Cost(Limit("new games", burst=600, per_second=5))  # or anything else that is stored anew
THINKING = Cost(Limit("thinking", burst=1_500, per_second=60))  # it may need a worker
STREAM = Cost(stays_open=True)
DOWNLOAD = Cost(Limit("downloads", burst=200, per_second=1 / 10), stays_open=True)


def costs(cost: Cost) -> Callable[[Endpoint], Endpoint]:
    def declare(endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["cost"] = cost
        return endpoint

    return declare


class RouteCosts:
    """Finds the route as the router will, but before anything is read."""

    def __init__(self, routes: Sequence[BaseRoute]) -> None:
        self._by_method: dict[str, list[tuple[re.Pattern[str], Cost]]] = defaultdict(list)
        for route in iter_route_contexts(routes):
            pattern, cost = compile_path(route.path or "")[0], getattr(route.endpoint, "cost", None)
            for method in route.methods or ():
                self._by_method[method].append((pattern, cost or ORDINARY))

    def of(self, method: str, path: str) -> Cost:
        for pattern, cost in self._by_method.get(method, ()):
            if pattern.match(path):
                return cost
        return ORDINARY


def charge(request: Request, cost: Cost) -> None:
    """Charge a request that turns out dearer than its route declares. Raises `TooFast`."""
    if cost.limit and settings_of(request).rate_limit:
        meter = request.app.state.limits[cost.limit]
        if wait := meter.take(address_of(request.scope), time.monotonic()):
            raise TooFast(wait)


# Limits on guessing short codes. They guard secrets, so no setting turns them off.
DEVICE_CODES = Limit("device codes", burst=20, per_second=1 / 30)
ROOM_CODES = Limit("room codes", burst=200, per_second=1 / 10)  # a full room may join at once


@contextmanager
def guessing(request: Request, limit: Limit) -> Iterator[None]:
    """Look a code up inside this. An exception means a wrong guess, and only those count.

    Past the limit it raises `TooFast`, for right codes too. A guess is charged first and refunded
    afterwards, so that many sent at once gain nothing.
    """
    limits: RateLimits = request.app.state.limits
    address = address_of(request.scope)
    if wait := limits[limit].take(address, time.monotonic()):
        _warn(request, f"Too many wrong {limit.name} from %a, which must wait.", address)
        raise TooFast(wait, "too_many_guesses")
    try:
        yield
    except Refusal as refusal:
        _warn(request, f"Refused a code from %a: {refusal.code}.", address)
        raise
    limits[limit].refund(address)


def _warn(request: Request, text: str, address: str) -> None:
    if request.app.state.warnings.admit(text):
        log.warning(text, address)
