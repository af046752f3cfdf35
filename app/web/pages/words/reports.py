"""Reports, worded as at the table. Each sentence is made from the report alone."""

from functools import lru_cache
from typing import NamedTuple

from app.engine.english import capitalised, listed, spelled, spelled_count
from app.engine.names import boat_names
from app.engine.report import Report
from app.engine.rules import Rules


class Call(NamedTuple):
    """A volley as it is called out, and the defender's answer."""

    squares: str
    answer: str
    outcome: str  # miss, hit or sunk


@lru_cache(maxsize=4096)
def call_of(rules: Rules, report: Report) -> Call:
    squares = ", ".join(rules.grid.names[square] for square in report.squares)
    return Call(squares, _answer(rules, report), outcome_of(report))


def outcome_of(report: Report) -> str:
    return "sunk" if report.sunk else "hit" if report.hits else "miss"


def _answer(rules: Rules, report: Report) -> str:
    names = boat_names(rules.fleet)
    if len(report.shots) == 1 and not rules.pooled:
        return _single(report, names)
    hits = _damage(report, names) if rules.pooled else _hits(rules, report, names)
    return ": ".join(filter(None, (_tally(report), ", ".join(hits)))) + _sinkings(report, names)


def _single(report: Report, names: tuple[str, ...]) -> str:
    if not report.hits:
        return "Miss"
    said = "Hit and sunk" if report.sunk else "Hit"
    boat = report.sunk[0].boat if report.sunk else None
    if boat is None:
        boat = report.shots[0].boat
    return said if boat is None else f"{said}: {names[boat]}"


def _tally(report: Report) -> str:
    tallies = ((len(report.shots) - report.hits, "miss"), (report.hits, "hit"))
    return capitalised(", ".join(spelled_count(n, noun) for n, noun in tallies if n))


def _hits(rules: Rules, report: Report, names: tuple[str, ...]) -> list[str]:
    return [
        rules.grid.names[square] + ("" if boat is None else f" on the {names[boat]}")
        for square, hit, boat in report.shots
        if hit
    ]


def _damage(report: Report, names: tuple[str, ...]) -> list[str]:
    damage = enumerate(report.damage or ())
    return [f"{spelled(hits)} on the {names[boat]}" for boat, hits in damage if hits]


def _sinkings(report: Report, names: tuple[str, ...]) -> str:
    if not report.sunk:
        return ""
    named = [names[sinking.boat] for sinking in report.sunk if sinking.boat is not None]
    if named:
        return f". Sunk: {listed(named)}"
    return f". {capitalised(spelled_count(len(report.sunk), 'boat'))} sunk"
