"""A player's running totals under one rule set.

The commit that ends a game, or gives a finished one to a player, also adds it to their totals.
A best cannot be subtracted, so when a game is taken from a player their totals are recounted.
"""

import json
import logging
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from pydantic import ValidationError

from app.coach.record import Played, Summary, Tally, add_summaries, summary_of
from app.engine import Ending, Rules
from app.service.core import Document, Transaction, keys
from app.service.games.lists import Lists
from app.service.games.views import Listing
from app.storage import ABSENT, Entry, Hit, Put, Stored

log = logging.getLogger(__name__)

_USUAL_AXES = Rules().axes().items()


class Totals(Document):
    """A player's running totals, bests and latest games under one rule set.

    Its id is the player's and a hash of the rules. It is deleted with the record or the `Archive`.
    """

    kind: ClassVar[str] = "totals"
    axes: dict[str, Any]
    whole: Summary = Summary()
    expired: Summary = Summary()  # the part of the whole whose games are no longer kept

    @staticmethod
    def id_of(owner: str, rules: Rules) -> str:
        """An axis that has its default is left out, so that a new axis changes no id."""
        unusual = sorted(item for item in rules.axes().items() if item not in _USUAL_AXES)
        return f"{owner}.{keys.game_id_from(*unusual)}"

    @classmethod
    def blank(cls, owner: str, rules: Rules) -> "Totals":
        return cls(id=cls.id_of(owner, rules), axes=rules.axes())

    @property
    def rules(self) -> Rules:
        return Rules.from_axes(**self.axes)

    def entries(self) -> Mapping[str, Entry]:
        """Scored by the last game. The value lets all rule sets be added up without being read."""
        tallies = self.whole.tallies.values()
        sums = [sum(column) for column in zip(*(tally[:4] for tally in tallies), strict=True)]
        last_game = max((tally.latest[-1].at for tally in tallies), default=0)
        return {
            totals_index(self.id.partition(".")[0]): Entry(last_game, json.dumps(sums).encode())
        }

    def plus(self, *, whole: Summary | None = None, expired: Summary | None = None) -> "Totals":
        parts = {"whole": whole, "expired": expired}
        added = {name: add_summaries([getattr(self, name), p]) for name, p in parts.items() if p}
        return self.model_copy(update=added)

    def replacing(self, stored: Stored | None) -> Put:
        body = self.model_dump_json(exclude_defaults=True).encode()
        return Put(self.key(self.id), stored.version if stored else ABSENT, body, self.entries())


def totals_index(owner: str) -> str:
    return f"totals-of/{owner}"


def totals_key(owner: str, rules: Rules) -> str:
    return Totals.key(Totals.id_of(owner, rules))


def sums_in(hit: Hit) -> Tally:
    return Tally(*json.loads(hit.value))


def summarise(games: Iterable[Listing]) -> Summary:
    """What those of the games that were won or lost add up to. They must share their rules."""
    return add_summaries(summary_of(_played(g), g.level) for g in games if g.is_won_or_lost)


def parse_totals(stored: Stored | None) -> Totals | None:
    """None if there are none, or they are damaged: that must not keep a game from ending."""
    try:
        return Totals.model_validate_json(stored.body) if stored else None
    except ValidationError:
        log.error("A player's totals are damaged. Their next game will have them recounted.")
        return None


async def totals_in(stored: Stored | None, lists: Lists, owner: str, rules: Rules) -> Totals:
    """The totals to add to: the stored ones, blank ones, or a recount if they are damaged."""
    if totals := parse_totals(stored):
        return totals
    kept = [game for game in await lists.newest(owner) if game.rules == rules] if stored else []
    return Totals.blank(owner, rules).plus(whole=summarise(kept))


async def add_to_totals(
    transaction: Transaction, lists: Lists, owner: str, rules: Rules, **parts: Summary
) -> None:
    stored = await transaction.read(totals_key(owner, rules))
    totals = await totals_in(stored, lists, owner, rules)
    transaction.write(totals.plus(**parts).replacing(stored))


async def recount_without(
    transaction: Transaction, lists: Lists, owner: str, game: Listing
) -> None:
    """Take a game out of the totals of a player who is losing it. It reads all of their lines."""
    if not game.is_won_or_lost:
        return
    # Read first, so that the commit fails if a game is counted or expires during the recount.
    stored = await transaction.read(key := totals_key(owner, game.rules))
    totals = parse_totals(stored) or Totals.blank(owner, game.rules)
    alike = (other for other in await lists.newest(owner) if other.rules == game.rules)
    whole = add_summaries(
        [totals.expired, summarise(g for g in alike if g.game_id != game.game_id)]
    )
    if whole.tallies:
        transaction.write(totals.replace(whole=whole).replacing(stored))
    else:
        await transaction.discard(key)


def _played(game: Listing) -> Played:
    return Played(
        at=game.at,
        game_id=game.game_id,
        won=game.won,
        sunk=game.ended_by is Ending.SUNK,
        volleys=game.volleys,
        shots=game.shots,
        hits=game.hits,
        hinted=bool(game.hints),
        assisted=game.assisted,
    )
