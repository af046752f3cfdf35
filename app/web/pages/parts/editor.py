"""Arranging boats before the battle.

The player holds a boat by one of its squares, the grip. A tap, a drag and the keyboard all come
down to one request: take the grip to this square.
"""

from contextlib import suppress
from math import dist
from statistics import fmean
from typing import NamedTuple

from pydantic import BaseModel

from app.engine import Grid, Layout, Malformed, Mask, Message, Rules, Square, mask_of, squares_of
from app.engine.layout import checked_layout, read_layout_text
from app.i18n import _, formats, say
from app.i18n.boats import boat_names
from app.web.pages.parts.lake import Hull, Lake


class EditorForm(BaseModel):
    boats: str = ""
    grip: str = ""
    do: str = ""
    square: str = ""
    dragged_from: str = ""


class FleetEditor(NamedTuple):
    rules: Rules
    layout: Layout
    grip: Square | None = None
    refused: Mask = 0  # the illegal place that was just tried

    @classmethod
    def resumed(cls, rules: Rules, layout: Layout, grip: str, refused: str = "") -> "FleetEditor":
        """The inverse of `fields`. Whatever no longer makes sense is dropped."""
        editor = cls(rules, layout)
        with suppress(Malformed):
            editor = editor._gripped(rules.grid.parse(grip))
            tried = mask_of(map(rules.grid.parse, refused.split("-")))
            if editor.boat is not None and rules.is_place(editor.boat, tried):
                editor = editor._replace(refused=tried)
        return editor

    @classmethod
    def after_form(cls, rules: Rules, form: EditorForm) -> "FleetEditor":
        """The boats that the form showed, after whatever the player did to them."""
        editor = cls.resumed(rules, read_layout_text(rules, form.boats), form.grip)
        parse = rules.grid.parse
        if form.dragged_from:
            return editor._gripped(parse(form.dragged_from))._moved(parse(form.square))
        if form.square:
            return editor._tapped(parse(form.square))
        return editor._turned() if form.do == "turn" else editor

    def fields(self) -> dict[str, str]:
        grid = self.rules.grid
        grip = "" if self.grip is None else grid.names[self.grip]
        return {"grip": grip, "refused": "-".join(grid.names_of(self.refused))}

    @property
    def boat(self) -> int | None:
        return None if self.grip is None else self.layout.boat_at(self.grip)

    def _gripped(self, square: Square) -> "FleetEditor":
        on_a_boat = self.layout.boat_at(square) is not None
        return FleetEditor(self.rules, self.layout, square if on_a_boat else None)

    def _tapped(self, square: Square) -> "FleetEditor":
        if square == self.grip:
            return FleetEditor(self.rules, self.layout)
        if self.boat is None or self.layout.boat_at(square) not in (None, self.boat):
            return self._gripped(square)
        return self._moved(square)

    def _moved(self, square: Square) -> "FleetEditor":
        if self.grip is None:
            return self
        squares, down = self._held()
        return self._placed(square, squares.index(self.grip), down)

    def _turned(self) -> "FleetEditor":
        """About the grip if there is room, or else into the nearest place that has room."""
        if self.grip is None:
            return self
        squares, down = self._held()
        grid, held = self.rules.grid, squares.index(self.grip)
        about_the_grip = self._placed(self.grip, held, not down)
        if not about_the_grip.refused:
            return about_the_grip
        free = [
            place
            for place in self.rules.places(self.boat or 0)
            if grid.lies_down(place) != down and not self._objection(place)
        ]
        if not free:
            return about_the_grip
        nearest = min(
            free, key=lambda place: dist(_middle(grid, place), _middle(grid, self._place))
        )
        grip = self.grip if nearest >> self.grip & 1 else squares_of(nearest)[held]
        return FleetEditor(self.rules, Layout(self._boats_with(nearest)), grip)

    @property
    def _place(self) -> Mask:
        assert self.boat is not None
        return self.layout.boats[self.boat]

    def _held(self) -> tuple[list[Square], bool]:
        return squares_of(self._place), self.rules.grid.lies_down(self._place)

    def _placed(self, square: Square, offset: int, down: bool) -> "FleetEditor":
        """Lay the boat with its square number `offset` here, nudged back inside the shore."""
        assert self.boat is not None
        grid, length = self.rules.grid, self.rules.fleet[self.boat]
        column, row = grid.position(square)
        if down:
            row = max(0, min(row - offset, grid.height - length))
        else:
            column = max(0, min(column - offset, grid.width - length))
        if length > (grid.width, grid.height)[down]:
            return self._replace(refused=self._place)  # the lake is too narrow this way round
        start = row * grid.width + column
        place = grid.line(start, start + (length - 1) * (grid.width if down else 1))
        if self._objection(place):
            return self._replace(refused=place)
        return FleetEditor(self.rules, Layout(self._boats_with(place)), square)

    def _boats_with(self, place: Mask) -> tuple[Mask, ...]:
        return tuple(place if i == self.boat else b for i, b in enumerate(self.layout.boats))

    def _objection(self, place: Mask) -> Message | None:
        try:
            checked_layout(self.rules, self._boats_with(place))
        except Malformed as refusal:
            return refusal.message
        return None

    @property
    def message(self) -> str:
        if self.boat is None:
            return _("Tap or drag a boat to move it.")
        if self.refused:
            return self._why_refused()
        boat = boat_names(self.rules.fleet)[self.boat]
        first, *rest = map(formats.square, self.rules.grid.names_of(self._place))
        if not rest:
            return _("%(boat)s, %(square)s. Tap a new place.", boat=boat, square=first)
        return _(
            "%(boat)s, %(first)s to %(last)s. Tap a new place.",
            boat=boat,
            first=first,
            last=rest[-1],
        )

    def _why_refused(self) -> str:
        objection, lies_down = self._objection(self.refused), self.rules.grid.lies_down
        if not objection:
            return _("Not there! It is too long that way.")
        if lies_down(self.refused) != lies_down(self._place):
            return _("There is no room to turn it. Move another boat first.")
        # Translators: %(reason)s is a whole sentence.
        return _("Not there! %(reason)s", reason=say(objection))

    @property
    def lake(self) -> Lake:
        lake = Lake.in_full_view("yours", self.rules, self.layout)
        hulls = list(lake.hulls)
        if self.boat is not None:
            hulls[self.boat] = hulls[self.boat]._replace(state="selected")
        if self.refused:
            hulls.append(Hull(self.refused, "", "illegal"))
        return lake._replace(hulls=tuple(hulls), tappable=True)


def _middle(grid: Grid, place: Mask) -> list[float]:
    return [fmean(axis) for axis in zip(*map(grid.position, squares_of(place)), strict=True)]


def layout_or_none(rules: Rules, text: str) -> Layout | None:
    with suppress(Malformed):
        return read_layout_text(rules, text)
    return None
