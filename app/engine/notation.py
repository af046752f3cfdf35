"""Reports as a person calls them, and as text that is short enough for an address.

A shot is its square and its answer: `A1m` missed, `B2h` hit and `B3s` sank a boat. Where the rules
name the boat, its number in the fleet follows, from 1: `B2h5`. A wreck may be given by its squares,
or if straight by its ends: `B3s5-B2-B3`. Without the boat's number, `B3s-B2-B3`, it lies there only
if the hits allow that.

Dots join the shots of a volley, and underscores the volleys: `A1m.B2h5_C4m.D4m`.

A pooled volley is written the same way, but there it means nothing which square has which answer.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from app.engine.chart import Chart
from app.engine.errors import Malformed
from app.engine.grid import Grid, Mask, Square, ends_of, mask_of, squares_of
from app.engine.report import Report, Shot, Sinking
from app.engine.rules import Rules

_ANSWER = re.compile(r"m|(?P<word>[hs])(?P<boat>[1-9][0-9]?)?(?P<wreck>(-[a-z][0-9]+){2,10})?")
_SHOT = re.compile(r"(?P<square>[a-z][0-9]+)(?P<answer>.+)")


class Answer(NamedTuple):
    """What the defender says to one shot."""

    hit: bool = False
    sunk: bool = False
    boat: int | None = None
    wreck: Mask | None = None


class Call(NamedTuple):
    square: Square
    answer: Answer


Volley: TypeAlias = tuple[Call, ...]


class UnclearWreck(Exception):
    """A boat sank among other hits, so the defender must say which of `answers` is meant."""

    def __init__(self, call: Call, answers: list[Answer]) -> None:
        super().__init__(call, answers)
        self.call, self.answers = call, answers


class Change(NamedTuple):
    """One report is taken out, and a volley put in its place or earlier. Turns count from 0."""

    turn: int
    to: int
    volley: Volley  # empty, to take the report back

    def made_to(self, volleys: Sequence[Volley]) -> tuple[Volley, ...]:
        """The wrecks that follow were read from the old hits, so they are left open to doubt."""
        later = (*volleys[self.to : self.turn], *volleys[self.turn + 1 :])
        doubted = (tuple(map(_open_to_doubt, volley)) for volley in (self.volley, *later) if volley)
        return (*volleys[: self.to], *doubted)


def _open_to_doubt(call: Call) -> Call:
    return Call(call.square, call.answer._replace(boat=None)) if call.answer.wreck else call


def with_call(volley: Volley, shot: int, call: Call) -> Volley:
    return (*volley[:shot], call, *volley[shot + 1 :])


def with_wreck(volley: Volley, shown: Call) -> Volley:
    """The volley, once the defender has shown where the boat that sank at one square lies."""
    return tuple(shown if call.square == shown.square else call for call in volley)


def read_volleys(rules: Rules, text: str) -> tuple[Volley, ...]:
    if text.count("_") + text.count(".") >= rules.grid.size:
        raise Malformed("bad_position", "more_shots_than_squares")
    volleys = text.split("_") if text else []
    return tuple(tuple(_read_call(rules, shot) for shot in v.split(".")) for v in volleys)


def _read_call(rules: Rules, text: str) -> Call:
    match = _SHOT.fullmatch(text.strip().lower())
    if not match:
        raise _unreadable(text)
    square = rules.grid.parse(match["square"])
    rules.require_water(1 << square)
    return Call(square, read_answer(rules, match["answer"]))


def read_answer(rules: Rules, text: str) -> Answer:
    """Refuses an answer that says more or less than a defender does under these rules."""
    match = _ANSWER.fullmatch(text)
    if not match:
        raise _unreadable(text)
    boat = int(match["boat"]) - 1 if match["boat"] else None
    answer = Answer(text != "m", match["word"] == "s", boat)
    if match["wreck"] and answer.sunk and rules.sinking == "revealed":
        return answer._replace(wreck=_read_wreck(rules, boat, match["wreck"][1:]))
    if match["wreck"] or answer not in answers(rules):
        raise _unreadable(text)
    return answer


def _read_wreck(rules: Rules, boat: int | None, text: str) -> Mask:
    squares = list(map(rules.grid.parse, text.split("-")))
    wreck = (len(squares) == 2 and rules.grid.line(*squares)) or mask_of(squares)
    boats = range(len(rules.fleet))
    named = boats if boat is None else boats[boat : boat + 1]
    if rules.name_hits or not any(rules.is_place(each, wreck) for each in named):
        raise _unreadable(text)
    return wreck


def _unreadable(text: str) -> Malformed:
    return Malformed("bad_position", "not_an_answer", typed=repr(text[:16]))


def answers(rules: Rules) -> list[Answer]:
    """All that a defender may say. Where hits are named, the sinkings follow from them."""
    boats = range(len(rules.fleet))
    if rules.name_hits:
        return [Answer(), *(Answer(True, boat=boat) for boat in boats)]
    if rules.sinking == "named":
        return [Answer(), Answer(True), *(Answer(True, True, boat) for boat in boats)]
    return [Answer(), Answer(True), *([] if rules.sinking == "silent" else [Answer(True, True)])]


def write_volleys(grid: Grid, volleys: Iterable[Volley]) -> str:
    return "_".join(
        ".".join(grid.names[square] + write_answer(grid, answer) for square, answer in volley)
        for volley in volleys
    )


def write_answer(grid: Grid, answer: Answer) -> str:
    word = "s" if answer.sunk else "h" if answer.hit else "m"
    boat = "" if answer.boat is None else str(answer.boat + 1)
    wreck = answer.wreck or 0
    squares = ends_of(wreck) if wreck and grid.is_line(wreck) else squares_of(wreck)
    return "-".join([word + boat, *(grid.names[square] for square in squares)])


def volley_of(rules: Rules, report: Report) -> Volley:
    """The calls that `report_of` turns back into this report."""
    if not rules.pooled:
        said = [Answer(bool(shot.hit), boat=shot.boat) for shot in report.shots]
    elif report.damage:
        said = [Answer(True, boat=boat) for boat, n in enumerate(report.damage) for _ in range(n)]
    else:
        said = [Answer(True)] * report.hits
    said += [Answer()] * (len(report.shots) - len(said))
    if not rules.name_hits:
        hits = [index for index, answer in enumerate(said) if answer.hit]
        for boat, wreck in report.sunk:
            index = next(i for i in hits if not wreck or wreck >> report.shots[i].square & 1)
            hits.remove(index)
            said[index] = Answer(True, True, boat, wreck)
    return tuple(map(Call, report.squares, said))


def report_of(chart: Chart, volley: Volley) -> Report:
    """The report as it was called, true or not: the solver is the judge of that.

    Raises `UnclearWreck`.
    """
    rules = chart.rules
    report = _hits_of(rules, volley)
    if rules.sinking == "silent" or not report.hits:
        return report
    after = chart.after(report)
    sunk = _sunk_by_damage(chart, after) if rules.name_hits else _sunk_as_called(after, volley)
    return report._replace(sunk=tuple(sorted(sunk, key=lambda sinking: sinking.boat or 0)))


def reports_as_called(rules: Rules, volleys: Iterable[Volley]) -> Iterator[Report]:
    """A report for every volley. Where a wreck is unclear, it says only how many boats sank."""
    chart = Chart(rules)
    for volley in volleys:
        try:
            report = report_of(chart, volley)
        except UnclearWreck:
            sunk = tuple(Sinking(None, None) for call in volley if call.answer.sunk)
            report = _hits_of(rules, volley)._replace(sunk=sunk)
        chart = chart.after(report)
        yield report


def _hits_of(rules: Rules, volley: Volley) -> Report:
    """The report, without its sinkings."""
    shots = tuple(
        Shot(square, None, None)
        if rules.pooled
        else Shot(square, answer.hit, answer.boat if rules.name_hits else None)
        for square, answer in volley
    )
    boats = [call.answer.boat for call in volley]
    damage = tuple(map(boats.count, range(len(rules.fleet)))) if rules.name_hits else None
    return Report(shots, sum(call.answer.hit for call in volley), damage, ())


def _sunk_by_damage(before: Chart, after: Chart) -> list[Sinking]:
    shots = [shot for report in after.reports for shot in report.shots]
    return [
        Sinking(
            None if after.rules.sinking == "announced" else boat,
            mask_of(shot.square for shot in shots if shot.boat == boat)
            if after.rules.sinking == "revealed"
            else None,
        )
        for boat in after.sunk - before.sunk
    ]


def _sunk_as_called(chart: Chart, volley: Volley) -> list[Sinking]:
    sinking = [call for call in volley if call.answer.sunk]
    sunk = [Sinking(said.boat, None if said.boat is None else said.wreck) for _, said in sinking]
    if chart.rules.sinking == "revealed":
        for index, call in enumerate(sinking):
            if not sunk[index].squares:
                sunk[index] = _wreck_at(chart, call, sunk)
    return sunk


def _wreck_at(chart: Chart, call: Call, others: Sequence[Sinking]) -> Sinking:
    """The boat of hits that has just sunk. With no such boat, a sinking that cannot be true."""
    rules = chart.rules
    hits = chart.hits & ~chart.wrecks & ~sum(other.squares or 0 for other in others)
    afloat = set(range(len(rules.fleet))) - chart.sunk - {other.boat for other in others}
    first_of_shape = {rules.boats[boat]: boat for boat in sorted(afloat, reverse=True)}
    found = [
        Sinking(boat, place)
        for boat in first_of_shape.values()
        for place in rules.places(boat, off=~hits)
        if place >> call.square & 1 and rules.berth(place) & hits == place
    ]
    found = [sinking for sinking in found if sinking.squares == call.answer.wreck] or found
    if len(found) > 1:
        raise UnclearWreck(call, [Answer(True, True, *sinking) for sinking in found])
    return found[0] if found else Sinking(None, None)
