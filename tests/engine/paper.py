"""An oracle that shares nothing with the engine: the rules as on paper, with sets of (x, y)."""

from itertools import product


def name(cell):
    return f"{chr(ord('A') + cell[0])}{cell[1] + 1}"


def cells_of(names):
    return frozenset((ord(text[0]) - ord("A"), int(text[1:]) - 1) for text in names)


def boats_of(rules, layout):
    return tuple(map(cells_of, layout.names(rules.grid)))


def places(rules, length):
    lines = {
        frozenset((x + dx * step, y + dy * step) for step in range(length))
        for x, y in product(range(rules.width), range(rules.height))
        for dx, dy in ((1, 0), (0, 1))
    }
    inside = [line for line in lines if all(x < rules.width and y < rules.height for x, y in line)]
    return sorted(inside, key=sorted)


def denied(rules, boat):
    reach = [0] if rules.touching else [-1, 0, 1]
    return {(x + dx, y + dy) for x, y in boat for dx in reach for dy in reach}


def is_legal(rules, boats):
    return len(boats) == len(rules.fleet) and all(
        boat in places(rules, length) and not any(denied(rules, boat) & b for b in boats[:index])
        for index, (boat, length) in enumerate(zip(boats, rules.fleet, strict=True))
    )


def layouts(rules):
    """Every legal layout. Boats of equal length count as distinct."""
    found = [()]
    for length in rules.fleet:
        options = [(place, denied(rules, place)) for place in places(rules, length)]
        found = [
            (*boats, place)
            for boats in found
            for place, berth in options
            if not any(berth & boat for boat in boats)
        ]
    return found


def fits(rules):
    """By trying everything, but boats of equal length in one order only."""
    fleet = sorted(rules.fleet, reverse=True)
    options = {n: [(place, denied(rules, place)) for place in places(rules, n)] for n in fleet}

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
                "squares": [*map(name, sorted(boats[i]))] if rules.sinking == "revealed" else None,
            }
            for i in sunk
            if rules.sinking != "silent"
        ],
    }
