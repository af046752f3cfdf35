"""Gzip for large pages and JSON. A tap's small answer would cost more to compress than to send."""

import zlib

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SMALLEST_COMPRESSED = 2_900  # bytes
_LEVEL = 4
_GZIP_FORMAT = 16  # added to the bits of zlib's window
_TYPES = (b"text/html", b"application/json")


class Compression:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: Message | None = None

        async def send_compressed(message: Message) -> None:
            nonlocal held
            if message["type"] == "http.response.start" and _is_worth_it(message):
                held = message
                return
            if held:
                start, held = held, None
                if not message.get("more_body"):
                    _compress(scope, start, message)
                await send(start)
            await send(message)

        await self._app(scope, receive, send_compressed)


def _is_worth_it(start: Message) -> bool:
    """A stream states no length, so it is never held back."""
    headers = dict(start["headers"])
    return (
        int(headers.get(b"content-length", 0)) >= SMALLEST_COMPRESSED
        and headers.get(b"content-type", b"").startswith(_TYPES)
        and b"content-encoding" not in headers
    )


def _compress(scope: Scope, start: Message, whole: Message) -> None:
    headers = MutableHeaders(scope=start)
    headers.add_vary_header("Accept-Encoding")
    if accepts_gzip(scope):
        whole["body"] = _gzipped(whole["body"])
        headers["content-encoding"] = "gzip"
        headers["content-length"] = str(len(whole["body"]))


def _gzipped(body: bytes) -> bytes:
    """For a short body, clearing tables of the usual size would take longer than compressing."""
    window_bits = min(len(body).bit_length(), zlib.MAX_WBITS)
    packer = zlib.compressobj(_LEVEL, wbits=_GZIP_FORMAT + window_bits, memLevel=window_bits - 7)
    return packer.compress(body) + packer.flush()


def accepts_gzip(scope: Scope) -> bool:
    accept_encoding: bytes = dict(scope["headers"]).get(b"accept-encoding", b"")
    for offer in accept_encoding.lower().replace(b" ", b"").split(b","):
        coding, _, quality = offer.partition(b";q=")
        if coding == b"gzip":
            return not quality or bool(quality.strip(b"0."))
    return False
