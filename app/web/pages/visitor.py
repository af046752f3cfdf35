"""What a browser sends: its cookies and its forms."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, TypeAlias, get_args
from urllib.parse import parse_qsl, urlencode

from starlette.requests import Request
from starlette.responses import Response

from app.engine.errors import Malformed
from app.engine.presets import DEFAULT_RULES
from app.engine.rules import Rules
from app.hop import Level
from app.service import keys
from app.service.table import First
from app.web.address import is_https
from app.web.pages.rule_codes import code_of, rules_from

Form: TypeAlias = Mapping[str, str]

_SECRET = re.compile(r"[0-9a-f]{32}")
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit renews it
_FIRSTS: dict[str, First] = {first: first for first in get_args(First)}
_LEVELS = {level.value: level for level in Level}


def is_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


async def form_of(request: Request) -> Form:
    return dict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))


def whole_number(text: str | None) -> int | None:
    text = (text or "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _cookie_name(request: Request, name: str) -> str:
    # Over HTTPS, the prefix keeps a neighbouring subdomain from planting the cookie.
    return f"__Host-sea_battle_{name}" if is_https(request) else f"sea_battle_{name}"


def cookie(request: Request, name: str) -> str:
    return request.cookies.get(_cookie_name(request, name), "")


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    """An empty value removes the cookie."""
    response.set_cookie(
        _cookie_name(request, name),
        value,
        max_age=_COOKIE_SECONDS if value else 0,
        httponly=True,
        secure=is_https(request),
        samesite="lax",
    )


def secret_of(request: Request) -> str:
    """The player's cookie. A newcomer gets a fresh one, which the answer then sets."""
    secret: str | None = request.scope.get("player_secret")
    if secret is None:
        sent = cookie(request, "player")
        secret = sent if _SECRET.fullmatch(sent) else keys.new_secret()
        request.scope["player_secret"] = secret
    return secret


class Choice(NamedTuple):
    """How this browser likes to play. It lives in a cookie, so a visit stores nothing."""

    rules: Rules = DEFAULT_RULES
    level: Level = Level.EASY
    first: First = "you"

    def updated(self, fields: Form) -> "Choice":
        return Choice(
            rules_from(fields["rules"]) if fields.get("rules") else self.rules,
            _LEVELS.get(fields.get("level", ""), self.level),
            _FIRSTS.get(fields.get("first", ""), self.first),
        )

    def remember(self, request: Request, response: Response) -> None:
        fields = {"rules": code_of(self.rules), "level": self.level.value, "first": self.first}
        set_cookie(request, response, "choice", urlencode(fields).replace("=", ":"))


def choice_of(request: Request) -> Choice:
    """The remembered choice, overruled by the link that was followed."""
    remembered = Choice()
    with suppress(Malformed):
        remembered = Choice().updated(dict(parse_qsl(cookie(request, "choice").replace(":", "="))))
    return remembered.updated(request.query_params)
