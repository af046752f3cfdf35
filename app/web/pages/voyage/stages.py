"""A stage, as the pages show it."""

from typing import NamedTuple

from app.coach.slips import Slip
from app.coach.voyage.model import Battle, Chapter, Goal, Hunt, Riddle, Stage
from app.coach.voyage.stages import CHAPTERS, STAGES
from app.engine import Mask, Rules, mask_of, squares_of
from app.engine.grid import grid_of
from app.hop import Level
from app.i18n import _, ngettext
from app.i18n.levels import hop_name
from app.i18n.voyage import GOALS
from app.web.pages.parts.lake import Hull, Lake, Writing
from app.web.pages.parts.reports import length_of

LESSONS = {stage.name: stage for stage in STAGES if stage.practises}


class StageCard(NamedTuple):
    stage: Stage

    @property
    def number(self) -> int:
        return STAGES.index(self.stage) + 1

    @property
    def address(self) -> str:
        return f"/voyage/{self.number}"

    @property
    def following(self) -> "StageCard | None":
        return next(map(StageCard, STAGES[self.number :]), None)

    @property
    def chapter(self) -> Chapter:
        return next(chapter for chapter in CHAPTERS if self.stage in chapter.stages)

    @property
    def looks(self) -> dict[str, str]:
        """For the page's root. A lake shows its checkerboard where a star depends on that."""
        is_chequered = self.stage.judges(Slip.OFF_COLOUR)
        return {"scenery": self.chapter.scenery} | ({"chequered": ""} if is_chequered else {})

    @property
    def heading(self) -> str:
        return _("Stage %(number)s: %(title)s", number=self.number, title=_(self.stage.title))

    @property
    def level(self) -> Level | None:
        return self.stage.task.level if isinstance(self.stage.task, Battle) else None

    @property
    def rules(self) -> Rules | None:
        """None for a puzzle."""
        return None if isinstance(self.stage.task, Riddle) else self.stage.task.rules

    @property
    def task(self) -> str:
        """What the first star is for."""
        match self.stage.task:
            case Hunt(rules, volleys):
                return _("Sink them all, with %(shots)s at most.", shots=length_of(rules, volleys))
            case Battle(level=level):
                return _("Beat %(hop)s.", hop=hop_name(level))
            case Riddle():
                return _("Solve the puzzle.")

    @property
    def goals(self) -> list[tuple[str, str]]:
        """What the other stars ask, each with its allowance."""
        return [(_(GOALS[goal.slip]), _allowance(goal)) for goal in self.stage.goals]

    @property
    def sketch(self) -> Lake:
        rows = self.stage.sketch.split()

        def drawn(letters: str) -> Mask:
            return mask_of(n for n, letter in enumerate("".join(rows)) if letter in letters)

        hulls = tuple(
            Hull(drawn(letter), "", "wreck" if letter.isupper() else "afloat", 0, index % 3)
            for index, letter in enumerate("abcABC")
            if drawn(letter)
        )
        return Lake(
            "theirs",
            grid_of(len(rows[0]), len(rows)),
            hulls,
            misses=drawn("o"),
            hits=drawn("xABC"),
            wrecks=drawn("ABC"),
            unknown=drawn("?"),
            dimmed=drawn("~"),
            hinted=drawn("*"),
            land=drawn("#"),
            writing=dict.fromkeys(squares_of(drawn("?")), Writing(turn=1)),
        )


def _allowance(goal: Goal) -> str:
    if goal.slip is Slip.EASY_TO_FIND:
        return _("By more than one shot")
    if not goal.most:
        return _("No slips")
    return ngettext("%(num)s slip is allowed", "%(num)s slips are allowed", goal.most)
