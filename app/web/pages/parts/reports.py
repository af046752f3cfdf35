"""Reports and scores, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from app.engine import Report, Rules
from app.i18n import N_, _, cached_by_language, formats, ngettext
from app.i18n.boats import boat_names
from app.service.coaching.review import Score

_MOST_EMBLEMS = 4


class Symbol(NamedTuple):
    outcome: str  # miss, hit or sunk
    boat: str = ""  # where the report names it


class SpokenReport(NamedTuple):
    """A volley as it is called out, and the defender's answer."""

    squares: str
    answer: str
    outcome: str
    symbols: tuple[Symbol, ...]


class Gist(NamedTuple):
    """A turn at a glance."""

    shots: int
    hits: int
    sinkings: int
    damaged: tuple[int, ...] = ()  # boats, where hits are named and they are few enough to show
    sunk: tuple[int, ...] = ()


def gist_of(rules: Rules, reports: Sequence[Report]) -> Gist:
    shots = hits = sinkings = 0
    for report in reports:
        shots += len(report.shots)
        hits += report.hits
        sinkings += len(report.sunk)
    if not (hits and rules.name_hits):
        return Gist(shots, hits, sinkings)
    hit = {boat for report in reports for boat, damage in enumerate(report.damage or ()) if damage}
    sunk = {boat for report in reports for boat, _squares in report.sunk if boat is not None}
    if len(hit) > _MOST_EMBLEMS:
        return Gist(shots, hits, sinkings)
    return Gist(shots, hits, sinkings, tuple(sorted(hit - sunk)), tuple(sorted(sunk)))


@cached_by_language(4096)
def call_of(rules: Rules, report: Report) -> SpokenReport:
    squares = ", ".join(formats.square(rules.grid.names[square]) for square in report.squares)
    names = boat_names(rules.boats)
    if len(report.shots) == 1 and not rules.pooled:
        symbol = _single_symbol(report, names)
        return SpokenReport(squares, _single_answer(symbol), symbol.outcome, (symbol,))
    statements = _misses(report), _hits(rules, report, names), _sinkings(report, names)
    answer = " · ".join(filter(None, statements))
    return SpokenReport(squares, answer, outcome_of(report), _volley_symbols(report, names))


def outcome_of(report: Report) -> str:
    return "sunk" if report.sunk else "hit" if report.hits else "miss"


def _single_symbol(report: Report, names: tuple[str, ...]) -> Symbol:
    boat = report.sunk[0].boat if report.sunk else None
    if boat is None:
        boat = report.shots[0].boat
    return Symbol(outcome_of(report), "" if boat is None else names[boat])


def _single_answer(symbol: Symbol) -> str:
    outcome, boat = symbol
    if outcome == "sunk":
        return _("Hit and sunk: %(boat)s", boat=boat) if boat else _("Hit and sunk")
    if outcome == "hit":
        return _("Hit: %(boat)s", boat=boat) if boat else _("Hit")
    return _("Miss")


def _misses(report: Report) -> str:
    misses = len(report.shots) - report.hits
    return ngettext("%(num)s miss", "%(num)s misses", misses) if misses else ""


def _hits(rules: Rules, report: Report, names: tuple[str, ...]) -> str:
    if not report.hits:
        return ""
    struck = _damage(report, names) if rules.pooled else _squares_hit(rules, report, names)
    if not struck:
        return ngettext("%(num)s hit", "%(num)s hits", report.hits)
    # Translators: "struck" lists the boats, or the squares, that were hit.
    return ngettext(
        "%(num)s hit: %(struck)s",
        "%(num)s hits: %(struck)s",
        report.hits,
        struck=formats.listed(struck),
    )


def _squares_hit(rules: Rules, report: Report, names: tuple[str, ...]) -> list[str]:
    return [
        formats.square(rules.grid.names[square]) + ("" if boat is None else f" ({names[boat]})")
        for square, hit, boat in report.shots
        if hit
    ]


def _damage(report: Report, names: tuple[str, ...]) -> list[str]:
    damage = enumerate(report.damage or ())
    return [names[boat] + (f" ×{hits}" if hits > 1 else "") for boat, hits in damage if hits]


def _sinkings(report: Report, names: tuple[str, ...]) -> str:
    if not report.sunk:
        return ""
    named = [names[sinking.boat] for sinking in report.sunk if sinking.boat is not None]
    if named:
        return _("Sunk: %(boats)s", boats=formats.listed(named))
    return ngettext("%(num)s boat sunk", "%(num)s boats sunk", len(report.sunk))


def _volley_symbols(report: Report, names: tuple[str, ...]) -> tuple[Symbol, ...]:
    """One for each shot, but not in firing order. A sinking stands for the hit that did it."""
    struck = [names[boat] for boat, hits in enumerate(report.damage or ()) for _n in range(hits)]
    struck = struck or [""] * report.hits
    sunk = ["" if boat is None else names[boat] for boat, _squares in report.sunk]
    for name in sunk:
        if (hit := name if report.damage else "") in struck:
            struck.remove(hit)
    return (
        *[Symbol("miss")] * (len(report.shots) - report.hits),
        *[Symbol("hit", name) for name in struck],
        *[Symbol("sunk", name) for name in sunk],
    )


_SKILL_TITLES = (
    # Translators: titles for a player’s Skill, best first. The player’s gender is not known.
    (95, N_("Masterly")),
    (85, N_("Very good")),
    (70, N_("Good")),
    (0, N_("Getting there")),
)


def skill_title(skill: int) -> str:
    return _(next(title for least, title in _SKILL_TITLES if skill >= least))


def stars_for(skill: int | None, won: bool = False) -> int:
    """One to three, for a child. A game with too many hints to judge goes by who won."""
    return 1 + won if skill is None else 1 + (skill >= 40) + (skill >= 70)


def luck_title(score: Score) -> str:
    """About one game in seven is very lucky or very unlucky."""
    size = abs(score.luck)
    if size <= max(score.usual_luck / 2, 0.1):
        # Translators: titles for a player’s luck.
        return _("About even")
    if size > 1.5 * score.usual_luck:
        return _("Very lucky") if score.luck > 0 else _("Very unlucky")
    return _("A bit lucky") if score.luck > 0 else _("A bit unlucky")


def signed(luck: float) -> str:
    """`+2.4`, `-0.7` with a true minus sign, or `0.0`."""
    size = formats.number(abs(luck), 1)
    return size if abs(luck) < 0.05 else ("+" if luck > 0 else "\N{MINUS SIGN}") + size


def length_of(rules: Rules, volleys: int) -> str:
    if rules.salvo:
        return ngettext("%(num)s volley", "%(num)s volleys", volleys)
    return ngettext("%(num)s shot", "%(num)s shots", volleys)
