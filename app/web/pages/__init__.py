"""The HTML pages: real forms, improved by htmx."""

from fastapi import FastAPI

from app.web.pages import assets, battle, friends, home, my_games, record, review, rulebook, stream
from app.web.pages.rendering import error_page

__all__ = ["add_pages", "error_page"]


def add_pages(app: FastAPI) -> None:
    # Routes are tried in order, and a tap is by far the commonest request.
    for module in (battle, assets, home, friends, rulebook, my_games, review, record):
        app.router.routes.extend(module.routes)
    app.include_router(stream.router)
