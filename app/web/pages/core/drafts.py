"""What a player has put in a form, and must not appear in an address: names and hidden boats.

An address is shared, logged and suggested by the browser, so these go back to their form in a
cookie. static/js/names.js does the same for what has been typed and not yet sent.
"""

from urllib.parse import parse_qsl, urlencode

from fastapi import Request, Response

from app.web.pages.core.visitor import cookie, set_cookie

_SECONDS = 3600
_NAMES = "name", "other_name"
_LONGEST_NAME = 60  # so that the cookie fits. A name that was cut is still refused as too long


def keep_draft(request: Request, response: Response, path: str, /, **fields: str) -> Response:
    """Have the response keep these fields for the form at `path`. With none, it drops the draft."""
    kept = {key: text[:_LONGEST_NAME] if key in _NAMES else text for key, text in fields.items()}
    set_cookie(
        request,
        response,
        _cookie_for(path),
        (kept and urlencode({"": path} | kept)) or "",
        _SECONDS,
    )
    return response


def draft_for(request: Request, path: str) -> dict[str, str]:
    fields = dict(parse_qsl(cookie(request, _cookie_for(path)), keep_blank_values=True))
    return fields if fields.pop("", None) == path else {}


def _cookie_for(path: str) -> str:
    """Other forms send a player to the rules picker and back, so it has a cookie of its own."""
    return "unsent_rules" if path == "/rules" else "unsent"
