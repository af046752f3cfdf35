"""Why a volley fell short of the suggested one. The words suit either player's shots."""

from typing import NamedTuple, TypeAlias

from app.coach.outlook import Outlook
from app.engine.english import listed
from app.engine.grid import Square

Volley: TypeAlias = tuple[Square, ...]


class Lesson(NamedTuple):
    tip: str  # for any game
    reason: str  # about this position


def lesson(outlook: Outlook, fired: Volley, suggested: Volley) -> Lesson:
    wasted = [square for square in fired if outlook.is_water(square)]
    if len(wasted) > sum(map(outlook.is_water, suggested)):  # a late volley may have spare shots
        return _had_to_be_water(outlook, wasted[0])
    if len(fired) == 1:
        return _about_a_shot(outlook, *fired, *suggested)
    return _about_a_volley(outlook, fired, suggested)


def _had_to_be_water(outlook: Outlook, square: Square) -> Lesson:
    name = outlook.names[square]
    if outlook.chart.dimmed >> square & 1:
        reason = f"{name} was beside a wreck, so it had to be water."
        return Lesson("Skip the water around wrecks", reason)
    finding = outlook.finding_at(square)
    assert finding, "the assistant explains every square that is certain"
    return Lesson("Check that a boat could be there", f"{name} had to be water. {finding.reason}")


def _about_a_shot(outlook: Outlook, fired: Square, better: Square) -> Lesson:
    shot, other = outlook.names[fired], outlook.names[better]
    if outlook.is_boat(better):
        reason = f"{other} had to be a boat. The chance at {shot} was {outlook.chance(fired)}."
        return Lesson("Take a sure hit", reason)
    figures = (
        f"The chance was {outlook.chance(better)} at {other}, "
        f"but only {outlook.chance(fired)} at {shot}."
    )
    lead, followed = outlook.lead_to(better), outlook.lead_to(fired)
    if lead and lead.in_line and not (followed and followed.in_line):
        return Lesson("When hits make a line, follow it", figures)
    if lead and not followed:
        return Lesson("After a hit, try next to it", f"There was a hit at {lead.hit}. {figures}")
    if lead:
        return Lesson("Try the side with the most room", figures)
    return Lesson("Aim where boats fit in the most ways", figures)


def _about_a_volley(outlook: Outlook, fired: Volley, better: Volley) -> Lesson:
    chart = outlook.chart
    instead = listed(outlook.names[s] for s in better) if len(better) <= 5 else "Master’s picks"
    likelier = outlook.expected_hits(better) > outlook.expected_hits(fired)
    if likelier and chart.hits_needed <= len(fired):
        reason = f"One volley could have sunk all that was left. {instead} were likelier to hit."
        return Lesson("Go for the finish", reason)
    if (boat := outlook.boat_probed(better)) and not outlook.boat_probed(fired):
        reason = f"The {boat} was hit but not found yet. {instead} would have helped to find it."
        return Lesson("Track down a wounded boat", reason)
    if likelier:
        return Lesson("Aim where boats fit in the most ways", f"{instead} were likelier to hit.")
    reason = f"The answer to {instead} would have told more about the boats."
    return Lesson("Aim to learn, as well as to hit", reason)
