"""Reports that no defender could have given, wherever the boats lay."""

from collections import Counter

from app.engine import Chart, Malformed, Mask, Report, Rules
from app.engine.messages import Value
from app.engine.report import Sinking


class Contradiction(Malformed):
    """It is proven that no layout gives these reports."""

    def __init__(self, reason: str = "", /, **values: Value) -> None:
        super().__init__("impossible_reports", reason, **values)
        self.args = (reason,)  # pickle rebuilds an exception from its args


def check_reports(chart: Chart) -> None:
    """The search reads each fact from one field, so first make sure that the others agree."""
    rules = chart.rules
    fired, damage = 0, [0] * len(rules.fleet)
    for number, report in enumerate(chart.reports, start=1):
        if (report.volley & ~fired).bit_count() != len(report.shots):
            raise Contradiction("volley_repeats_square", volley=number)
        if report.volley & rules.land:
            raise Contradiction("volley_on_island", volley=number)
        fired |= report.volley
        if not _hits_agree(rules, report):
            raise Contradiction("hits_do_not_add_up", volley=number)
        sinking = []
        for boat, hits in enumerate(report.damage or ()):
            damage[boat] += hits
            if hits and damage[boat] == rules.fleet[boat]:
                sinking.append(boat)
        if not _sinkings_agree(rules, report, fired, sinking):
            raise Contradiction("sinkings_do_not_add_up", volley=number)


def _hits_agree(rules: Rules, report: Report) -> bool:
    shots, damage = report.shots, report.damage
    if not 0 <= report.hits <= len(shots) or rules.name_hits != (damage is not None):
        return False
    if damage is not None and (
        len(damage) != len(rules.fleet) or min(damage) < 0 or sum(damage) != report.hits
    ):
        return False
    if rules.pooled:
        return all(shot.hit is None and shot.boat is None for shot in shots)
    named = Counter(shot.boat for shot in shots if shot.boat is not None)
    return (
        all(shot.hit or (shot.hit is False and shot.boat is None) for shot in shots)
        and sum(bool(shot.hit) for shot in shots) == report.hits
        and named == Counter(dict(enumerate(damage or ())))
    )


def _sinkings_agree(rules: Rules, report: Report, fired: Mask, by_damage: list[int]) -> bool:
    if rules.sinking == "silent":
        return not report.sunk
    if len(report.sunk) > report.hits or (rules.name_hits and len(report.sunk) != len(by_damage)):
        return False
    if rules.sinking == "announced":
        return all(sinking == (None, None) for sinking in report.sunk)
    boats = {sinking.boat for sinking in report.sunk}
    return len(boats) == len(report.sunk) and all(
        _is_named_sinking(rules, sinking, fired) for sinking in report.sunk
    )


def _is_named_sinking(rules: Rules, sinking: Sinking, fired: Mask) -> bool:
    boat, wreck = sinking
    if boat is None or not 0 <= boat < len(rules.fleet):
        return False
    if rules.sinking == "named" or wreck is None:
        return rules.sinking == "named" and wreck is None
    return rules.is_place(boat, wreck) and not wreck & ~fired
