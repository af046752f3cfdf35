"""The JSON API, under /api/v1. Each module with a `router` serves one part of it."""

from fastapi import FastAPI

from app.web.api import games, review, solitaire, solving

PREFIX = "/api/v1"


def add_api(app: FastAPI) -> None:
    for module in (games, review, solitaire, solving):
        app.include_router(module.router, prefix=PREFIX)
