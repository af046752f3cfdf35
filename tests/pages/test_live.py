import asyncio

import pytest

from app.web.pages.core import live
from app.web.pages.core.assets import fingerprint

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("events_read", [1, 3])
async def test_a_reader_who_leaves_ends_the_news_whether_or_not_it_is_awaited(events_read):
    ended = asyncio.Event()

    async def news():
        try:
            yield live.News(stamp="é\n")
            await asyncio.Event().wait()
        finally:
            ended.set()

    events = live._events(kept_alive := news(), dict, 0.01)
    read = [await anext(events) for _ in range(events_read)]
    assert read[0].decode() == f'data: {{"stamp":"é\\n","release":"{fingerprint()}"}}\n\n'
    assert read[1:] == [b"event: ping\ndata: {}\n\n"] * (events_read - 1)
    await events.aclose()
    await asyncio.wait_for(ended.wait(), 10)
    assert kept_alive.ag_frame is None
