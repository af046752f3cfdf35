"""Bounds that uvicorn lacks: on a request's headers, on waiting requests, and on stalling."""

import time
from typing import Any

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
        self._being_answered: RequestResponseCycle | None = None

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if len(self.pipeline) > MOST_WAITING:
            self._cut_off()
        elif self._head_bytes > LARGEST_HEAD and not self.transport.is_closing():
            self.transport.write(_HEAD_TOO_LARGE)
            self.transport.close()

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes, self._heard_at = 0, time.monotonic()
        super().on_message_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._being_answered = cycle
        super()._start_asgi_task(cycle, app)

    def connection_lost(self, exc: Exception | None) -> None:
        self._abandon_requests()
        super().connection_lost(exc)

    def drop_if_stalled(self, now: float) -> None:
        """Drop a client long overdue with its request, or its reading. A stream may stay idle."""
        answering = self.cycle and not (self.cycle.more_body or self.cycle.response_complete)
        up_to_the_client = not answering or self.flow.write_paused
        if up_to_the_client and now - self._heard_at > STALLED_SECONDS:
            self._cut_off()

    def _cut_off(self) -> None:
        self._abandon_requests()
        self.transport.abort()

    def _abandon_requests(self) -> None:
        """Uvicorn tells only the last request that the client has gone, not the one under way."""
        self.pipeline.clear()
        if (cycle := self._being_answered) and not cycle.response_complete:
            cycle.disconnected = True
            cycle.message_event.set()
