"""Beginning a stage, and entering how it went."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from app.coach.slips import Slip
from app.coach.voyage.model import Battle, Hunt, Riddle, Stage
from app.coach.voyage.stages import STAGES
from app.coach.voyage.stars import Award, Outing, award
from app.engine import NotAllowed
from app.engine.layout import read_layout_text
from app.service.coaching.review import Reviews, shooter_at
from app.service.core import Core, NotFound, Player, Transaction, Unavailable
from app.service.games import SeatView
from app.service.games.cache import GameCache
from app.service.games.dealer import Dealer
from app.service.games.games import Games, new_seat, solo_match
from app.service.games.match import Match
from app.service.games.modes import STAGE_BATTLE, STAGE_HUNT
from app.service.games.play import Play
from app.service.solitaire.progress import SolitaireProgress
from app.service.solitaire.sheets import Sheet
from app.service.solitaire.solitaires import Solitaires
from app.service.voyage.logbook import Logbook, Try

STAGES_BY_NAME = {stage.name: stage for stage in STAGES}


class Landfall(NamedTuple):
    """How a try that is over went."""

    stage: Stage
    key: str
    logbook: Logbook  # with it entered
    finished: bool
    award: Award | None  # of a finished stage, once the coach is done


class Voyages:
    """A try is entered when its result is shown, or else when the map is."""

    def __init__(
        self,
        core: Core,
        cache: GameCache,
        dealer: Dealer,
        games: Games,
        play: Play,
        reviews: Reviews,
        solitaires: Solitaires,
    ) -> None:
        self._documents, self._cache, self._dealer = core.documents, cache, dealer
        self._games, self._play, self._reviews, self._solitaires = games, play, reviews, solitaires
        core.players.keep(Logbook, Logbook.merged_into)

    async def logbook(self, player: Player) -> Logbook:
        return await self._documents.get(Logbook, player.id) or Logbook(id=player.id)

    async def caught_up(self, player: Player, wait: float) -> Logbook:
        """With every try that is over entered, as far as the coach gets in so many seconds."""
        for stage_name, key, stars, _ in (await self.logbook(player)).tries:
            if stars is None:
                with suppress(Unavailable):  # a full disk or a busy coach must not hide the map
                    await self._enter(player, STAGES_BY_NAME[stage_name], key, wait)
        return await self.logbook(player)

    async def begin(self, player: Player, stage: Stage, as_lesson: bool = False) -> str:
        """The key of a new try, or of the one that is under way."""
        before = await self.caught_up(player, wait=0)
        if not (as_lesson or before.is_open(stage)):
            raise NotAllowed("stage_not_open")
        for earlier in before.tries:
            if earlier.stage == stage.name and await self._is_under_way(player, earlier):
                return earlier.key
        made = await self._make(player, stage)
        new = Try(stage.name, made.code if isinstance(made, Sheet) else made.id)

        async def store(transaction: Transaction) -> str:
            logbook = await transaction.get(Logbook, player.id) or Logbook(id=player.id)
            for other in logbook.tries:
                if other.stage == stage.name and not before.try_of(other.key):  # a double tap
                    return other.key
            if isinstance(made, Match):
                await self._cache.write(transaction, made)
            transaction.put(logbook.with_try(new))
            return new.key

        return await self._documents.transact(store)

    async def after_game(self, player: Player, game: SeatView, wait: float) -> Landfall:
        stage, finished = STAGES_BY_NAME[game.origin_id], game.view.winner == "you"
        outing = await self._outing(stage, game, wait) if finished else None
        return await self._land(player, stage, game.id, finished, outing)

    async def after_puzzle(
        self, player: Player, stage: Stage, progress: SolitaireProgress
    ) -> Landfall:
        names = progress.sheet.puzzle.grid.names
        wrong = [names[square] for square in progress.wrong_boats]
        outing = Outing(helped=bool(progress.hints or progress.checks), wrong_boats=wrong)
        solved = progress.solved
        return await self._land(player, stage, progress.code, solved, outing if solved else None)

    async def sail_past(self, player: Player, stage: Stage) -> None:
        await self._update(player, lambda logbook: logbook.sailing_past(stage))

    async def wear(self, player: Player, kind: str, name: str) -> None:
        await self._update(player, lambda logbook: logbook.wearing(kind, name))

    async def _make(self, player: Player, stage: Stage) -> Match | Sheet:
        seat = new_seat(player.id)
        match stage.task:
            case Riddle(grade):
                return await self._solitaires.puzzles.new(grade)
            case Hunt(rules, volleys):
                hidden, origin = await self._dealer.shuffle(rules), STAGE_HUNT.origin(stage.name)
                return solo_match(seat, rules, hidden, origin=origin, most_volleys=volleys)
            case Battle(rules, level, set_up, boats):
                own = None if set_up else await self._dealer.shuffle(rules)
                origin = STAGE_BATTLE.origin(stage.name)
                made = await self._games.hop_match(seat, rules, level, 0, own, origin=origin)
                if not boats:
                    return made
                return made._replace(game=made.game.arrange(0, read_layout_text(rules, boats)))

    async def _look(self, player: Player, stage: Stage, key: str) -> SeatView | SolitaireProgress:
        if isinstance(stage.task, Riddle):
            return await self._solitaires.progress(player, Sheet.read(key))
        return await self._play.look(key, player)

    async def _is_under_way(self, player: Player, earlier: Try) -> bool:
        if earlier.stars is not None:
            return False
        seen = await self._look(player, STAGES_BY_NAME[earlier.stage], earlier.key)
        return seen.view.phase != "over" if isinstance(seen, SeatView) else not seen.is_over

    async def _enter(self, player: Player, stage: Stage, key: str, wait: float) -> None:
        try:
            seen = await self._look(player, stage, key)
        except NotFound:  # it has expired
            await self._update(player, lambda logbook: logbook.without_try(key))
            return
        if isinstance(seen, SolitaireProgress):
            if seen.is_over:
                await self.after_puzzle(player, stage, seen)
        elif seen.view.phase == "over":
            await self.after_game(player, seen, wait)

    async def _outing(self, stage: Stage, game: SeatView, wait: float) -> Outing | None:
        """None while the coach is at work."""
        shooter = shooter_at(game)
        with suppress(Unavailable):
            verdicts = (await self._reviews.verdicts_so_far(shooter, wait)).results
            if verdicts is None:
                return None
            outing = Outing(bool(game.notebook.hints_taken), shooter.chart, verdicts)
            if not stage.judges(Slip.EASY_TO_FIND):
                return outing
            if hiding := (await self._reviews.comparison_so_far(shooter, wait)).hiding:
                return outing._replace(hiding=hiding)
        return None

    async def _land(
        self, player: Player, stage: Stage, key: str, finished: bool, outing: Outing | None
    ) -> Landfall:
        """The star for finishing is entered at once, and the rest once they are known."""
        awarded = award(stage, outing) if outing else None
        stars = awarded.stars if awarded else int(finished)

        def entered(logbook: Logbook) -> Logbook:
            return logbook.after(stage, key, stars, is_judged=bool(awarded) or not finished)

        try:
            logbook = await self._update(player, entered)
        except Unavailable:  # a full disk must not hide the result, and the try is entered later
            logbook = entered(await self.logbook(player))
        return Landfall(stage, key, logbook, finished, awarded)

    async def _update(self, player: Player, edit: Callable[[Logbook], Logbook]) -> Logbook:
        return await self._documents.update(Logbook(id=player.id), edit)
