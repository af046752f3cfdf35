"""The stored format."""

import zlib
from array import array
from contextlib import suppress

import pytest

from app.engine.messages import message
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.view import Ending
from app.hop import Level
from app.service.games import codec
from app.service.games.codec import Damaged, Saved, TooNew, read_match, write_match
from app.service.games.match import Match, Seat
from app.service.games.modes import Kind, Origin
from app.service.games.views import WATER, Face, Hint, Notebook, Reaction
from tests.service.matches import after_volley, new_match, whole_game

HOUSE_RULES = Rules.from_axes(width=20, height=4, fleet=[1, 10, 2], shots=10, sinking="announced")

# A value other than the default for every field, so that a new field must be added here too.
NOTEBOOK = {
    "guesses": ((17, 2), (17, 0), (3, WATER)),
    "assistant": True,
    "assisted": True,
    "hints_taken": 2,
    "hinted": (0, 7),
    "hint": Hint((99, 0), message("why", text="Two lines\nof “reason”.", squares=(1, 2))),
}
SEAT = {
    "salt": "pepper",
    "owner": "hash",
    "token_hash": "token",
    "name": 'Zoë 李 "🐸" \\',
    "seal": "seal",
    "notebook": Notebook(**NOTEBOOK),
    "battle_unseen": True,
    "unseen": True,
    "idle": True,
    "skill": 0,
    "reactions": (Reaction(Face.WOW, 1700000000.25),),
    "level": Level.MASTER,
    "style": 0,
    "memory": bytes(range(256)),
    "alphabet": "ru",
}
MATCH = {
    "id": "f" * 16,
    "kind": Kind.HOP,
    "game": new_match(PRESETS["salvo"], seed=1).game,
    "seats": (Seat("salt"), Seat(**SEAT)),
    "created": 1700000000.123456,
    "updated": 1700000001.654321,
    "moved": 1700000000.5,
    "move_times": array("q"),  # they go with the moves, in the whole games below
    "turn_ends": 1700000030.25,
    "revision": 34,
    "version": 12,
    "joined": False,
    "invite_hash": "invite",
    "holder": 0,
    "earlier_wins": (3, 4),
    "rematch_id": "e" * 16,
    "rematch_of": "d" * 16,
    "offered_to": 0,
    "share_code": "c" * 16,
    "stopped": "unplayed",
    "assistant_allowed": False,
    "turn_seconds": 30,
    "origin": Origin("daily", "2027-01-31"),
    "fleet_id": "daily.2027-01-31",
    "call_shots": "axes",
    "most_volleys": 30,
}


def saved(match):
    return Saved(match, write_match(match))


def test_these_tests_know_every_field():
    assert tuple(NOTEBOOK) == Notebook._fields
    assert tuple(SEAT) == Seat._fields
    assert tuple(MATCH) == Match._fields


@pytest.mark.parametrize("field", MATCH)
def test_a_change_to_any_field_is_stored(field):
    earlier = saved(new_match())
    match = earlier.match._replace(**{field: MATCH[field]})
    record = write_match(match, earlier)
    assert read_match(record) == read_match(record, earlier) == match


@pytest.mark.parametrize("rules", [*PRESETS.values(), HOUSE_RULES], ids=[*PRESETS, "house"])
def test_a_whole_game_is_the_same_stored_move_by_move_or_at_once(rules):
    earlier = None
    for match in whole_game(rules, seed=3):
        record = write_match(match, earlier)
        assert record == write_match(match)
        assert read_match(record, earlier) == match
        earlier = Saved(match, record)
    assert read_match(record) == match
    assert match.game.phase == "over"


@pytest.mark.parametrize("ending", [Ending.RESIGNED, Ending.TIMEOUT, Ending.ABANDONED])
def test_every_ending_is_stored(ending):
    earlier = saved(list(whole_game(PRESETS["lake"], seed=1))[20])
    for loser in 0, 1:
        match = earlier.match.with_game(earlier.match.game.forfeit(loser, ending))
        assert read_match(write_match(match, earlier), earlier) == match


def test_a_line_from_a_later_version_may_have_fields_of_its_own():
    [listing, _] = new_match().listings().values()
    body = codec.write_listing(listing).partition(b"\n")[2].replace(b"{", b'{"new":1,', 1)
    assert codec.read_listing(b"2 %08x\n%b" % (zlib.crc32(body), body)) == listing


def test_an_earlier_copy_with_other_moves_is_not_built_on():
    battle = new_match().started_by(0).started_by(1)
    b1, b10 = (saved(after_volley(battle, [square])) for square in (1, 91))
    assert read_match(b10.record, b1) == b10.match
    assert write_match(b10.match, b1) == b10.record


def test_no_flipped_bit_or_lost_ending_goes_unnoticed():
    match = list(whole_game(PRESETS["lake"], seed=1))[20]
    record = write_match(match)
    for index, byte in enumerate(record):
        with pytest.raises(Damaged):
            read_match(record[:index])
        for bit in range(8):
            flipped = record[:index] + bytes([byte ^ 1 << bit]) + record[index + 1 :]
            with suppress(Damaged, TooNew):  # the checksum reads the same in capitals
                assert read_match(flipped) == match


@pytest.mark.parametrize(
    ("sound", "unsound"),
    [(b"0:B1@", b"1:B1@"), (b"0:B1@", b"0:Z1 "), (b'"seats"', b'"sits"'), (b"[5,4,", b"[4,4,")],
)
def test_an_impossible_game_is_damaged_even_with_a_good_checksum(sound, unsound):
    battle = new_match().started_by(0).started_by(1)
    body = write_match(after_volley(battle, [1])).partition(b"\n")[2]
    body = body.replace(sound, unsound)
    with pytest.raises(Damaged):
        read_match(b"2 %08x\n%b" % (zlib.crc32(body), body))


def test_a_listing_comes_back_whole():
    for listing in Match(**MATCH)._replace(seats=(Seat(**SEAT),) * 2).listings().values():
        assert codec.read_listing(codec.write_listing(listing)) == listing
        assert codec.read_listing(codec.write_listing(listing)).level is Level.MASTER
