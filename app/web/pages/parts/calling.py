"""Call your shot, where a player names squares instead of tapping them."""

from contextlib import AbstractContextManager, nullcontext
from typing import get_args

from app.engine import Malformed, Message, NotAllowed, Square, View, mask_of
from app.engine.messages import square_named
from app.i18n.squares import on_axes, read_squares
from app.service.games import SeatView
from app.service.games.views import Calling

CALLING_COOKIE = "calling"  # how this browser likes to fire at Hop
_CALLINGS: dict[str, Calling] = {calling: calling for calling in get_args(Calling)}


def calling_from(text: str) -> Calling | None:
    """None for tapping."""
    return _CALLINGS.get(text)


def naming_squares(game: SeatView) -> AbstractContextManager[None]:
    """Draw a game's screen, or read what its player typed, within this."""
    return on_axes(game.view.rules.grid) if game.call_shots == "axes" else nullcontext()


def read_call(view: View, typed: str, insisted: bool = False) -> list[Square]:
    """The volley that was called. In Salvo, a player who insists may fire at sure water."""
    volley = read_squares(view.rules.grid, typed)
    chart = view.your_chart

    def named(squares: list[Square]) -> tuple[Message, ...]:
        return tuple(square_named(view.rules.grid.names[one]) for one in dict.fromkeys(squares))

    if view.turn != "you":
        raise NotAllowed("not_your_turn")
    view.rules.require_water(mask_of(volley))
    if fired := [square for square in volley if chart.fired >> square & 1]:
        raise NotAllowed("already_fired", squares=named(fired))
    if twice := [square for square in volley if volley.count(square) > 1]:
        raise Malformed("called_twice", squares=named(twice))
    if len(volley) != view.shots_allowed:
        raise Malformed("call_wrong_size", num=view.shots_allowed, given=len(volley))
    if mask_of(volley) & chart.dimmed and not (insisted and view.rules.salvo):
        water = named([square for square in volley if chart.dimmed >> square & 1])
        raise NotAllowed("called_water_ask" if view.rules.salvo else "called_water", squares=water)
    return volley


def slip_in(view: View, typed: str) -> Message | None:
    """Why a call was not fired. It is worked out anew, so an address need only hold the text."""
    try:
        read_call(view, typed)
    except (Malformed, NotAllowed) as refusal:
        return refusal.message
    return None
