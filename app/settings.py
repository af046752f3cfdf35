"""What the operator can set, and how it is read from the environment."""

import difflib
import ipaddress
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from platformdirs import user_data_path

_MOST_KEEP_DAYS = 36_500
_ORIGIN = re.compile(r"https?://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:(?P<port>[0-9]{1,5}))?")
_LOOPBACK = re.compile(r"http://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?")


class BadSetting(Exception):
    """One line that says which setting is wrong, and what it should be."""


def default_store() -> str:
    return f"sqlite:///{user_data_path('sea-battle', appauthor=False) / 'games.sqlite3'}"


@dataclass(frozen=True, kw_only=True)
class Settings:
    store: str = field(default_factory=default_store, repr=False)  # it may hold a password
    rate_limit: bool = True
    public_url: str | None = None  # scheme://host[:port]
    keep_days: int | None = None  # None keeps games for good
    trusted_proxies: tuple[str, ...] = ()  # whose X-Forwarded-For is believed
    strangers: bool = False  # whether Play someone is offered
    push_services: tuple[str, ...] = ()  # origins, besides the known ones
    host: str = "127.0.0.1"  # the address that the server listens on

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Settings":
        """An empty variable counts as unset, as Compose files tend to pass them."""
        values = {}
        for name, read in _READERS.items():
            variable = _variable(name)
            if text := environment.get(variable, "").strip():
                try:
                    values[name] = read(text)
                except BadSetting as wanted:
                    raise BadSetting(f"{variable} must be {wanted}.") from None
        return cls(**values)


def misspellings(environment: Mapping[str, str]) -> Iterator[str]:
    """A warning for each variable that looks like a setting, but is none. Values may be secret."""
    for variable in sorted(environment):
        name = re.sub(r"^sea[_-]?battle_", "", variable.lower())
        if name != variable.lower() and variable not in map(_variable, _READERS):
            likely = difflib.get_close_matches(name, _READERS, 1)
            hint = f" Did you mean {_variable(likely[0])}?" if likely else ""
            yield f"{variable} is not a setting, and is ignored.{hint}"


def _variable(name: str) -> str:
    return f"SEA_BATTLE_{name.upper()}"


def _read_switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise BadSetting("on or off")
    return text.lower() == "on"


def _read_origin(text: str, wanted: str) -> str:
    """In the form that browsers give an origin, so that the two can be compared."""
    origin = text.strip().lower().removesuffix("/")
    match = _ORIGIN.fullmatch(origin)
    if not match or not 0 < int(match["port"] or 80) < 65_536:
        raise BadSetting(wanted)
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _read_public_url(text: str) -> str:
    return _read_origin(text, "an address with no path, such as https://games.example.org")


def _read_push_services(text: str) -> tuple[str, ...]:
    wanted = "addresses with no path, such as https://push.example.org, and http only for loopback"
    origins = tuple(_read_origin(part, wanted) for part in text.split(",") if part.strip())
    if any(each.startswith("http:") and not _LOOPBACK.fullmatch(each) for each in origins):
        raise BadSetting(wanted)
    return origins


def _read_days(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or not 1 <= int(text) <= _MOST_KEEP_DAYS:
        raise BadSetting(f"a whole number of days, from 1 to {_MOST_KEEP_DAYS}")
    return int(text)


def _read_networks(text: str) -> tuple[str, ...]:
    try:
        return tuple(str(ipaddress.ip_network(part.strip(), False)) for part in text.split(","))
    except ValueError:
        raise BadSetting("IP addresses or networks, such as 10.0.0.5,172.16.0.0/12") from None


_READERS: dict[str, Callable[[str], Any]] = {
    "store": str,  # the service knows its stores, and explains a bad one
    "rate_limit": _read_switch,
    "public_url": _read_public_url,
    "keep_days": _read_days,
    "trusted_proxies": _read_networks,
    "strangers": _read_switch,
    "push_services": _read_push_services,
}
