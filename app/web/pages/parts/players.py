"""What the two players are called."""

import unicodedata

from app.i18n import _
from app.i18n.nicknames import name_in_words
from app.service.games import Kind, SeatView


def isolated(name: str) -> str:
    """A stored name, fit to show. One written right to left must not reorder its sentence."""
    name = name_in_words(name)
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name):
        return f"\u2068{name}\u2069"
    return name


def your_name(game: SeatView) -> str:
    if game.kind is not Kind.ONE_DEVICE:
        return _("You")
    return isolated(game.your_name) or _player(game.seat)


def their_name(game: SeatView) -> str:
    if game.level:
        # Translators: the name of the frog, a he, who is the host and the computer player.
        return _("Hop")
    unnamed = _player(1 - game.seat) if game.kind is Kind.ONE_DEVICE else _("Your friend")
    return isolated(game.their_name) or unnamed


def _player(seat: int) -> str:
    return _("Player %(number)s", number=seat + 1)


def your_lake_name(game: SeatView) -> str:
    if game.kind is Kind.ONE_DEVICE:
        return _("%(name)s’s lake", name=your_name(game))
    return _("Your lake")


def their_lake_name(game: SeatView) -> str:
    if game.kind is Kind.SOLO:
        return _("The lake")
    if game.level:
        return _("Hop’s lake")
    if _is_nameless_friend(game):
        return _("Your friend’s lake")
    return _("%(name)s’s lake", name=their_name(game))


def your_turn(game: SeatView) -> str:
    if game.kind is Kind.ONE_DEVICE:
        return _("%(name)s’s turn", name=your_name(game))
    return _("Your turn")


def their_turn(game: SeatView) -> str:
    if game.level:
        return _("Hop’s turn")
    if _is_nameless_friend(game):
        return _("Your friend’s turn")
    return _("%(name)s’s turn", name=their_name(game))


def _is_nameless_friend(game: SeatView) -> bool:
    """Other languages cannot set the words for "your friend" into a sentence like a name."""
    return game.kind is Kind.LINK and not game.their_name


def offer_in_words(game: SeatView) -> str:
    """For a game that is offered to the reader."""
    if game.rematch_of:
        return _("A rematch is on offer!")
    if game.their_name:
        return _("%(name)s invites you to a sea battle!", name=isolated(game.their_name))
    return _("A friend invites you to a sea battle!")
