"""The headers that tell a browser what an answer may do."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.settings import Settings
from app.web.address import came_over_https

_POLICY = (
    b"default-src 'self'; object-src 'none'; base-uri 'none'; "
    b"form-action 'self'; frame-ancestors 'none'"
)
_ALWAYS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    # Not no-referrer, which makes a form's Origin "null", and plain HTTP has only that to go by.
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_OVER_HTTPS = [  # over plain HTTP, browsers ignore these and complain
    *_ALWAYS,
    (b"strict-transport-security", b"max-age=31536000"),
    (b"cross-origin-opener-policy", b"same-origin"),
]
_NO_STORE = (b"cache-control", b"no-store")


class SecurityHeaders:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message["headers"]
                added = _OVER_HTTPS if came_over_https(scope, self._settings) else _ALWAYS
                message["headers"] = [*own, *added]
                if b"cache-control" not in dict(own):
                    message["headers"].append(_NO_STORE)
            await send(message)

        await self._app(scope, receive, send_with_headers)
