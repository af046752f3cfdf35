"""Matches made directly, for tests below the lobby."""

from random import Random

from app.engine.game import Game
from app.engine.grid import squares_of
from app.engine.presets import DEFAULT_RULES
from app.engine.shuffle import shuffle
from app.service import keys
from app.service.match import Match, Seat


def new_match(rules=DEFAULT_RULES, seed=0):
    rng = Random(seed)
    game = Game.new(rules, seed % 2, (shuffle(rules, rng), shuffle(rules, rng)))
    seats = Seat("salt-0", keys.hash_of("ann")), Seat("salt-1", keys.hash_of("bob"))
    return Match(keys.new_game_id(), game, seats, created=1.5, updated=2.5)


def whole_game(rules, seed):
    """The match after each step, from set-up to the end."""
    match, rng = new_match(rules, seed), Random(seed)
    yield match
    for seat in 0, 1:
        yield (match := match.started_by(seat))
    while (game := match.game).phase == "battle":
        unfired = squares_of(game.charts[game.turn].unfired)
        volley = rng.sample(unfired, game.volley_size(game.turn))
        yield (match := match.with_game(game.fire(game.turn, volley)))
