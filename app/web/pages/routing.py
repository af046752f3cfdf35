"""The router that each screen's routes start from."""

from typing import Any

from fastapi import APIRouter, Depends
from fastapi.routing import APIRoute

from app.web.pages.waiting import note_waiting


class _PageRoute(APIRoute):
    def __init__(self, *args: Any, **options: Any) -> None:
        if set(options["methods"]) == {"GET"}:
            options["methods"] = {"GET", "HEAD"}  # as link checkers and uptime monitors ask
            options["dependencies"] = [Depends(note_waiting), *options["dependencies"]]
        super().__init__(*args, **options)


def page_router() -> APIRouter:
    return APIRouter(route_class=_PageRoute, include_in_schema=False)
