"""A player's record: what their finished games against Hop add up to."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from app.engine.rules import Rules
from app.hop import Level

RUN_OF_WINS = 3


class Result(Protocol):
    """A finished game, as the service lists it."""

    @property
    def rules(self) -> Rules: ...
    @property
    def level(self) -> Level | None: ...
    @property
    def won(self) -> bool: ...
    @property
    def resigned(self) -> bool: ...
    @property
    def shots(self) -> int: ...
    @property
    def hits(self) -> int: ...
    @property
    def volleys(self) -> int: ...
    @property
    def hints(self) -> int: ...


class Praise(NamedTuple):
    """`previous_best` counts volleys where the rules are Salvo, and otherwise shots."""

    new_best: bool = False
    previous_best: int | None = None
    next_level: Level | None = None


def sets_record(game: Result) -> bool:
    return game.won and not game.resigned and not game.hints


def best_of(games: Iterable[Result]) -> int | None:
    """The fewest volleys. Outside Salvo a volley is one shot."""
    return min((game.volleys for game in games if sets_record(game)), default=None)


def praise(game: Result, earlier: Sequence[Result]) -> Praise:
    """`earlier` is newest first. A first win is a new best, with no previous one."""
    if game.level is None:
        return Praise()
    same_rules = [old for old in earlier if old.rules == game.rules]
    alike = [old for old in same_rules if old.level == game.level]
    best = best_of(alike)
    run = [game, *alike[: RUN_OF_WINS - 1]]
    on_a_run = len(run) == RUN_OF_WINS and all(map(sets_record, run))
    return Praise(
        new_best=sets_record(game) and (best is None or game.volleys < best),
        previous_best=best,
        next_level=_level_above(game.level) if on_a_run else None,
    )


def _level_above(level: Level) -> Level | None:
    return dict(pairwise(Level)).get(level)
