"""A solitaire on paper, in sets of (x, y): an oracle that shares nothing with solver or coach.

`Paper` has a method for each sentence, which says whether it holds of the marks that are on show.
"""

from collections import Counter
from itertools import combinations, product

from app.i18n import say
from tests.engine.paper import cells_of

SIDES = (1, 0), (-1, 0), (0, 1), (0, -1)
CORNERS = (1, 1), (1, -1), (-1, 1), (-1, -1)
ONWARD = {"left": (1, 0), "right": (-1, 0), "top": (0, 1), "bottom": (0, -1)}


def near(cells, steps=SIDES + CORNERS):
    return {(x + dx, y + dy) for x, y in cells for dx, dy in steps} - set(cells)


def shown_by(boat, cell):
    x, y = cell
    joined = {step for step in SIDES if (x + step[0], y + step[1]) in boat}
    ends = [piece for piece, step in ONWARD.items() if joined == {step}]
    return "water" if cell not in boat else ends[0] if ends else "middle" if joined else "single"


class Paper:
    def __init__(self, puzzle, boats=(), water=()):
        self.puzzle, grid = puzzle, puzzle.grid
        self.lake = set(product(range(grid.width), range(grid.height)))
        self.given = {grid.position(square): str(piece) for square, piece in puzzle.given}
        self.boats = {*boats, *(cell for cell, piece in self.given.items() if piece != "water")}
        self.water = {*water, *(cell for cell, piece in self.given.items() if piece == "water")}
        self.open = self.lake - self.boats - self.water
        self.numbers = {
            frozenset(cell for cell in self.lake if cell[axis] == index): number
            for axis, numbers in enumerate([puzzle.columns, puzzle.rows])
            for index, number in enumerate(numbers)
        }

    def cells(self, mask):
        return cells_of(self.puzzle.grid.names_of(mask))

    def marked(self, marks):
        boats, water = self.cells(marks.boats), self.cells(marks.water)
        assert boats | water and boats | water <= self.open and not boats & water
        return Paper(self.puzzle, self.boats | boats, self.water | water)

    def places(self, length):
        """Where such a boat fits among the marks, whether or not it is found."""
        lines = {
            frozenset((x + dx * n, y + dy * n) for n in range(length))
            for x, y in self.lake
            for dx, dy in ((1, 0), (0, 1))
        }
        return [
            place
            for place in lines
            if place <= self.lake - self.water and not near(place) & self.boats
            if all(shown_by(place, cell) == self.given[cell] for cell in place & self.given.keys())
            if all(
                len(line & (self.boats | place)) <= number
                for line, number in self.numbers.items()
                if place <= line and (length > 1 or len({y for _, y in line}) == 1)
            )
        ]

    def solutions(self):
        """By trying everything."""
        fleet = sorted(self.puzzle.fleet, reverse=True)
        options = {length: self.places(length) for length in fleet}

        def fill(boats, start):
            taken = set().union(*boats)
            counts = [(len(line & taken), number) for line, number in self.numbers.items()]
            if any(count > number for count, number in counts):
                return
            if len(boats) == len(fleet):
                if self.boats <= taken and all(count == number for count, number in counts):
                    yield taken
                return
            length, closed = fleet[len(boats)], taken | near(taken)
            has_a_twin = fleet[len(boats) + 1 :][:1] == [length]
            for index, place in enumerate(options[length][start:], start):
                if not place & closed:
                    yield from fill([*boats, place], (index + 1) * has_a_twin)

        return list(fill([], 0))

    def run_at(self, cell):
        run = {cell}
        while more := near(run, SIDES) & self.boats:
            run |= more
        return frozenset(run)

    def ways_on(self, run):
        straight = [cell for cell in near(run, SIDES) & self.open if is_line({*run, cell})]
        return set(straight)

    def found(self):
        return {run for run in map(self.run_at, self.boats) if not self.ways_on(run)}

    def left(self):
        return Counter(self.puzzle.fleet) - Counter(map(len, self.found()))

    def places_left(self, length):
        found = self.found()
        return [place for place in self.places(length) if place not in found]

    def every_place_left(self):
        return [place for length in self.left() for place in self.places_left(length)]

    def need(self, line):
        return self.numbers[line] - len(line & self.boats)

    def check(self, said, marks=None):
        values = {name: self._read(value) for name, value in said.values}
        made = (self.cells(marks.boats), self.cells(marks.water)) if marks else ()
        assert getattr(self, said.code)(*made, **values), f"{say(said)} {made} {self.puzzle}"

    def _read(self, value):
        if isinstance(value, int):
            return value
        parts = dict(value.values)
        if value.code == "square":
            return cells_of([parts["name"]])
        if value.code == "stretch":
            (left, top), (right, bottom) = (min(self._read(end)) for end in parts.values())
            return frozenset(product(range(left, right + 1), range(top, bottom + 1)))
        if value.code == "row":
            return frozenset(cell for cell in self.lake if cell[1] == parts["number"] - 1)
        letter = dict(parts["letter"].values)["name"]
        return frozenset(cell for cell in self.lake if cell[0] == ord(letter) - ord("A"))

    # Broken rules.

    def line_over(self, line):
        return self.need(line) < 0

    def line_short(self, line):
        return self.need(line) > len(line & self.open)

    def corners_touch(self, square):
        return square <= self.boats and near(square, CORNERS) & self.boats

    def piece_broken(self, square):
        [cell] = square
        around = sorted(near(square, SIDES) & self.open)
        extras = (extra for size in range(3) for extra in combinations(around, size))
        ways = ({*square, *near(square, SIDES) & self.boats, *extra} for extra in extras)
        return not any(is_line(way) and shown_by(way, cell) == self.given[cell] for way in ways)

    def run_too_long(self, square):
        return len(self.run_at(min(square))) > max(self.puzzle.fleet)

    def too_many_of_a_length(self, length):
        return sum(len(boat) == length for boat in self.found()) > self.puzzle.fleet.count(length)

    def too_few_places(self, length):
        return len(self.places_left(length)) < self.left()[length]

    # Deductions.

    def line_full(self, boats, water, line):
        return self.need(line) == 0 and not boats and water == line & self.open

    def line_empty(self, boats, water, line):
        return self.numbers[line] == 0 and self.line_full(boats, water, line)

    def line_tight(self, boats, water, line, num):
        return self.need(line) == num == len(boats) and boats == line & self.open and not water

    def given_single(self, boats, water, square):
        return self.given[min(square)] == "single" and not boats and water <= near(square)

    def given_end(self, boats, water, square):
        onward = near(square, [ONWARD[self.given[min(square)]]])
        return boats <= onward and water <= near(square) - onward

    def corners(self, boats, water, square):
        return square <= self.boats and not boats and water <= near(square, CORNERS)

    def _middle_lies(self, boats, water, square, along, other):
        is_blocked = (
            not near(square, other) <= self.lake - self.water or near(square, along) & self.boats
        )
        is_drawn_so = boats <= near(square, along) and water <= near(square, other)
        return self.given[min(square)] == "middle" and is_blocked and is_drawn_so

    def middle_across(self, boats, water, square):
        return self._middle_lies(boats, water, square, SIDES[:2], SIDES[2:])

    def middle_down(self, boats, water, square):
        return self._middle_lies(boats, water, square, SIDES[2:], SIDES[:2])

    def middle_turns(self, boats, water, square, line):
        along = near(square, SIDES) & line
        is_too_many = len((self.boats | along) & line) > self.numbers[line]
        is_drawn_so = water <= along and boats <= near(square, SIDES) - line
        return (
            self.given[min(square)] == "middle" and square <= line and is_too_many and is_drawn_so
        )

    def boat_is_whole(self, boats, water, place):
        is_longest = all(length <= len(place) for length in self.left())
        return self.run_at(min(place)) == place and is_longest and water == self.ways_on(place)

    def boat_goes_on(self, boats, water, place, length):
        is_gone = len(place) == length and length not in self.left()
        return self.run_at(min(place)) == place and is_gone and boats == self.ways_on(place)

    def no_single_left(self, boats, water):
        return 1 not in self.left() and not any(
            near({c}, SIDES) & self.lake - self.water for c in water
        )

    def only_places(self, boats, water, length, num):
        places = self.places_left(length)
        return self.left()[length] == num == len(places) and boats <= set().union(*places)

    def _in_every_choice(self, cells, length, num, part):
        places = self.places_left(length)
        avoiding = (sum(cell not in part(place) for place in places) for cell in cells)
        return self.left()[length] == num and all(count < num for count in avoiding)

    def places_overlap(self, boats, water, length, num):
        return not water and self._in_every_choice(boats, length, num, set)

    def places_adjoin(self, boats, water, length, num):
        return not boats and self._in_every_choice(water, length, num, near)

    def ways_agree(self, boats, water, square):
        through = [place for place in self.every_place_left() if square <= place]
        return square <= self.boats and all(boats <= p and water <= near(p) for p in through)

    def nothing_fits(self, boats, water):
        return not boats and not any(place & water for place in self.every_place_left())

    def line_squeezed(self, boats, water, line):
        takes_two = all(len(near({cell}, CORNERS) & line & self.open) == 2 for cell in water)
        return len(line & self.open) - self.need(line) == 1 and takes_two and not boats


def is_line(cells):
    return any(len(set(axis)) == 1 for axis in zip(*cells, strict=True))
