"""What each of the assistant's reasons claims of the picture, tried by eye without the solver."""

from functools import lru_cache

from app.engine import squares_of
from app.web.pages.parts.charts import their_lake
from tests.solver.charts import lines

# These say only that the square is certain, and point at nothing.
BY_ELIMINATION = {"boat_by_elimination", "water_by_elimination", "place_by_elimination"}


def fits_alone(chart, boat, place):
    if place & chart.misses or chart.rules.berth(place) & chart.hits & ~place:
        return False
    fired = 0
    for report in chart.reports:
        volley = report.volley
        fired |= volley
        if report.damage and report.damage[boat] != (place & volley).bit_count():
            return False
        said = [wreck for sunk, wreck in report.sunk if sunk == boat]
        sinks = bool(place & volley) and not place & ~fired
        if chart.rules.sinking != "silent" and (sinks != bool(said) or set(said) - {None, place}):
            return False
    return True


@lru_cache(maxsize=16)
def places_alone(chart):
    """For each boat, the places that agree with the reports. The rules name or hide sinkings."""
    rules = chart.rules
    return [
        [place for place in rules.places(boat) if fits_alone(chart, boat, place)]
        for boat in range(len(rules.fleet))
    ]


def is_roomy(rules, here, closed, size):
    """Whether the gap at any of these squares has so many: in a line, if all boats are lines."""
    closed |= rules.land
    if rules.all_straight:
        return any(place & here and not place & closed for place in lines(rules.grid, size))
    for square in squares_of(here):
        gap = 1 << square
        for _ in range(size):
            gap |= around(rules, gap) & ~closed
        if gap.bit_count() >= size:
            return True
    return False


def around(rules, squares):
    """Those by which a boat could go on: at a corner too, if some boat has a square so joined."""
    grid = rules.grid
    return grid.with_margin(squares) & ~squares if _by_corners(rules) else grid.beside(squares)


@lru_cache
def _by_corners(rules):
    examples = [rules.places(boat)[0] for boat in range(len(rules.fleet))]
    return any(_piece(rules.grid, place) != place for place in examples)


def _piece(grid, place):
    piece = place & -place
    for _ in range(place.bit_count()):
        piece |= grid.beside(piece) & place
    return piece


class Seen:
    """A method for each code. `water` and `boats` are the squares that are drawn so."""

    def __init__(self, chart, water, boats):
        self.chart, self.rules, self.grid = chart, chart.rules, chart.rules.grid
        self.water, self.boats = water, boats

    @classmethod
    def on_the_lake(cls, chart, findings=()):
        """With these findings drawn. test_coach_sentences.py checks that the pages draw them."""
        lake = their_lake(chart, None)
        water = sum(found.squares for found in findings if not found.holds_boat)
        boats = sum(found.squares for found in findings if found.holds_boat)
        return cls(chart, lake.misses | lake.dimmed | lake.land | water, lake.hits | boats)

    def places(self, *boats):
        """Of these boats, or of them all."""
        return [
            place
            for boat in boats or range(len(self.rules.fleet))
            for place in places_alone(self.chart)[boat]
            if not place & self.water and not self.rules.berth(place) & self.boats & ~place
            if boat in self.chart.sunk or not place & self.chart.wrecks
        ]

    def through(self, square):
        assert square & self.boats
        return [place for place in self.places() if place & square]

    def is_found(self, boat):
        places = self.places(boat)
        return len(places) == 1 and not places[0] & ~self.boats

    def lengths_to_find(self):
        fleet = enumerate(self.rules.fleet)
        return [n for boat, n in fleet if boat not in self.chart.sunk and not self.is_found(boat)]

    def all_touch(self, places, here):
        return all(not here & (place | ~self.rules.berth(place)) for place in places)

    def beside_wreck(self, here):
        return not here & ~self.grid.with_margin(self.chart.wrecks)

    def boat_goes_through(self, here, boat, **_):
        return all(not here & ~place for place in self.places(boat))

    def boat_only_fits(self, here, boat, place, **_):
        return self.places(boat) == [place]

    hit_boat_goes_through, hit_boat_only_fits = boat_goes_through, boat_only_fits

    def rest_missed(self, here, squares, **_):
        return not squares & ~self.boats

    def rest_hit(self, here, turn, num):
        return (self.chart.reports[turn - 1].volley & ~self.water).bit_count() == num

    def beside_boat(self, here, boat, place):
        return self.is_found(boat) and self.places(boat) == [place]

    def corner_of_boat(self, here, square):
        are_lines = all(map(self.grid.is_line, self.through(square)))
        return square & self.boats and are_lines

    def one_way_on(self, here, square):
        return all(not here & ~place for place in self.through(square))

    def out_of_reach(self, here, turn, **_):
        struck = [boat for boat, hits in enumerate(self.chart.reports[turn - 1].damage) if hits]
        return not any(place & here for place in self.places(*struck))

    out_of_their_reach = out_of_reach

    def all_found(self, here):
        return not self.lengths_to_find() or self.boats.bit_count() == sum(self.rules.fleet)

    def gap_too_small(self, here, num):
        closed = self.water & ~here | self.chart.wrecks
        return num == min(self.lengths_to_find()) and not is_roomy(self.rules, here, closed, num)

    def would_touch(self, here, boat):
        return self.all_touch(self.places(boat), here)

    def would_touch_hit(self, here, square):
        return self.all_touch(self.through(square), here)

    def no_boat_left_fits(self, here):
        return not any(place & here for place in self.places())

    no_boat_fits_its_hits = no_boat_left_fits

    def crowds_out(self, here, is_needed):
        """Whether no boat on `here` goes with any boat and place for which `is_needed` holds."""
        fitting = [(b, place) for b in range(len(self.rules.fleet)) for place in self.places(b)]
        return not any(
            place == way if boat == other else not place & self.rules.berth(way)
            for other, way in fitting
            if is_needed(other, way)
            for boat, place in fitting
            if place & here
        )

    def no_room_for(self, here, boat):
        return self.crowds_out(here, lambda other, _: other == boat)

    def no_room_at_hit(self, here, square):
        return square & self.boats and self.crowds_out(here, lambda _, way: way & square)
