"""Arranging boats before the battle.

The player holds a boat by one of its squares, the grip. A tap, a drag and the keyboard all come
down to one request: take the grip to this square. A bendy boat that is held by an end bends, if
that square is beside it.
"""

from collections.abc import Callable
from contextlib import suppress
from math import dist
from statistics import fmean
from typing import NamedTuple, TypeAlias

from pydantic import BaseModel

from app.engine import Grid, Layout, Malformed, Mask, Message, Rules, Square, mask_of, squares_of
from app.engine.layout import checked_layout, read_layout_text
from app.engine.shapes import (
    BENDY,
    SIDE_STEPS,
    Cell,
    Pose,
    cells_of,
    extent,
    is_chiral,
    is_joined,
    mirrored,
    pose_at,
    pose_of,
    stamp_of,
    turned,
)
from app.i18n import N_, _, formats, say
from app.i18n.boats import boat_names
from app.web.pages.parts.lake import Hull, Lake, Writing

Move: TypeAlias = Callable[[Cell], Cell]

_NO_ROOM = {
    "turn": N_("There is no room to turn it. Move another boat first."),
    "flip": N_("There is no room to flip it. Move another boat first."),
}


class EditorForm(BaseModel):
    boats: str = ""
    grip: str = ""
    do: str = ""
    square: str = ""
    dragged_from: str = ""
    bent_to: str = ""  # the squares that a bendy boat was drawn through, by dragging its end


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
            if tried := editor._place_in(refused):
                editor = editor._replace(refused=tried)
        return editor

    @classmethod
    def after_form(cls, rules: Rules, form: EditorForm) -> "FleetEditor":
        """The boats that the form showed, after whatever the player did to them."""
        editor = cls.resumed(rules, read_layout_text(rules, form.boats), form.grip)
        parse = rules.grid.parse
        if form.dragged_from:
            return editor._gripped(parse(form.dragged_from))._dropped(
                parse(form.square), form.bent_to
            )
        if form.square:
            return editor._tapped(parse(form.square))
        move = editor.moves.get(form.do)
        return editor._reposed(move) if move else editor

    def fields(self) -> dict[str, str]:
        grid = self.rules.grid
        grip = "" if self.grip is None else grid.names[self.grip]
        return {"grip": grip, "refused": "-".join(grid.names_of(self.refused))}

    @property
    def boat(self) -> int | None:
        return None if self.grip is None else self.layout.boat_at(self.grip)

    @property
    def moves(self) -> dict[str, Move]:
        """Those of "turn" and "flip" that would give the held boat a pose of their own."""
        if self.boat is None:
            return {}
        pose, is_line = self._pose(self._place), self.rules.grid.is_line(self._place)
        turn = _transposed if is_line else turned  # so that two turns put a line back
        moves: dict[str, Move] = {"turn": turn} if pose_of(map(turn, pose)) != pose else {}
        if is_chiral(pose):
            moves["flip"] = mirrored
        return moves

    @property
    def _place(self) -> Mask:
        assert self.boat is not None
        return self.layout.boats[self.boat]

    @property
    def _is_bendy(self) -> bool:
        return self.boat is not None and self.rules.boats[self.boat].form == BENDY

    def _pose(self, place: Mask) -> Pose:
        return pose_at(self.rules.grid, place)

    def _could_lie_on(self, squares: Mask) -> bool:
        """By the held boat's shape alone."""
        grid = self.rules.grid
        return self.boat is not None and self.rules.boats[self.boat].can_lie_on(grid, squares)

    def _place_in(self, text: str) -> Mask:
        """The squares of `A1-A2`, or none unless they have the held boat's shape."""
        squares = mask_of(map(self.rules.grid.parse, text.split("-")[: self.rules.grid.size]))
        return squares if self._could_lie_on(squares) else 0

    def _gripped(self, square: Square) -> "FleetEditor":
        on_a_boat = self.layout.boat_at(square) is not None
        return FleetEditor(self.rules, self.layout, square if on_a_boat else None)

    def _tapped(self, square: Square) -> "FleetEditor":
        if square == self.grip:
            return FleetEditor(self.rules, self.layout)
        tapped = self.layout.boat_at(square)
        if self.boat is None or (tapped is not None and (tapped != self.boat or self._is_bendy)):
            return self._gripped(square)
        bent = self._bends().get(square)
        return self._laid(bent, square) if bent else self._placed(square)

    def _dropped(self, square: Square, bent_to: str) -> "FleetEditor":
        if self.grip is None:
            return self
        if not bent_to:
            return self._placed(square)
        place = self._place_in(bent_to)
        return self._laid(place, square) if place >> square & 1 else self

    def _bends(self) -> dict[Square, Mask]:
        """Its place after a bend to each square beside it: the held end moves there, or leads."""
        if self.grip is None or not self._is_bendy:
            return {}
        grid, place, grip = self.rules.grid, self._place, self.grip
        if not is_joined(cells_of(grid, place ^ 1 << grip), SIDE_STEPS):
            return {}

        def bent(square: Square) -> Mask:
            to = grid.position(square)
            furthest_first = sorted(squares_of(place), key=lambda s: -dist(grid.position(s), to))
            places = (place ^ 1 << left | 1 << square for left in (grip, *furthest_first))
            return next(filter(self._could_lie_on, places))

        return {square: bent(square) for square in squares_of(grid.beside(place))}

    def _reposed(self, move: Move) -> "FleetEditor":
        """About the grip if there is room, or else into the nearest place that has room."""
        assert self.grip is not None
        grid, about_the_grip = self.rules.grid, self._placed(self.grip, move)
        if not about_the_grip.refused or not (free := self._free_places(move)):
            return about_the_grip
        nearest = min(
            free, key=lambda place: dist(_middle(grid, place), _middle(grid, self._place))
        )
        held = squares_of(self._place).index(self.grip)
        return self._laid(
            nearest, self.grip if nearest >> self.grip & 1 else squares_of(nearest)[held]
        )

    def _free_places(self, move: Move) -> list[Mask]:
        stamp = stamp_of(pose_of(map(move, self._pose(self._place))), self.rules.grid)
        free = self.rules.water & ~self.rules.berth(self.layout.occupied ^ self._place)
        return [stamp.bits << start for start in squares_of(stamp.starts_within(free))]

    def _placed(self, square: Square, move: Move = lambda cell: cell) -> "FleetEditor":
        """Lay the boat with its grip here, nudged back inside the shore."""
        assert self.grip is not None
        grid = self.rules.grid
        (column, row), (x, y) = grid.position(square), move(grid.position(self.grip))
        cells = list(map(move, cells_of(grid, self._place)))
        pose = pose_of(cells)
        width, height = extent(pose)
        if width > grid.width or height > grid.height:
            return self._replace(refused=self._place)
        left, top = (min(axis) for axis in zip(*cells, strict=True))
        left = max(0, min(column - x + left, grid.width - width))
        top = max(0, min(row - y + top, grid.height - height))
        place = mask_of((top + down) * grid.width + left + across for across, down in pose)
        held = min(squares_of(place), key=lambda own: dist(grid.position(own), (column, row)))
        return self._laid(place, held)

    def _laid(self, place: Mask, grip: Square) -> "FleetEditor":
        if self._objection(place):
            return self._replace(refused=place)
        return FleetEditor(self.rules, Layout(self._boats_with(place)), grip)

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
        if self.boat is None and any(shape.form == BENDY for shape in self.rules.boats):
            return _("Tap or drag a boat. Pull a bendy one by its end to bend it.")
        if self.boat is None:
            return _("Tap or drag a boat to move it.")
        if self.refused:
            return self._why_refused()
        boat = boat_names(self.rules.boats)[self.boat]
        first, *rest = squares = list(map(formats.square, self.rules.grid.names_of(self._place)))
        if self._bends():
            return _("%(boat)s. Tap a dot to bend it, or other water to move it.", boat=boat)
        if self._is_bendy:
            return _("%(boat)s. Tap a new place, or tap an end to bend it.", boat=boat)
        if not (rest and self.rules.grid.is_line(self._place)):
            return _(
                "%(boat)s, %(square)s. Tap a new place.", boat=boat, square=formats.listed(squares)
            )
        return _(
            "%(boat)s, %(first)s to %(last)s. Tap a new place.",
            boat=boat,
            first=first,
            last=rest[-1],
        )

    def _why_refused(self) -> str:
        if not (objection := self._objection(self.refused)):
            return _("Not there! It is too long that way.")
        for name, move in self.moves.items():
            was_tried = self._pose(self.refused) == pose_of(map(move, self._pose(self._place)))
            if was_tried and not self._free_places(move):
                return _(_NO_ROOM[name])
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
        dot = Writing(why=_("bend here"))
        dots = {square: dot for square, bent in self._bends().items() if not self._objection(bent)}
        return lake._replace(hulls=tuple(hulls), tappable=True, writing=dots)


def _transposed(cell: Cell) -> Cell:
    return cell[1], cell[0]


def _middle(grid: Grid, place: Mask) -> list[float]:
    return [fmean(axis) for axis in zip(*cells_of(grid, place), strict=True)]


def layout_or_none(rules: Rules, text: str) -> Layout | None:
    with suppress(Malformed):
        return read_layout_text(rules, text)
    return None
