"""The arena's results, for a person. Plain ASCII, which every console and pipe can take."""

from math import ceil

from app.arena.summary import Duels, Estimate, Strength, Summary, Yardstick

_MOST_BARS = 16
_LONGEST_BAR = 48


def describe(summary: Summary, unit: str) -> str:
    """`unit` is what a move is called under the rules, in the plural."""
    name = summary["level"].title()
    lines = [f"Rules: {summary['rules']}. Games: {summary['games']:,}. Seed: {summary['seed']}."]
    lines += _strength(summary, unit)
    if "against" in summary:
        rival = summary["against"]["level"].title()
        lines += _strength(summary["against"], unit)
        difference = _figure(summary["difference"], unit)
        lines += ["", f"On the same fleets, {name} minus {rival}: {difference}."]
        lines += [f"In duels with {rival}, {name} wins {_win_rates(summary['duels'])}."]
    if "levels" in summary:
        lines += ["", f"Hop on the same fleets, in {unit} (standard errors in brackets):"]
        lines += [f"{'Level':>9}{'Mean':>16}{'Bot minus level':>18}"]
        lines += map(_yardstick, summary["levels"])
    return "\n".join(lines)


def _yardstick(level: Yardstick) -> str:
    return f"{level['level'].title():>9}{_cell(level):>16}{_cell(level['difference']):>18}"


def _cell(estimate: Estimate) -> str:
    error = estimate["standard_error"]
    return f"{estimate['mean']:.2f}" + ("" if error is None else f" ({error:.2f})")


def _strength(strength: Strength, unit: str) -> list[str]:
    headline = f"{strength['level'].title()} sinks a shuffled fleet in {_figure(strength, unit)}"
    return ["", f"{headline}; the median is {strength['median']:g}.", *_bars(strength["histogram"])]


def _figure(estimate: Estimate, unit: str) -> str:
    error = estimate["standard_error"]
    spread = "" if error is None else f" (standard error {error:.2f})"
    return f"{estimate['mean']:.2f} {unit} on average{spread}"


def _win_rates(duels: Duels) -> str:
    error, second = duels["standard_error"], duels["win_rate_firing_second"]
    if error is None or second is None:
        return f"{duels['win_rate']:.1%}"
    return (
        f"{duels['win_rate']:.1%} (standard error {error:.1%}): "
        f"{duels['win_rate_firing_first']:.1%} firing first, {second:.1%} firing second"
    )


def _bars(histogram: dict[int, int]) -> list[str]:
    fewest, most = min(histogram), max(histogram)
    step = ceil((most - fewest + 1) / _MOST_BARS)
    games = {
        f"{start}-{start + step - 1}" if step > 1 else str(start): sum(
            histogram.get(volleys, 0) for volleys in range(start, start + step)
        )
        for start in range(fewest, most + 1, step)
    }
    tallest = max(games.values())
    return [
        f"{label:>9} | {'#' * ceil(_LONGEST_BAR * count / tallest)} {count:,}"
        for label, count in games.items()
    ]
