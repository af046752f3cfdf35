"""Finished games, as the record lists them."""

from fastapi import Request

from app.coach.record import Tally
from app.engine import Ending
from app.i18n import N_, _, ngettext, pgettext
from app.i18n.levels import hop_name
from app.service.games import Kind, Listing
from app.web.pages.core.routing import mode_pages
from app.web.pages.parts.players import isolated
from app.web.pages.parts.remarks import Remark
from app.web.pages.parts.reports import length_of

_ENDINGS = {
    Ending.RESIGNED: N_("Given up"),
    Ending.TIMEOUT: N_("Time ran out"),
    Ending.OUT_OF_SHOTS: N_("Out of shots"),
    Ending.ABANDONED: N_("Closed unfinished"),
}


def remark_on_record(total: Tally) -> Remark:
    if not total.wins:
        return Remark("happy", _("Every game teaches you something. Have a look at a review!"))
    if total.wins > total.losses:
        line = ngettext(
            "%(num)s win! Hats off, Captain.", "%(num)s wins! Hats off, Captain.", total.wins
        )
        return Remark("gracious", line)
    line = ngettext(
        "%(num)s win so far. Shall we make it one more?",
        "%(num)s wins so far. Shall we make it one more?",
        total.wins,
    )
    return Remark("pleased", line)


def opponent(request: Request, game: Listing) -> str:
    if title := mode_pages(request, game.mode).title:
        return title(game.origin_id)
    if game.level:
        return hop_name(game.level)
    if game.kind is Kind.SOLO:
        return _("Solo game")
    if game.kind is Kind.ONE_DEVICE:
        return _("Two on this device")
    return isolated(game.their_name) or _("A friend")


def outcome(game: Listing) -> str:
    if not game.counts:
        return _("No result")
    if not game.is_won_or_lost:
        return _("Played")
    return pgettext("one game", "Won") if game.won else pgettext("one game", "Lost")


def particulars(game: Listing) -> list[str]:
    """Labels, each of which stands alone."""
    if game.kind is Kind.ONE_DEVICE:
        return []
    labels = [length_of(game.rules, game.volleys)]
    if game.hints:
        labels.append(ngettext("%(num)s hint", "%(num)s hints", game.hints))
    if game.assisted:
        labels.append(_("With the assistant"))
    if game.ended_by in _ENDINGS:
        labels.append(_(_ENDINGS[game.ended_by]))
    return labels
