"""The addresses that alerts may be sent to. A browser supplies each, so none is taken on trust."""

import re
from collections.abc import Collection

_LONGEST = 2048
# No user, fragment, backslash or space, so every parser reads the same host.
_ENDPOINT = re.compile(
    r"(?P<origin>https?://(?:[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?)"
    r"(?:[/?][a-z0-9._~%!$&'()*+,;=:@/?-]*)?",
    re.IGNORECASE | re.ASCII,
)
_KNOWN_SERVICE = re.compile(
    r"https://(fcm\.googleapis\.com|updates\.push\.services\.mozilla\.com"
    r"|([a-z0-9-]{1,63}\.)+(push\.apple\.com|notify\.windows\.com))"
)


def service_origin(endpoint: str, also_allowed: Collection[str]) -> str | None:
    """The origin of the endpoint's push service, or None if it is not allowed. No look-up."""
    if len(endpoint) > _LONGEST or not (found := _ENDPOINT.fullmatch(endpoint)):
        return None
    origin = found["origin"].lower()
    origin = origin.removesuffix(":443" if origin.startswith("https:") else ":80")
    return origin if _KNOWN_SERVICE.fullmatch(origin) or origin in also_allowed else None
