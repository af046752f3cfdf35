"""What uvicorn has no option for: limits on headers, pipelining and stalls, and declining upgrades.

Its h11 parser limits headers and declines upgrades, but makes a tap 18% dearer. So this extends
its httptools protocol, through the callbacks of `asyncio.Protocol` and of httptools. Of uvicorn's
internals it uses only `parser`, `url`, `headers`, `cycle`, `cycle.response_started` and
`on_response_complete`. The tests in tests/hosting fail if one of them changes.
"""

import asyncio
import time
from http import HTTPStatus
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LARGEST_HEAD = 64 * 1024
MOST_WAITING = 100  # requests sent ahead on one connection; browsers and proxies send none
STALLED_SECONDS = 120


class Connection(HttpToolsProtocol):
    def __init__(self, *, app_state: dict[str, Any], **options: Any) -> None:
        self._state = dict(app_state)  # each request gets a copy, as `scope["state"]`
        super().__init__(app_state=self._state, **options)
        self._head_bytes = 0  # of the request now arriving: all that is not its body
        self._awaiting_body = self._stopping = False
        self._heard_at = time.monotonic()
        self._unanswered: list[Any] = []  # uvicorn's cycles; the one under way is first

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._socket, self._state["has_gone"] = transport, transport.is_closing
        # Behind a trusted proxy, `scope["client"]` is the forwarded address instead.
        self._state["peer"] = transport.get_extra_info("peername")
        super().connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._unanswered:  # uvicorn would tell the last request, not the one under way
            self.cycle = self._unanswered[0]
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(b"")  # stops the keep-alive timer
        while data:
            data = self._parse(data)
        if self._head_bytes > LARGEST_HEAD:
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)

    def _parse(self, data: bytes) -> bytes:
        """Feed the parser, and return what must be parsed again.

        Java and curl offer HTTP/2 with `Upgrade: h2c`, and the parser then skips the body. So
        such a request is read afresh, without the offer.
        """
        try:
            self.parser.feed_data(data)
        except HttpParserUpgrade as stop:
            kept = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
            if len(kept) < len(self.headers):  # otherwise it is CONNECT, which stops it too
                version = self.parser.get_http_version().encode()
                line = b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)
                self.parser = HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn
                return b"\r\n".join([line, *kept, b"", data[stop.args[0] :]])
            self._refuse(HTTPStatus.BAD_REQUEST)
        except HttpParserError:
            self._refuse(HTTPStatus.BAD_REQUEST)
        return b""

    def on_headers_complete(self) -> None:
        if len(self._unanswered) > MOST_WAITING:
            self._socket.abort()
            raise ConnectionAbortedError  # which stops the parser
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._unanswered.append(self.cycle)
            self._awaiting_body = True

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head_bytes, self._awaiting_body, self._heard_at = 0, False, time.monotonic()
            super().on_message_complete()

    def on_response_complete(self) -> None:
        del self._unanswered[0]
        if self._stopping:
            self._socket.close()
        super().on_response_complete()

    def drop_if_stalled(self, now: float) -> None:
        """Drop a client long overdue with its request, or its reading. A stream may stay idle."""
        up_to_the_client = not self._unanswered or self._awaiting_body or self._is_backed_up()
        if up_to_the_client and now - self._heard_at > STALLED_SECONDS:
            self._socket.abort()

    def close_after_next_answer(self) -> None:
        """Leave room for one refusal as the server stops, or close now if none can be sent."""
        self._stopping = True
        if not self._unanswered or self._unanswered[0].response_started or self._is_backed_up():
            self._socket.abort()

    def _is_backed_up(self) -> bool:
        low_water, _ = self._socket.get_write_buffer_limits()
        return self._socket.get_write_buffer_size() > low_water

    def _refuse(self, status: HTTPStatus) -> None:
        if not self._socket.is_closing():
            line = f"HTTP/1.1 {status.value} {status.phrase}\r\n".encode()
            self._socket.write(line + b"content-length: 0\r\nconnection: close\r\n\r\n")
            self._socket.close()
