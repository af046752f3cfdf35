"""What a stage is made of. `stages.py` has the stages themselves."""

from typing import NamedTuple

from app.coach.slips import Slip
from app.coach.solitaire.grades import SolitaireGrade
from app.engine import Rules
from app.hop import Level


class Hunt(NamedTuple):
    """A hidden fleet, to be sunk within so many volleys."""

    rules: Rules
    volleys: int


class Battle(NamedTuple):
    rules: Rules
    level: Level
    set_up: bool = True  # or else the player's boats are shuffled, and it begins at once
    boats: str = ""  # where they lie when the set-up opens, if not in a shuffle


class Riddle(NamedTuple):
    """A solitaire puzzle."""

    grade: SolitaireGrade


class Goal(NamedTuple):
    """A star, for making at most so many slips of one kind."""

    slip: Slip
    most: int = 0


class Stage(NamedTuple):
    name: str  # it is stored, so keep it
    title: str
    idea: str
    # Rows of a little lake: x a hit, o a miss, ? either, * a good shot, ~ sure water, # an island.
    # A boat is drawn in a small letter from a to c, and a wreck in a capital.
    sketch: str
    task: Hunt | Battle | Riddle
    goals: tuple[Goal, Goal]  # for the second and third stars
    practises: Slip | None = None  # it is then also a lesson, which anyone may play at any time

    def judges(self, slip: Slip) -> bool:
        """Whether one of its stars depends on this kind of slip."""
        return any(goal.slip is slip for goal in self.goals)


class Chapter(NamedTuple):
    title: str
    scenery: str
    stages: tuple[Stage, ...]  # the last is a battle that leads on to the next chapter


class Reward(NamedTuple):
    kind: str  # hat, flag, paint or scenery
    name: str  # it is stored, so keep it
    title: str
    stars: int  # in all, from which it is unlocked
