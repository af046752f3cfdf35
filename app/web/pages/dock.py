"""Arranging boats before the battle.

The player holds a boat by one of its squares, the grip. A tap, a drag and the keyboard all come
down to one request: take the grip to this square.
"""

from contextlib import suppress
from typing import NamedTuple

from app.engine.errors import Malformed
from app.engine.grid import Mask, Square, first_square, mask_of, squares_of
from app.engine.layout import Layout, checked_layout
from app.engine.names import boat_names
from app.engine.rules import Rules
from app.web.pages.pictures.lake import Hull, Lake
from app.web.pages.visitor import Form


class Dock(NamedTuple):
    rules: Rules
    layout: Layout
    grip: Square | None = None
    refused: Mask = 0  # the illegal place that was just tried

    @classmethod
    def resumed(cls, rules: Rules, layout: Layout, fields: Form) -> "Dock":
        """The inverse of `fields`. Whatever no longer makes sense is dropped."""
        dock = cls(rules, layout)
        with suppress(Malformed):
            dock = dock._gripped(rules.grid.parse(fields.get("grip", "")))
            tried = mask_of(map(rules.grid.parse, fields.get("refused", "").split("-")))
            if dock.boat is not None and tried in rules.grid.places(rules.fleet[dock.boat]):
                dock = dock._replace(refused=tried)
        return dock

    def fields(self) -> dict[str, str]:
        grid = self.rules.grid
        grip = "" if self.grip is None else grid.names[self.grip]
        return {"grip": grip, "refused": "-".join(grid.names_of(self.refused))}

    @property
    def boat(self) -> int | None:
        return None if self.grip is None else self.layout.boat_at(self.grip)

    def after(self, form: Form) -> "Dock":
        """The dock after whatever the player did in this form."""
        grid = self.rules.grid
        if "dragged_from" in form:
            held = self._gripped(grid.parse(form["dragged_from"]))
            return held._moved(grid.parse(form.get("square", "")))
        if "square" in form:
            return self._tapped(grid.parse(form["square"]))
        return self._turned() if form.get("do") == "turn" else self

    def _gripped(self, square: Square) -> "Dock":
        on_a_boat = self.layout.boat_at(square) is not None
        return Dock(self.rules, self.layout, square if on_a_boat else None)

    def _tapped(self, square: Square) -> "Dock":
        if square == self.grip:
            return Dock(self.rules, self.layout)
        if self.boat is None or self.layout.boat_at(square) not in (None, self.boat):
            return self._gripped(square)
        return self._moved(square)

    def _moved(self, square: Square) -> "Dock":
        if self.grip is None:
            return self
        squares, down = self._held()
        return self._placed(square, squares.index(self.grip), down)

    def _turned(self) -> "Dock":
        """About the grip if there is room, or else about the nearest square that has room."""
        if self.grip is None:
            return self
        squares, down = self._held()
        held = squares.index(self.grip)
        pivots = sorted(range(len(squares)), key=lambda pivot: abs(pivot - held))
        tries = [self._placed(squares[pivot], pivot, not down) for pivot in pivots]
        return next((dock for dock in tries if not dock.refused), tries[0])

    def _held(self) -> tuple[list[Square], bool]:
        assert self.boat is not None
        boat = self.layout.boats[self.boat]
        return squares_of(boat), self.rules.grid.lies_down(boat)

    def _placed(self, square: Square, offset: int, down: bool) -> "Dock":
        """Lay the boat with its square number `offset` here, nudged back inside the shore."""
        assert self.boat is not None
        grid, length = self.rules.grid, self.rules.fleet[self.boat]
        column, row = grid.position(square)
        if down:
            row = max(0, min(row - offset, grid.height - length))
        else:
            column = max(0, min(column - offset, grid.width - length))
        place = grid.line(column, row, length, down)
        if place is None:  # the lake is too narrow for it this way round
            return self._replace(refused=self.layout.boats[self.boat])
        if self._objection(place):
            return self._replace(refused=place)
        return Dock(self.rules, Layout(self._boats_with(place)), square)

    def _boats_with(self, place: Mask) -> tuple[Mask, ...]:
        return tuple(place if i == self.boat else b for i, b in enumerate(self.layout.boats))

    def _objection(self, place: Mask) -> str | None:
        try:
            checked_layout(self.rules, self._boats_with(place))
        except Malformed as refusal:
            return refusal.message
        return None

    @property
    def message(self) -> str:
        if self.boat is None:
            return "Tap or drag a boat to move it."
        if self.refused:
            return f"Not there! {self._objection(self.refused) or 'It is too long that way.'}"
        grid, boat = self.rules.grid, self.layout.boats[self.boat]
        span = dict.fromkeys((grid.names[first_square(boat)], grid.names[boat.bit_length() - 1]))
        return f"{boat_names(self.rules.fleet)[self.boat]}, {' to '.join(span)}. Tap a new place."

    @property
    def lake(self) -> Lake:
        lake = Lake.in_full_view("yours", self.rules, self.layout)
        hulls = list(lake.hulls)
        if self.boat is not None:
            hulls[self.boat] = hulls[self.boat]._replace(state="selected")
        if self.refused:
            hulls.append(Hull(self.refused, "", "illegal"))
        return lake._replace(hulls=tuple(hulls), tappable=True)
