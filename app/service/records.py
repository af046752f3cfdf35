"""The stored format, which docs/storage.md describes. Every later release must read it.

A record is four lines: the format and a checksum, the set-up as JSON, the counters, the moves.
Most writes only add a move, so the set-up and the earlier moves are copied from the last record.
"""

import json
import zlib
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from app.engine.errors import Refusal
from app.engine.game import Game, Move
from app.engine.grid import Grid
from app.engine.layout import read_layout_text
from app.engine.rules import Rules
from app.hop import Level
from app.service.match import Match, Seat
from app.service.table import Hint, Listing, Notebook

FORMAT = 1

# The fields that are stored under their own names, as they are.
_MATCH_FIELDS = ("id", "created", "invite_hash", "joined", "holder", "assistant_allowed")
_SEAT_FIELDS = ("salt", "owner", "name", "seal")
_match_setup = attrgetter(*set(Match._fields) - {"game", "revision", "version", "updated"})
_game_setup = attrgetter("rules", "first", "layouts", "ready")
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, Refusal)


class Damaged(Exception):
    """It carries no detail, since a record holds layouts and exceptions end up in logs."""


class TooNew(Exception):
    """Written by a later release."""


class Saved(NamedTuple):
    match: Match
    record: bytes


def write_match(match: Match, earlier: Saved | None = None) -> bytes:
    moves, grid = match.game.moves, match.game.rules.grid
    if earlier and _follows(match, earlier.match):
        _, setup, _, played = earlier.record.split(b"\n")
        played += _write_moves(moves[len(earlier.match.game.moves) :], grid)
    else:
        setup, played = _write_setup(match), _write_moves(moves, grid)
    return _wrap(
        b"%b\n%d %d %a\n%b" % (setup, match.revision, match.version, match.updated, played)
    )


def read_match(record: bytes, earlier: Saved | None = None) -> Match:
    """Raises `Damaged` or `TooNew`. With `earlier`, only the newer moves are replayed."""
    try:
        setup, counters, played = _unwrap(record).split(b"\n")
        match, to_play = _starting_point(setup, played, earlier)
        game = match.game
        for move in to_play.decode().split():
            game = game.play(_read_move(move, game.rules.grid))
        revision, version, updated = counters.split()
        return match._replace(
            game=game, revision=int(revision), version=int(version), updated=float(updated)
        )
    except _UNREADABLE:
        raise Damaged from None


def write_listing(listing: Listing) -> bytes:
    return _wrap(_json(listing._asdict() | {"rules": listing.rules.axes()}))


@lru_cache(maxsize=4096)  # each end screen reads all of its player's lines
def read_listing(line: bytes) -> Listing:
    """Raises `Damaged` or `TooNew`."""
    try:
        fields = json.loads(_unwrap(line))
        rules, level = Rules.from_axes(**fields.pop("rules")), _read_level(fields.pop("level"))
        return Listing(**fields, rules=rules, level=level)
    except _UNREADABLE:
        raise Damaged from None


def _wrap(body: bytes) -> bytes:
    return b"%d %08x\n%b" % (FORMAT, zlib.crc32(body), body)


def _unwrap(record: bytes) -> bytes:
    heading, _, body = record.partition(b"\n")
    format_number, checksum = heading.split()
    if int(checksum, 16) != zlib.crc32(body) or int(format_number) < 1:
        raise Damaged
    if int(format_number) > FORMAT:
        raise TooNew
    return body


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _follows(match: Match, earlier: Match) -> bool:
    """Whether the two differ only by later moves and by the counters."""
    game, before = match.game, earlier.game
    return (
        _match_setup(match) == _match_setup(earlier)
        and _game_setup(game) == _game_setup(before)
        and game.moves[: len(before.moves)] == before.moves
    )


def _starting_point(setup: bytes, played: bytes, earlier: Saved | None) -> tuple[Match, bytes]:
    if earlier:
        _, earlier_setup, _, earlier_played = earlier.record.split(b"\n")
        if setup == earlier_setup and played.startswith(earlier_played):
            return earlier.match, played.removeprefix(earlier_played)
    return _read_setup(json.loads(setup)), played


def _write_moves(moves: Iterable[Move], grid: Grid) -> bytes:
    """`0:B2 1:C3,C4 0: `. Each ends in a space, so `0:B1 ` is never the start of `0:B10 `."""
    names, text = grid.names, ""
    for seat, squares in moves:
        text += f"{seat}:{','.join([names[square] for square in squares])} "
    return text.encode()


def _read_move(text: str, grid: Grid) -> Move:
    seat, names = text.split(":")
    return Move(int(seat), tuple([grid.parse(name) for name in names.split(",") if name]))


def _write_setup(match: Match) -> bytes:
    game, grid = match.game, match.game.rules.grid
    seats = [
        _write_seat(seat, grid) | {"boats": layout.text(grid), "ready": ready}
        for seat, layout, ready in zip(match.seats, game.layouts, game.ready, strict=True)
    ]
    return _json(
        {name: getattr(match, name) for name in _MATCH_FIELDS}
        | {"earlier_wins": match.earlier_wins, "rematch_id": match.rematch_id}
        | {"rules": game.rules.axes(), "first": game.first, "seats": seats}
    )


def _read_setup(setup: dict[str, Any]) -> Match:
    rules = Rules.from_axes(**setup["rules"])
    host, guest = setup["seats"]
    layouts = read_layout_text(rules, host["boats"]), read_layout_text(rules, guest["boats"])
    game = Game.new(rules, setup["first"], layouts)._replace(ready=(host["ready"], guest["ready"]))
    host_wins, guest_wins = setup["earlier_wins"]
    return Match(
        **{name: setup[name] for name in _MATCH_FIELDS},
        game=game,
        seats=(_read_seat(host, rules.grid), _read_seat(guest, rules.grid)),
        updated=setup["created"],
        earlier_wins=(host_wins, guest_wins),
        rematch_id=setup["rematch_id"],
    )


def _write_seat(seat: Seat, grid: Grid) -> dict[str, Any]:
    notebook, hint = seat.notebook, seat.notebook.hint
    return {name: getattr(seat, name) for name in _SEAT_FIELDS} | {
        "level": seat.level,
        "guesses": {grid.names[square]: guess for square, guess in notebook.guesses},
        "assistant": notebook.assistant,
        "hints_taken": notebook.hints_taken,
        "hint": hint and {"squares": [grid.names[s] for s in hint.squares], "reason": hint.reason},
    }


def _read_seat(seat: dict[str, Any], grid: Grid) -> Seat:
    hint = seat["hint"]
    notebook = Notebook(
        guesses=tuple((grid.parse(name), guess) for name, guess in seat["guesses"].items()),
        assistant=seat["assistant"],
        hints_taken=seat["hints_taken"],
        hint=hint and Hint(tuple(map(grid.parse, hint["squares"])), hint["reason"]),
    )
    plain = {name: seat[name] for name in _SEAT_FIELDS}
    return Seat(**plain, level=_read_level(seat["level"]), notebook=notebook)


def _read_level(name: str | None) -> Level | None:
    return None if name is None else Level(name)
