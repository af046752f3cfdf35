"""Reports that no defender could have given."""

from dataclasses import replace

from app.engine.presets import PRESETS
from app.engine.report import Report, Shot, Sinking

LAKE, BOXED, PAPER, FOG, SALVO = map(PRESETS.get, ("lake", "boxed", "paper", "fog", "salvo"))
ANNOUNCED = replace(LAKE, sinking="announced")
DESTROYER = 4


def miss(square):
    return Report((Shot(square, False, None),), 0, None, ())


def hit(square, *sunk):
    return Report((Shot(square, True, None),), 1, None, sunk)


def pooled(squares, hits, damage, *sunk):
    return Report(tuple(Shot(square, None, None) for square in squares), hits, damage, sunk)


IMPOSSIBLE = {
    "a square fired at twice": (LAKE, [miss(0), miss(0)]),
    "a miss that counts as a hit": (LAKE, [miss(0)._replace(hits=1)]),
    "hits that touch at a corner": (LAKE, [hit(0), hit(11)]),
    "a hit with no room for a boat": (BOXED, [miss(1), miss(10), hit(0)]),
    "a line longer than any boat": (FOG, [hit(square) for square in range(6)]),
    "a sinking told in fog": (FOG, [hit(0), hit(1, Sinking(None, None))]),
    "a sinking after one hit": (ANNOUNCED, [hit(0, Sinking(None, None))]),
    "a name where none is given": (ANNOUNCED, [hit(0), hit(1, Sinking(DESTROYER, None))]),
    "a wreck that is not shown": (LAKE, [hit(0), hit(1, Sinking(DESTROYER, None))]),
    "a wreck on unfired water": (LAKE, [hit(0), hit(1, Sinking(DESTROYER, 0b110))]),
    "a hit without its name": (PAPER, [hit(0)]),
    "damage that does not add up": (SALVO, [pooled((0, 1, 2), 2, (1, 0, 0, 0, 0))]),
    "a sinking kept quiet": (SALVO, [pooled((0, 1, 2), 2, (0, 0, 0, 0, 2))]),
    "one boat in two corners": (SALVO, [pooled((0, 99), 2, (2, 0, 0, 0, 0))]),
    "no room for the carrier": (
        LAKE,
        [miss(square) for square in range(100) if sum(divmod(square, 10)) % 5 == 0],
    ),
}
