"""A measurement, and the range that it should fall in."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from app.arena.summary import estimate

SEED = 2026  # never used for tuning


class Figure(NamedTuple):
    name: str
    value: float
    note: str = ""
    least: float = -inf
    most: float = inf

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        bounds = (("at least", self.least), ("at most", self.most))
        target = ", ".join(f"{words} {bound:g}" for words, bound in bounds if abs(bound) < inf)
        verdict = target and f"[{target}: {'met' if self.met else 'MISSED'}]"
        return f"{self.name:<60}{self.value:>9.4g}  {self.note} {verdict}".rstrip()


SMALL_HELP = "only see that it runs: one figure, and no verdict"


def report(figures: Iterable[Figure], small: bool = False) -> int:
    """Prints each as it comes. Returns the exit status, which is 1 if any missed its target."""
    if small:
        print(next(iter(figures))._replace(least=-inf, most=inf))
        return 0
    missed = 0
    for figure in figures:
        print(figure, flush=True)
        missed += not figure.met
    print(f"Targets missed: {missed}.")
    return int(missed > 0)


def mean_figure(
    name: str, values: Sequence[float], least: float = -inf, most: float = inf
) -> Figure:
    found = estimate(values)
    note = f"± {found['standard_error']:.3f} of {len(values):,}"
    return Figure(name, found["mean"], note, least, most)
