"""Codes, turned copies and pairings, each against an oracle of its own."""

from itertools import combinations
from random import Random

import numpy
import pytest

from app.engine.grid import squares_of
from app.engine.layout import checked_layout
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.engine.symmetry import square_images, symmetries
from app.service.rooms.matching import HOP, Entrant, pair_up
from app.service.rooms.model import new_code, read_code


@pytest.mark.parametrize(
    "typed",
    [
        "km4 7tx",
        " K M 4 - 7 T X.\n",
        "KM4\u00a07TX\u200b",
        "\uff2b\uff2d\uff14\uff17\uff34\uff38",  # full width
        "\u043a\u043c47\u0442\u0445",  # Cyrillic
        "KM\u0664\u0667TX",  # Arabic digits
        "https://example.org/r/KM47TX/",
    ],
)
def test_a_code_is_read_as_people_type_it(typed):
    assert read_code(typed) == "KM47TX"


def test_what_can_be_no_code_is_not_looked_up():
    assert [read_code(typed) for typed in ("", "KM47T", "KM47TXX", "KM47T0")] == [None] * 4
    assert all(read_code(code) == code for code in (new_code() for _ in range(100)))


@pytest.mark.parametrize(("width", "height"), [(10, 10), (7, 7), (9, 6), (6, 12)])
def test_the_copies_are_every_turn_and_mirror_image_that_fits_the_lake(width, height):
    rules = Rules(width, height, (4, 3, 2))
    fleet, grid = shuffle(rules, Random(1)), rules.grid

    def picture(layout):
        cells = [layout.boat_at(square) for square in range(grid.size)]
        return numpy.array([-1 if cell is None else cell for cell in cells]).reshape(height, width)

    turned = [numpy.rot90(p, k) for p in (picture(fleet), picture(fleet).T) for k in range(4)]
    copies = [checked_layout(rules, fleet.image(grid, s).boats) for s in symmetries(grid)]
    expected = [p.tolist() for p in turned if p.shape == (height, width)]
    assert sorted(picture(copy).tolist() for copy in copies) == sorted(expected)
    for symmetry, copy in enumerate(copies):
        for boat, original in zip(copy.boats, fleet.boats, strict=True):
            back = sorted(map(square_images(grid, symmetry).index, squares_of(boat)))
            assert back == squares_of(original)


def every_pairing(ids):
    if not ids:
        yield []
    for other in ids[1:]:
        for rest in every_pairing([id for id in ids[1:] if id != other]):
            yield [(ids[0], other), *rest]


@pytest.mark.parametrize("size", range(1, 11))
def test_each_round_of_a_long_tournament_is_paired_as_well_as_brute_force_can(size):
    rng = Random(size)
    wins, met = dict.fromkeys(map(str, range(size)), 0), []

    def cost(pairs):
        score = wins | {HOP: min(wins.values())}
        gaps = sum((score[one] - score[other]) ** 2 for one, other in pairs)
        return sum(met.count(set(pair)) for pair in pairs), gaps

    for _ in range(size + 3):
        entrants = [
            Entrant(id, won, tuple(min(pair - {id}) for pair in met if id in pair))
            for id, won in wins.items()
        ]
        pairs, everyone = pair_up(entrants), [*wins, *[HOP] * (size % 2)]
        assert sorted(id for pair in pairs for id in pair) == sorted(everyone)
        assert HOP not in [first for first, _ in pairs]
        assert cost(pairs) == min(map(cost, every_pairing(everyone)))
        for pair in pairs:
            met.append(set(pair))
            if (winner := rng.choice(pair)) != HOP:
                wins[winner] += 1


def test_a_full_room_is_paired_with_no_repeat():
    ids = list(map(str, range(200)))
    groups = [ids[start : start + 10] for start in range(0, 200, 10)]
    entrants = [Entrant(id, n, tuple(group)) for n, group in enumerate(groups) for id in group]
    pairs = pair_up(entrants)
    assert len({id for pair in pairs for id in pair}) == 200
    assert not {pair for group in groups for pair in combinations(group, 2)} & set(pairs)
