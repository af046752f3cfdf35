"""What keeps any page up to date. The browser's half is static/js/live.js.

@router.get("/r/{code}/stream")
@costs(STREAM)
async def stream(room: CurrentRoom) -> Response:
    return live_stream(rooms.watch(room), lambda now: News(stamp=now.stamp))
"""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypedDict

from fastapi import Response
from fastapi.sse import EventSourceResponse, format_sse_event
from starlette.datastructures import QueryParams
from starlette.types import Receive, Scope, Send

from app.engine import Refusal
from app.web.pages.core.assets import fingerprint

# live.js takes two and a half times this much silence for a dead connection.
PING_SECONDS = 10
QUICK_PING_SECONDS = 2  # for a page whose clock is short, which asks with `?quick`
_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_PING = format_sse_event(event="ping", data_str="{}")  # scripts cannot see a comment


class News(TypedDict, total=False):
    """How things stand. A stream begins with that, so nothing is lost by missing an event."""

    release: str  # in the first event. A page of another release loads itself again
    version: int  # a page whose `#version` is lower fetches itself again
    stamp: str  # and so does one that was drawn with another stamp
    changes: str  # out-of-band swaps, drawn at once
    since: int  # if given, `changes` suit only a page at this version, and spare it the fetch
    flags: dict[str, str]  # become data attributes of `#stage`, for style sheets
    notes: dict[str, object]  # for other scripts, which hear a `news` event on the document


def live_stream(
    changes: AsyncGenerator[Any, None], news_of: Callable[[Any], News] = lambda news: news
) -> Response:
    """An event for each change. Refuse a stranger first: once begun, a stream can only end."""
    return _LiveStream(partial(_events, changes, news_of))


class _LiveStream(EventSourceResponse):
    """A stream that pings as often as its request asks."""

    def __init__(self, events: Callable[[float], AsyncGenerator[bytes, None]]) -> None:
        super().__init__((), headers={"X-Accel-Buffering": "no"})
        self._events = events

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_quick = "quick" in QueryParams(scope["query_string"])
        self.body_iterator = self._events(QUICK_PING_SECONDS if is_quick else PING_SECONDS)
        await super().__call__(scope, receive, send)


async def _events(
    changes: AsyncGenerator[Any, None], news_of: Callable[[Any], News], ping_seconds: float
) -> AsyncGenerator[bytes, None]:
    greeting = News(release=fingerprint())
    with suppress(Refusal, StopAsyncIteration):  # the browser reconnects, and is then told why
        while True:
            coming = asyncio.ensure_future(anext(changes))
            try:
                while not (await asyncio.wait([coming], timeout=ping_seconds))[0]:
                    yield _PING
                yield format_sse_event(data_str=_json(news_of(coming.result()) | greeting))
                greeting = News()
            except (asyncio.CancelledError, GeneratorExit):
                if not coming.cancel():
                    await changes.aclose()
                raise
