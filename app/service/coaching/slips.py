"""What each kind of poor choice has cost a player, in their latest games."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from app.coach.record import MOST_CHARTED
from app.coach.slips import FEWEST_GAMES, Slip, costliest
from app.service.core import Document
from app.service.games.lists import SkillPoint

_MOST_KEPT = 2 * MOST_CHARTED


class GameCosts(NamedTuple):
    at: float
    game_id: str
    costs: dict[Slip, float]


class Weakness(NamedTuple):
    slip: Slip
    games: int  # that it was worked out from


class SlipLog(Document):
    """What each kind of mistake cost in a player's last 40 reviewed games. Its id is the player's.

    It keeps some games to spare, as a merge may take one away. It is deleted with the record.
    """

    kind: ClassVar[str] = "slips"
    games: tuple[GameCosts, ...] = ()  # newest first

    def has(self, game_id: str) -> bool:
        return any(game.game_id == game_id for game in self.games)

    def lacks(self, point: SkillPoint) -> bool:
        """Whether it would keep this game, if it were given its costs."""
        newer = sum(game[:2] > (point.at, point.game_id) for game in self.games)
        return not self.has(point.game_id) and newer < _MOST_KEPT

    def plus(self, games: Iterable[GameCosts]) -> "SlipLog":
        both = [*self.games, *(game for game in games if not self.has(game.game_id))]
        both.sort(key=lambda game: game[:2], reverse=True)
        return self.replace(games=tuple(both[:_MOST_KEPT]))

    def merged_into(self, other: "SlipLog") -> "SlipLog":
        return other.plus(self.games)

    def weakness(self, charted: Sequence[SkillPoint]) -> Weakness | None:
        """Over the games on the chart of Skill, if there are enough to tell."""
        ids = {point.game_id for point in charted}
        costs = [game.costs for game in self.games if game.game_id in ids]
        slip = costliest(costs) if len(costs) >= FEWEST_GAMES else None
        return Weakness(slip, len(costs)) if slip else None
