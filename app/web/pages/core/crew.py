"""The cookie that lists a device's sailors: each one's picture and secret."""

import re
from collections.abc import Mapping

from fastapi import Request, Response

from app.web.pages.core.visitor import cookie, set_cookie

SAILORS_COOKIE = "sailors"
_LISTED = re.compile(r"([a-z]+)\.([0-9a-f]{32})")


def listed_sailors(request: Request) -> dict[str, str]:
    return dict(_LISTED.findall(cookie(request, SAILORS_COOKIE)))


def list_sailors(request: Request, response: Response, secrets: Mapping[str, str]) -> None:
    listed = "_".join(f"{picture}.{secret}" for picture, secret in secrets.items())
    set_cookie(request, response, SAILORS_COOKIE, listed)
