"""What each of the coach's sentences claims, given every layout that fits."""

from collections import Counter, defaultdict
from functools import cache
from math import log2

from pytest import approx

from app.engine.grid import mask_of, squares_of
from app.i18n import say
from tests.coach.seen import Seen, around, is_roomy
from tests.solver.charts import lines

_SAMPLING = 0.02
_NEARLY = 0.04  # a square with so much less chance than the best is one of the likeliest


class Truth:
    """A method for each code. `here` is the squares that the sentence is said about."""

    def __init__(self, chart, layouts):
        self.chart, self.layouts = chart, layouts
        self.rules, self.grid = chart.rules, chart.rules.grid
        self.places = [set(own) for own in zip(*(layout.boats for layout in layouts), strict=True)]
        self.fleets = Counter(layout.occupied for layout in layouts)
        self.boats, self.water = self.grid.everywhere, self.grid.everywhere
        for occupied in self.fleets:
            self.boats &= occupied
            self.water &= ~occupied
        self.checked, self.hits = Counter(), cache(self._hits)
        self.unmarked = Seen.on_the_lake(chart)

    def check(self, said, here, seen=None):
        """`seen` is the picture beside the sentence. By default it is the unmarked lake."""
        seen = seen or self.unmarked
        self.checked[said.code] += 1
        values = {name: self._read(value) for name, value in said.values}
        where = f"{self.grid.names_of(here)} after {[r.squares for r in self.chart.reports]}"
        if why := values.pop("why", None):
            self.check(why, values["square"], seen)
        for judge in (self, seen) if hasattr(seen, said.code) else (self,):
            holds = getattr(judge, said.code)(here, **values)
            assert holds, f"{type(judge).__name__}: {say(said)} Of {where}, {self.rules}"

    def _read(self, value):
        if not isinstance(value, tuple):
            return value
        if not hasattr(value, "code"):
            items = list(map(self._read, value))
            return sum(items) if hasattr(value[0], "code") else items
        values = dict(value.values)
        seaplanes = [b for b, shape in enumerate(self.rules.shapes or ()) if shape == ".x./x.x"]
        match value.code:
            case "square":
                return 1 << self.grid.parse(values["name"])
            case "boat":
                alike = [b for b, n in enumerate(self.rules.fleet) if n == values["length"]]
                return [boat for boat in alike if boat not in seaplanes][values["nth"]]
            case "seaplane":
                return seaplanes[values["nth"]]
            case "squares":
                return mask_of(map(self.grid.parse, values["names"]))
            case "chance":
                return values["share"]
            case "stretch":
                first, last = (self._read(end).bit_length() - 1 for end in values.values())
                step = 1 if last - first < self.grid.width else self.grid.width
                return mask_of(range(first, last + 1, step))
        return value

    def _hits(self, volley):
        total = sum((occupied & volley).bit_count() * n for occupied, n in self.fleets.items())
        return total / len(self.layouts)

    def finish(self, volley):
        left = self.chart.unfired & ~volley
        return sum(n for occupied, n in self.fleets.items() if not occupied & left) / len(
            self.layouts
        )

    def doubt_left(self, volley):
        """The bits still unknown, after the answer, about the boats' unfired squares."""
        left, by_answer = self.chart.unfired & ~volley, defaultdict(Counter)
        for layout in self.layouts:
            answer = tuple((boat & volley).bit_count() for boat in layout.boats)
            by_answer[answer][tuple(boat & left for boat in layout.boats)] += 1
        cases = [(n, group.total()) for group in by_answer.values() for n in group.values()]
        return sum(n * log2(total / n) for n, total in cases) / len(self.layouts)

    def is_water(self, here):
        return not here & ~self.water

    def is_boat(self, here):
        return not here & ~self.boats

    def is_chance(self, stated, true):
        return stated == approx(true, abs=_SAMPLING) and (stated in (0, 1)) <= (stated == true)

    def tells_about(self, boat, volley):
        return len({(place & volley).bit_count() for place in self.places[boat]}) > 1

    def continues_line(self, square):
        first = self.grid.beside(square) & self.chart.hits & ~self.chart.wrecks
        runs = [line & ~square for line in lines(self.grid, 3) if line & square and line & first]
        hit_runs = [run for run in runs if not run & ~self.chart.hits]
        return any(self._only_lines_on(run & first) for run in hit_runs)

    def _only_lines_on(self, squares):
        return all(self.grid.is_line(p) for own in self.places for p in own if p & squares)

    def report(self, turn):
        return self.chart.reports[turn - 1]

    # The assistant.

    def beside_wreck(self, here):
        return not self.rules.touching and not here & ~self.grid.with_margin(self.chart.wrecks)

    def boat_goes_through(self, here, boat):
        return all(not here & ~place for place in self.places[boat])

    def boat_only_fits(self, here, boat, place):
        return self.places[boat] == {place} and not here & ~place

    def _was_hit_in(self, boat, turns, num):
        place = next(iter(self.places[boat]))
        true = [n for n, report in enumerate(self.chart.reports, 1) if report.volley & place]
        return turns == true and num == len(true)

    def hit_boat_goes_through(self, here, boat, turns, num):
        return self.boat_goes_through(here, boat) and self._was_hit_in(boat, turns, num)

    def hit_boat_only_fits(self, here, boat, place, turns, num):
        return self.boat_only_fits(here, boat, place) and self._was_hit_in(boat, turns, num)

    def rest_missed(self, here, turn, num, squares):
        volley = self.report(turn).volley
        hit = {occupied & volley for occupied in self.fleets}
        return hit == {squares} and num == squares.bit_count() and not here & ~volley

    def rest_hit(self, here, turn, num):
        volley = self.report(turn).volley
        return (volley & ~self.water).bit_count() == num and not here & ~volley

    def beside_boat(self, here, boat, place):
        return self.places[boat] == {place} and not here & ~self.rules.berth(place)

    def corner_of_boat(self, here, square):
        corners = self.rules.berth(square) & ~self.grid.beside(square) & ~square
        return self.is_boat(square) and not here & ~corners

    def one_way_on(self, here, square):
        through = [place for own in self.places for place in own if place & square]
        return self.is_boat(square) and all(not here & ~place for place in through)

    def out_of_reach(self, here, turn, boat):
        struck = [b for b, hits in enumerate(self.report(turn).damage) if hits]
        return struck == [boat] and self.out_of_their_reach(here, turn)

    def out_of_their_reach(self, here, turn):
        return self.is_water(here) and not here & ~self.report(turn).volley

    def _still_to_find(self):
        afloat = [own for own in self.places if any(p & self.chart.unfired for p in own)]
        return [next(iter(own)).bit_count() for own in afloat if len(own) > 1]

    def all_found(self, here):
        return not self._still_to_find() or len(self.fleets) == 1  # equal boats may swap

    def gap_too_small(self, here, num):
        afloat = [n for boat, n in enumerate(self.rules.fleet) if boat not in self.chart.sunk]
        blocked = self.water & ~here | self.chart.wrecks
        roomy = is_roomy(self.rules, here, blocked, num)
        return num in afloat and all(n >= num for n in self._still_to_find()) and not roomy

    def would_touch(self, here, boat):
        return all(not here & ~self.rules.berth(place) for place in self.places[boat])

    def would_touch_hit(self, here, square):
        return self.is_boat(square) and self.is_water(here)

    def no_room_for(self, here, boat):
        return self.is_water(here)

    no_room_at_hit = would_touch_hit
    place_by_elimination = boat_only_fits
    no_boat_left_fits = no_boat_fits_its_hits = water_by_elimination = is_water
    boat_by_elimination = is_boat

    # Hints.

    def hint_sure(self, here, square):
        return square == here and self.is_boat(here)

    def hint_square(self, here, square, chance):
        return square == here and self.is_chance(chance, self.hits(here))

    def hint_in_line(self, here, **said):
        return self.continues_line(here) and self.hint_square(here, **said)

    def hint_by_hit(self, here, hit, **said):
        return hit & self.chart.hits & around(self.rules, here) and self.hint_square(here, **said)

    def hint_likeliest(self, here, **said):
        likeliest = max(self.hits(1 << square) for square in squares_of(self.chart.unfired))
        return self.hits(here) >= likeliest - _NEARLY and self.hint_square(here, **said)

    def hint_past_hit(self, here, hit, other, other_chance, **said):
        by_hit = [square for square in self._open_squares() if square & around(self.rules, hit)]
        is_best = other in by_hit and self.is_chance(other_chance, max(map(self.hits, by_hit)))
        stated = self.hint_square(other, other, other_chance) and self.hint_square(here, **said)
        return hit & self.chart.hits and is_best and stated and self.hits(here) > self.hits(other)

    def hint_will_finish(self, here, squares):
        return squares == here and self.finish(here) == 1

    def hint_all_sure(self, here, squares):
        return squares == here and self.is_boat(here)

    def hint_may_finish(self, here, squares, chance):
        return squares == here and self.finish(here) and self.is_chance(chance, self.finish(here))

    def hint_probes(self, here, squares, boat):
        return squares == here and self.chart.damage[boat] and self.tells_about(boat, here)

    def _passes_over(self, here, square):
        least = min(self.hits(1 << inside) for inside in squares_of(here))
        return square & self.chart.unfired & ~here and self.hits(square) > least

    def hint_probes_first(self, here, square, **said):
        return self._passes_over(here, square) and self.hint_probes(here, **said)

    def hint_tells_more(self, here, squares):
        unfired = [1 << square for square in squares_of(self.chart.unfired)]
        likeliest = sum(sorted(unfired, key=self.hits, reverse=True)[: here.bit_count()])
        return squares == here and self.doubt_left(here) < self.doubt_left(likeliest)

    def hint_sure_can_wait(self, here, square, squares):
        waits = self.is_boat(square) and self._passes_over(here, square)
        return waits and self.hint_tells_more(here, squares)

    def hint_volley(self, here, squares, hits):
        return squares == here and hits == approx(self.hits(here), abs=2 * _SAMPLING)

    # Lessons. A tip is advice, which is true if the volley did not follow it already.

    def tip_skip_wrecks(self, here):
        return here & self.chart.dimmed

    def tip_check_room(self, here):
        return here & self.water

    def tip_sure_hit(self, here):
        return not self.is_boat(here) and self.boats & self.chart.unfired

    def tip_follow_line(self, here):
        ends = list(filter(self.continues_line, self._open_squares()))
        return ends and (here not in ends or self.rules.touching)

    def tip_next_to_hit(self, here):
        return any(around(self.rules, square) & self.chart.hits for square in self._open_squares())

    def tip_likelier_side(self, here):
        return around(self.rules, here) & self.chart.hits

    def tip_most_ways(self, here):
        chances = sorted(map(self.hits, self._open_squares()), reverse=True)
        return self.hits(here) < sum(chances[: here.bit_count()])

    def tip_finish(self, here):
        return self.chart.hits_needed <= here.bit_count() and self.finish(here) < 1

    def tip_track(self, here):
        return not any(self.tells_about(b, here) for b, n in enumerate(self.chart.damage) if n)

    def tip_learn(self, here):
        return self.doubt_left(here) > 0

    def _open_squares(self):
        return [1 << square for square in squares_of(self.chart.unfired & ~self.water)]

    def was_beside_wreck(self, here, square):
        return square & here and self.beside_wreck(square)

    def was_water(self, here, square):
        return square & here and self.is_water(square)

    def was_sure(self, here, better, **said):
        return better & self.chart.unfired & self.boats and self.hint_square(here, **said)

    def was_likelier(self, here, better, better_chance, **said):
        true = self.hits(better)
        stated = self.is_chance(better_chance, true) and self.hint_square(here, **said)
        return stated and true > self.hits(here)

    def was_by_hit(self, here, hit, **said):
        beside = hit & self.chart.hits & around(self.rules, said["better"])
        return beside and self.was_likelier(here, **said)

    def could_finish(self, here, better, chance, better_chance):
        ours, theirs = self.finish(here), self.finish(better)
        stated = self.is_chance(chance, ours) and self.is_chance(better_chance, theirs)
        return stated and theirs > ours

    def would_probe(self, here, better, boat):
        return self.hint_probes(better, better, boat)

    def would_hit_more(self, here, better, hits, better_hits):
        stated = self.hint_volley(here, here, hits) and self.hint_volley(
            better, better, better_hits
        )
        return stated and self.hits(better) > self.hits(here)

    def would_tell_more(self, here, better):
        return self.doubt_left(better) < self.doubt_left(here)

    # Puzzles.

    def must_be_boat(self, here, square):
        return self.hint_sure(here, square)

    def may_be_water(self, here, **said):
        return 0 < self.hits(here) < 1 and self.hint_square(here, **said)

    def best_shot(self, here, next_best, **said):
        chances = list(map(self.hits, self._open_squares()))
        unstarred = max((chance for chance in chances if chance < max(chances) - 0.05), default=0)
        return next_best == approx(unstarred) and self.hint_square(here, **said)

    def not_best_shot(self, here, best, **said):
        top = max(map(self.hits, self._open_squares()))
        return best == approx(top) and top > self.hits(here) and self.hint_square(here, **said)
