"""The event stream that keeps a friend's page up to date."""

from collections.abc import AsyncIterable
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.sse import EventSourceResponse

from app.engine.errors import Refusal
from app.service.table import Table
from app.web.pages.scene import Scene, changes
from app.web.pages.screens import look
from app.web.pages.visitor import secret_of
from app.web.state import service_of

router = APIRouter(include_in_schema=False)


async def _seated(request: Request) -> str:
    """In a dependency, because an error inside the stream would go out as 200."""
    table: Table = await look(request)
    return table.id


@router.get("/games/{id}/stream", response_class=EventSourceResponse)
async def stream(
    request: Request, game_id: Annotated[str, Depends(_seated)]
) -> AsyncIterable[dict[str, object]]:
    """Each event has the version. A page that it leaves behind fetches the whole screen."""
    told: Table | None = None
    with suppress(Refusal):  # the browser reconnects, and is then told why
        async with aclosing(service_of(request).watch(game_id, secret_of(request))) as pulses:
            async for pulse in pulses:
                table = await look(request)
                event: dict[str, object] = {
                    "version": table.version,
                    "friend": pulse.friend_connected,
                }
                if told and _only_the_friend_fired(told, table):
                    before = Scene(table._replace(view=told.view))
                    event |= {"since": told.version, "changes": changes(before, Scene(table))}
                told = table
                yield event


def _only_the_friend_fired(before: Table, after: Table) -> bool:
    fresh = after.view.shooters[len(before.view.shooters) :]
    in_battle = before.view.phase == after.view.phase == "battle"
    return after.by_link and in_battle and bool(fresh) and not any(fresh)
