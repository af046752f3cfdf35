"""Telling a request that another site made a browser send."""

from collections.abc import Mapping


def is_cross_site(headers: Mapping[bytes, bytes], public_url: str | None) -> bool:
    """Browsers send Sec-Fetch-Site only over HTTPS and to loopback, and Origin everywhere.

    A page can forge neither. A request with neither comes from a program, which has no cookies
    but its own.
    """
    if (site := headers.get(b"sec-fetch-site")) is not None:
        return site not in (b"same-origin", b"none")
    if (origin := headers.get(b"origin")) is None:
        return False
    if public_url and origin == public_url.encode():
        return False
    scheme, _, host = origin.lower().partition(b"://")
    if scheme != b"https" and (scheme != b"http" or headers.get(b"x-forwarded-proto") == b"https"):
        return True
    asked_for = (headers.get(b"x-forwarded-host") or headers.get(b"host", b"")).lower()
    return not host or host != asked_for.removesuffix(b":443" if scheme == b"https" else b":80")
