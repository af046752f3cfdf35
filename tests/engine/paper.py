"""An oracle that shares nothing with the engine: the rules as on paper, with sets of (x, y)."""

from functools import cache
from itertools import product


def name(cell):
    return f"{chr(ord('A') + cell[0])}{cell[1] + 1}"


def cells_of(names):
    return frozenset((ord(text[0]) - ord("A"), int(text[1:]) - 1) for text in names)


def in_order(cells):
    return [name(cell) for cell in sorted(cells, key=lambda cell: cell[::-1])]


def boats_of(rules, layout):
    return tuple(map(cells_of, layout.names(rules.grid)))


@cache
def outlines(length, shape):
    """Every way for a boat to lie, with one of its cells at (0, 0)."""
    if shape == "bendy":
        grown = {frozenset([(0, 0)])}
        for _ in range(length - 1):
            steps = (1, 0), (0, 1), (-1, 0), (0, -1)
            grown = {b | {(x + i, y + j)} for b in grown for x, y in b for i, j in steps}
        return [boat for boat in grown if len(boat) == length and min(boat) == (0, 0)]
    rows = ["x" * length] if shape == "straight" else shape.split("/")
    cells = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "x"]
    cells = [(x - cells[0][0], y - cells[0][1]) for x, y in cells]
    return [
        [(i * x, j * y)[::order] for x, y in cells] for i, j, order in product((1, -1), repeat=3)
    ]


@cache
def places(rules, length, shape="straight"):
    water = set(product(range(rules.width), range(rules.height))) - cells_of(rules.islands)
    anywhere = {
        frozenset((x + dx, y + dy) for dx, dy in outline)
        for x, y in water
        for outline in outlines(length, shape)
    }
    return sorted((place for place in anywhere if place <= water), key=sorted)


def kinds(rules):
    """Each boat's length and shape."""
    return list(zip(rules.fleet, rules.shapes or ["straight"] * len(rules.fleet), strict=True))


def denied(rules, boat):
    reach = [0] if rules.touching else [-1, 0, 1]
    return {(x + dx, y + dy) for x, y in boat for dx in reach for dy in reach}


def is_legal(rules, boats):
    return len(boats) == len(rules.fleet) and all(
        boat in places(rules, *kind) and not any(denied(rules, boat) & b for b in boats[:index])
        for index, (boat, kind) in enumerate(zip(boats, kinds(rules), strict=True))
    )


def layouts(rules):
    """Every legal layout. Boats of equal length count as distinct."""
    found = [()]
    for kind in kinds(rules):
        options = [(place, denied(rules, place)) for place in places(rules, *kind)]
        found = [
            (*boats, place)
            for boats in found
            for place, berth in options
            if not any(berth & boat for boat in boats)
        ]
    return found


def fits(rules):
    """By trying everything, but boats of equal length in one order only."""
    fleet = sorted(kinds(rules), reverse=True)
    options = {n: [(place, denied(rules, place)) for place in places(rules, *n)] for n in fleet}

    def fill(index, taken, start):
        if index == len(fleet):
            return True
        twin = fleet[index + 1 : index + 2] == [fleet[index]]
        return any(
            fill(index + 1, taken | berth, position + 1 if twin else 0)
            for position, (place, berth) in enumerate(options[fleet[index]])
            if position >= start and not place & taken
        )

    return fill(0, set(), 0)


def told(rules, boats, fired, volley):
    """What the defender says, in the form of the API."""
    struck = [next((i for i, boat in enumerate(boats) if cell in boat), None) for cell in volley]
    sunk = sorted(i for i in set(struck) - {None} if boats[i] <= {*fired, *volley})
    return {
        "shots": [
            {
                "square": name(cell),
                "hit": None if rules.pooled else boat is not None,
                "boat": boat if rules.name_hits and not rules.pooled else None,
            }
            for cell, boat in zip(volley, struck, strict=True)
        ],
        "hits": len(struck) - struck.count(None),
        "damage": [struck.count(i) for i in range(len(boats))] if rules.name_hits else None,
        "sunk": [
            {
                "boat": None if rules.sinking == "announced" else i,
                "squares": in_order(boats[i]) if rules.sinking == "revealed" else None,
            }
            for i in sunk
            if rules.sinking != "silent"
        ],
    }
