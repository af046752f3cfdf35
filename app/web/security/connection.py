"""Bounds that uvicorn lacks: on the size of a request's headers, and on the time it may take."""

import time
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LARGEST_HEAD = 64 * 1024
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

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > LARGEST_HEAD and not self.transport.is_closing():
            self.transport.write(_HEAD_TOO_LARGE)
            self.transport.close()

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes, self._heard_at = 0, time.monotonic()
        super().on_message_complete()

    def drop_if_stalled(self, now: float) -> None:
        """Drop a client that is long overdue with its request. An answer may take any time."""
        answering = self.cycle and not (self.cycle.more_body or self.cycle.response_complete)
        if not answering and now - self._heard_at > STALLED_SECONDS:
            self.transport.abort()
