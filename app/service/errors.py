"""Refusals that come from the service rather than from the rules."""

from app.engine.errors import Refusal


class NotFound(Refusal):
    """Unknown, expired or someone else's. The three look alike, so that ids reveal nothing."""


class Unavailable(Refusal):
    """The store or the solver cannot help just now. The same request may work later."""


class StoreRefused(Exception):
    """The server cannot start with this store. The message is one line for the operator."""


def no_such_game() -> NotFound:
    return NotFound(
        "unknown_game", "There is no such game. It may have been called off, or be someone else’s."
    )


def no_such_invite() -> NotFound:
    return NotFound("unknown_invite", "There is no such invitation.")


def damaged_game() -> NotFound:
    return NotFound("damaged_game", "The saved copy of this game is damaged and cannot be read.")


def store_unavailable(sentence: str) -> Unavailable:
    return Unavailable("store_unavailable", sentence)
