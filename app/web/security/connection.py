"""What uvicorn lacks: bounds on headers, waiting requests and stalling, and declining an upgrade.

Its pure-Python parser declines upgrades, but is far slower. This class leans on uvicorn's own, so
pyproject.toml caps uvicorn's version.
"""

import asyncio
import time
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

LARGEST_HEAD = 64 * 1024
MOST_WAITING = 100  # requests sent ahead on one connection; browsers and proxies send none
STALLED_SECONDS = 120

_HEAD_TOO_LARGE = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\n"
    b"content-length: 0\r\nconnection: close\r\n\r\n"
)


class Connection(HttpToolsProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._head_bytes = 0  # of the request now arriving: all that is not its body
        self._heard_at = time.monotonic()
        self._unanswered: list[RequestResponseCycle] = []  # the one under way is first

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.app_state = {**self.app_state, "has_gone": transport.is_closing}
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(b"")  # stops the keep-alive timer
        while data and len(self.pipeline) <= MOST_WAITING:
            data = self._parse(data)
        if len(self.pipeline) > MOST_WAITING:
            self._cut_off()
        elif self._head_bytes > LARGEST_HEAD and not self.transport.is_closing():
            self.transport.write(_HEAD_TOO_LARGE)
            self.transport.close()

    def _parse(self, data: bytes) -> bytes:
        """Returns what must be parsed again.

        Java and curl offer HTTP/2 with `Upgrade: h2c`, and the parser then skips the body
        (uvicorn issue 2722). So such a request is read afresh, without the offer.
        """
        try:
            self.parser.feed_data(data)
        except HttpParserUpgrade as stop:
            if head := self._head_without_upgrade():
                self.parser = HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn
                return head + data[stop.args[0] :]
            self.send_400_response("This is not a proxy.")
        except HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        return b""

    def _head_without_upgrade(self) -> bytes | None:
        """None for CONNECT, which stops the parser with no such header."""
        kept = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        if len(kept) == len(self.headers):
            return None
        version = self.parser.get_http_version().encode()
        line = b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)
        return b"\r\n".join([line, *kept, b"", b""])

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._unanswered.append(self.cycle)

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head_bytes, self._heard_at = 0, time.monotonic()
            super().on_message_complete()

    def on_response_complete(self) -> None:
        del self._unanswered[0]
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._abandon_requests()
        super().connection_lost(exc)

    def drop_if_stalled(self, now: float) -> None:
        """Drop a client long overdue with its request, or its reading. A stream may stay idle."""
        answering = self.cycle and not (self.cycle.more_body or self.cycle.response_complete)
        up_to_the_client = not answering or self.flow.write_paused
        if up_to_the_client and now - self._heard_at > STALLED_SECONDS:
            self._cut_off()

    def allow_only_a_refusal(self) -> None:
        """As the server stops: close after the next answer, or now if none can be sent."""
        under_way = self._unanswered[0] if self._unanswered else None
        if under_way and not under_way.response_started and not self.flow.write_paused:
            under_way.keep_alive = False
        else:
            self._cut_off()

    def _cut_off(self) -> None:
        self._abandon_requests()
        self.transport.abort()

    def _abandon_requests(self) -> None:
        """Uvicorn tells only the last request that the client has gone, not the one under way."""
        self.pipeline.clear()
        for cycle in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()
