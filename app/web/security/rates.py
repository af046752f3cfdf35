"""How fast one address may ask. The figures are sized for a class behind one address."""

from collections import OrderedDict
from ipaddress import IPv6Address
from typing import NamedTuple


class Limit(NamedTuple):
    burst: int  # requests at once, after a rest
    per_second: int


ANY_REQUEST = Limit(burst=6_000, per_second=400)
NEW_GAMES = Limit(burst=600, per_second=5)
THINKING = Limit(burst=1_500, per_second=60)
MOST_STREAMS = 500  # open at once
MOST_ADDRESSES = 20_000  # remembered for each limit

# Costly requests are known by the last step of their path, in the pages and the API alike.
_NEW_GAME_ENDINGS = frozenset({"games", "friend", "rematch"})
_THINKING_ENDINGS = frozenset({"odds", "advice", "review", "rules", "print"})


class Meter:
    """A token bucket for each address, kept as the one moment when it will be full again."""

    def __init__(self, limit: Limit, most_addresses: int = MOST_ADDRESSES) -> None:
        self._interval = 1 / limit.per_second
        self._credit = (limit.burst - 0.5) * self._interval  # the half absorbs rounding
        self._most_addresses = most_addresses
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def take(self, address: str, now: float) -> float:
        """0 if the request may pass. Otherwise the seconds to wait, and nothing is charged."""
        full_at = max(self._full_at.pop(address, now), now)
        wait = max(full_at - now - self._credit, 0)
        self._full_at[address] = full_at if wait else full_at + self._interval
        if len(self._full_at) > self._most_addresses:
            self._full_at.popitem(last=False)  # the one that has been quiet longest
        return wait


class RateLimits:
    def __init__(self) -> None:
        self._any_request = Meter(ANY_REQUEST)
        self._new_games = Meter(NEW_GAMES)
        self._thinking = Meter(THINKING)

    def take(self, address: str, method: str, path: str, now: float) -> float:
        """0 if the request may pass, and otherwise the seconds to wait."""
        if wait := self._any_request.take(address, now):
            return wait
        ending = path.rstrip("\n").rpartition("/")[2]  # the router overlooks a final newline too
        if method == "POST" and ending in _NEW_GAME_ENDINGS:
            return self._new_games.take(address, now)
        if ending in _THINKING_ENDINGS:
            return self._thinking.take(address, now)
        return 0


def address_key(host: str) -> str:
    """An IPv6 customer has a whole /64 to pick addresses from, so it counts as one."""
    if ":" in host:
        try:
            address = IPv6Address(host)
        except ValueError:
            return host[:64]
        return str(address.ipv4_mapped or address.packed[:8].hex())
    return host[:64]  # a proxy's header could hold anything
