"""How far a player has sailed, and what that opens."""

from typing import ClassVar, NamedTuple, Self

from app.coach.voyage.model import Reward, Stage
from app.coach.voyage.stages import CHAPTERS, REWARDS, STAGES
from app.coach.voyage.stars import MOST_STARS
from app.engine import NotAllowed
from app.service.core import Document

TRIES_TO_SAIL_ON = 3
_MOST_REMEMBERED = 60  # of the tries that are over
# Winning one of these opens the next chapter, so they are open from the start.
GATES = tuple(chapter.stages[-1] for chapter in CHAPTERS[:-1])


class Try(NamedTuple):
    stage: str  # its name
    key: str  # a game's id, or a puzzle's code
    stars: int | None = None  # None until it is over and judged; 0 if the stage was not finished
    unlocked: tuple[str, ...] = ()  # the names of the rewards that it brought


class Logbook(Document):
    """A player's stars, tries and rewards. Its id is the player's.

    Stages go by name, so that they can be moved in a later release. It is deleted with the record.
    """

    kind: ClassVar[str] = "voyage"
    stars: dict[str, int] = {}  # noqa: RUF012
    sailed_past: tuple[str, ...] = ()
    tries: tuple[Try, ...] = ()  # oldest first
    outfit: dict[str, str] = {}  # noqa: RUF012  (the reward in use, by its kind)

    def stars_at(self, stage: Stage) -> int:
        return self.stars.get(stage.name, 0)

    @property
    def total(self) -> int:
        return sum(self.stars.values())

    @property
    def reached(self) -> int:
        """How many stages lie behind Hop's boat."""
        reached = 0
        for index, stage in enumerate(STAGES):
            is_passed = self.stars_at(stage) or stage.name in self.sailed_past
            if is_passed and (index == reached or stage in GATES):
                reached = index + 1
        return reached

    @property
    def next_stage(self) -> Stage | None:
        """Where Hop's boat is, or at the voyage's end the first that has a star to give."""
        unfinished = (stage for stage in STAGES if self.stars_at(stage) < MOST_STARS)
        return next(iter(STAGES[self.reached :] or unfinished), None)

    def is_open(self, stage: Stage) -> bool:
        return STAGES.index(stage) <= self.reached or stage in GATES

    def may_sail_past(self, stage: Stage) -> bool:
        failed = sum(it.stage == stage.name and it.stars == 0 for it in self.tries)
        is_in_the_way = STAGES.index(stage) == self.reached < len(STAGES) - 1
        return is_in_the_way and failed >= TRIES_TO_SAIL_ON

    @property
    def rewards(self) -> list[Reward]:
        return [reward for reward in REWARDS if reward.stars <= self.total]

    def try_of(self, key: str) -> Try | None:
        return next((it for it in self.tries if it.key == key), None)

    def with_try(self, new: Try) -> Self:
        return self._with_tries([*(it for it in self.tries if it.key != new.key), new])

    def without_try(self, key: str) -> Self:
        return self._with_tries([it for it in self.tries if it.key != key])

    def after(self, stage: Stage, key: str, stars: int, is_judged: bool = True) -> Self:
        """With the stars of a try that is over. It may be told again, and the best stands."""
        earlier = self.try_of(key) or Try(stage.name, key)
        if earlier.stars is not None:
            return self
        gained = {stage.name: stars} if stars > self.stars_at(stage) else {}
        after = self.replace(stars=self.stars | gained)
        unlocked = (*earlier.unlocked, *(it.name for it in after.rewards[len(self.rewards) :]))
        return after.with_try(Try(stage.name, key, stars if is_judged else None, unlocked))

    def sailing_past(self, stage: Stage) -> Self:
        if STAGES.index(stage) < self.reached:  # a second tap
            return self
        if not self.may_sail_past(stage):
            raise NotAllowed("stage_not_open", "too_soon_to_sail_on")
        return self.replace(sailed_past=(*self.sailed_past, stage.name))

    def wearing(self, kind: str, name: str) -> Self:
        """With no name, that kind is as it was at first."""
        if name and (kind, name) not in [reward[:2] for reward in self.rewards]:
            raise NotAllowed("reward_locked")
        others = {other: worn for other, worn in self.outfit.items() if other != kind}
        return self.replace(outfit=others | ({kind: name} if name else {}))

    def merged_into(self, other: "Logbook") -> "Logbook":
        """The best of both."""
        best = {name: max(stars, other.stars.get(name, 0)) for name, stars in self.stars.items()}
        both = other.replace(
            stars=other.stars | best,
            sailed_past=tuple(dict.fromkeys(other.sailed_past + self.sailed_past)),
            outfit=self.outfit | other.outfit,
        )
        return both._with_tries(
            [*(it for it in self.tries if not other.try_of(it.key)), *other.tries]
        )

    def _with_tries(self, tries: list[Try]) -> Self:
        forgotten = [it for it in tries if it.stars is not None][:-_MOST_REMEMBERED]
        return self.replace(tries=tuple(it for it in tries if it not in forgotten))
