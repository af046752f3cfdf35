"""The coach, for seated players. Its thinking runs in the thinker's workers."""

from app.coach.assistant import Finding, findings
from app.coach.hints import hint
from app.coach.record import Praise, praise
from app.engine.errors import NotAllowed
from app.service.lobby import Lobby
from app.service.play import Play
from app.service.table import Hint, Table
from app.service.thinker import Thinker

__all__ = ["Coach", "Praise"]


class Coach:
    def __init__(self, lobby: Lobby, play: Play, thinker: Thinker) -> None:
        self._lobby = lobby
        self._play = play
        self._thinker = thinker

    async def findings(self, table: Table) -> tuple[Finding, ...]:
        if not table.notebook.assistant or table.view.phase != "battle":
            return ()
        return await self._thinker.move(findings, table.view.your_chart)

    async def hint(self, game_id: str, secret: str) -> Table:
        """Asking again before firing gives the same hint, and is not counted twice."""
        table = await self._play.look(game_id, secret)
        view = table.view
        if table.level is None:
            raise NotAllowed("no_hints", "There are no hints between friends.")
        if view.phase != "battle":
            raise NotAllowed("wrong_phase", "Hints are for the battle.")
        if table.notebook.hint:
            return table
        squares, reason = await self._thinker.move(
            hint, view.your_chart, view.shots_allowed, table.id
        )
        return await self._play.take_hint(game_id, secret, Hint(squares, reason), table.version)

    async def praise(self, secret: str, table: Table) -> Praise:
        """Against the games that ended before this one, so an old end screen stays as it was."""
        if table.level is None or table.view.phase != "over":
            return Praise()
        finished = [game for game in await self._lobby.games_of(secret) if game.phase == "over"]
        for index, game in enumerate(finished):
            if game.game_id == table.id:
                return praise(game, finished[index + 1 :])
        return Praise()

    def prepare_review(self, table: Table) -> None:
        """Start on the review of a game that has just ended."""
