"""The HTML pages: real forms, improved by htmx. Each screen has a folder."""

from fastapi import FastAPI

from app.web.pages import assets
from app.web.pages.battle.routes import router as battle
from app.web.pages.board.routes import router as board
from app.web.pages.challenge.routes import router as challenge
from app.web.pages.daily.routes import router as daily
from app.web.pages.devices.linking import router as linking
from app.web.pages.devices.routes import router as devices
from app.web.pages.friends.endings import router as endings
from app.web.pages.friends.invitations import router as invitations
from app.web.pages.friends.reactions import router as reactions
from app.web.pages.friends.routes import router as friends
from app.web.pages.friends.stream import router as stream
from app.web.pages.languages import router as languages
from app.web.pages.manifest import router as manifest
from app.web.pages.practice.routes import router as practice
from app.web.pages.record.routes import router as record
from app.web.pages.rendering import error_page
from app.web.pages.review.routes import router as review
from app.web.pages.review.skill import router as skill
from app.web.pages.rooms.debrief import router as debrief
from app.web.pages.rooms.games import router as room_games
from app.web.pages.rooms.host import router as host
from app.web.pages.rooms.routes import router as rooms
from app.web.pages.rules.routes import router as rules
from app.web.pages.setup.routes import router as setup
from app.web.pages.someone.routes import router as someone
from app.web.pages.watch.routes import router as watch

__all__ = ["add_pages", "error_page"]


def add_pages(app: FastAPI) -> None:
    # Routes are tried in order, and a tap is by far the commonest request.
    for router in (
        battle,
        setup,
        friends,
        stream,
        invitations,
        reactions,
        endings,
        watch,
        rules,
        review,
        skill,
        practice,
        daily,
        challenge,
        record,
        board,
        rooms,
        host,
        room_games,
        debrief,
        devices,
        linking,
        someone,
        languages,
        manifest,
    ):
        app.router.routes.extend(router.routes)
    app.router.routes.extend(assets.routes)
