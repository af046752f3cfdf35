"""What an alert says. static/js/service-worker.js shows it."""

import asyncio
import json

from app.i18n import _, catalogues, speaking
from app.i18n.language import ENGLISH
from app.service.alerts.model import Notice, Occasion
from app.service.games import SeatView
from app.web.pages.core.assets import asset_url
from app.web.pages.game.result import ending_of, verdict_of
from app.web.pages.parts.clock import turn_length
from app.web.pages.parts.players import isolated, offer_in_words


async def compose(notice: Notice, tag: str) -> bytes:
    """JSON, whose title and body a browser shows as plain text."""
    is_translated = tag != ENGLISH.tag and tag in catalogues.TAGS
    language = await asyncio.to_thread(catalogues.load, tag) if is_translated else ENGLISH
    with speaking(language):
        title, body = _about_a_game(notice, notice.game) if notice.game else _about_no_game(notice)
    folder = "c" if notice.occasion is Occasion.CHALLENGE_TAKEN else "games"
    message = {
        "title": title,
        "body": body,
        "url": f"/{folder}/{notice.subject}",
        "tag": notice.subject,
        "lang": language.tag,
        "dir": language.locale.text_direction,
        "icon": asset_url("art/icon-192.png"),
    }
    return json.dumps(message, ensure_ascii=False).encode()


def _about_a_game(notice: Notice, game: SeatView) -> tuple[str, str]:
    name = isolated(notice.name)
    waits = (
        _("%(name)s is waiting for you", name=name) if name else _("Your friend is waiting for you")
    )
    match notice.occasion:
        case Occasion.JOINED:
            joined = _("%(name)s has joined", name=name) if name else _("Your friend has joined")
            return joined, _next_step(game)
        case Occasion.OFFERED:
            return offer_in_words(game), waits if game.rematch_of else _next_step(game)
        case Occasion.LOW_CLOCK:
            return _("Your time is running out"), waits
        case Occasion.ENDED:
            return verdict_of(game), ending_of(game) or _("See how it ended")
    if game.view.shooters[-1:] != (False,):  # the battle has just begun
        return waits, _next_step(game)
    moved = _("%(name)s has moved", name=name) if name else _("Your friend has moved")
    return moved, _next_step(game)


def _next_step(game: SeatView) -> str:
    if not game.view.you_are_ready:
        return _("Hide your boats, then press Start battle.")
    if game.view.turn != "you":
        return _("Waiting for your friend")
    if game.turn_seconds:
        return _("Your turn. Time for each turn: %(time)s.", time=turn_length(game.turn_seconds))
    return _("Your turn")


def _about_no_game(notice: Notice) -> tuple[str, str]:
    name = isolated(notice.name)
    if notice.occasion is Occasion.DECLINED:
        no = (
            _("%(name)s said no this time", name=name)
            if name
            else _("Your friend said no this time")
        )
        return no, _("This invitation was declined")
    if notice.occasion is Occasion.CALLED_OFF:
        return _("This game was called off"), _("Nobody won, and it counts in nobody’s record.")
    if name:
        return _("%(name)s has taken your challenge", name=name), _("Look for new scores")
    return _("Someone has taken your challenge"), _("Look for new scores")
