"""Jinja's environment. Its globals are all set here, and a screen passes whatever else it needs."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import cache
from types import FunctionType, MethodType
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.ext import InternationalizationExtension
from jinja2.runtime import Context
from markupsafe import Markup

from app.engine import Ending, Grid, Mask, squares_of
from app.engine.naming import namesakes_before
from app.engine.shapes import SEAPLANE, Shape, cells_in, cells_of, extent, pose_of, rotations
from app.hop import Level
from app.i18n import cached_by_language, catalogues, current_language, formats, say
from app.i18n.boats import boat_names, shape_in_words
from app.i18n.levels import hop_name, level_name
from app.i18n.squares import row_number
from app.service.games import Kind
from app.service.games.views import is_long_clock, warning_from
from app.web.address import public_base, reachable_by_others
from app.web.pages.core.assets import asset_url, asset_urls, folder
from app.web.pages.core.crew import crew_of, whose_page
from app.web.pages.core.forms import new_request_id
from app.web.pages.core.waiting import noted_waiting
from app.web.pages.parts.charts import has_pencils
from app.web.pages.parts.clock import seconds_left, turn_length
from app.web.pages.parts.codes import code_of, qr_code
from app.web.pages.parts.heat import HeatMap
from app.web.pages.parts.lake import Lake
from app.web.pages.parts.outlines import Craft, coast
from app.web.pages.parts.players import isolated
from app.web.pages.parts.reports import luck_title, signed, skill_title, stars_for
from app.web.pages.parts.rule_sets import RuleSet, usual_rule_sets
from app.web.state import settings_of


class _Context(Context):
    def call(self, function: Any, /, *args: Any, **options: Any) -> Any:
        """Call a plain function directly. Jinja's own checks cost more than most of ours do."""
        if type(function) in (FunctionType, MethodType) and not hasattr(function, "jinja_pass_arg"):
            options.pop("_block_vars", None)
            options.pop("_loop_vars", None)
            return function(*args, **options)
        return super().call(function, *args, **options)


class _Environment(Environment):
    context_class = _Context

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict, since each import and include copies it, which is slow from a ChainMap."""
        return {**self.globals, **d} if d else self.globals


templates = _Environment(
    loader=FileSystemLoader(folder("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    extensions=[InternationalizationExtension],
)
templates.policies["ext.i18n.trimmed"] = True
templates.install_gettext_callables(  # type: ignore[attr-defined]
    gettext=lambda text: current_language().catalogue.gettext(text),
    ngettext=lambda *texts_and_number: current_language().catalogue.ngettext(*texts_and_number),
    pgettext=lambda context, text: current_language().catalogue.pgettext(context, text),
    newstyle=True,
)


def _gettext(text: str, **values: object) -> Markup:
    """The templates' `_`. Most sentences have no values, and come from the cache."""
    return _translation(text) % values if values else _sentence(text)


@cached_by_language(4096)
def _translation(text: str) -> Markup:
    return Markup(current_language().catalogue.gettext(text))


@cached_by_language(4096)
def _sentence(text: str) -> Markup:
    return _translation(text) % {}


_FILTERS: dict[str, Callable[..., str]] = {
    "ago": formats.ago,
    "chance": formats.chance,
    "day": formats.day,
    "duration": formats.duration,
    "listed": formats.listed,
    "name": isolated,
    "number": formats.number,
    "percent": formats.percent,
    "say": say,
    "square": formats.square,
}


def _at_each_render(function: Callable[..., str]) -> Callable[..., str]:
    """Keep Jinja from working out `"B2"|square` only once, in the first reader's language."""
    return pass_context(lambda _context, *args, **options: function(*args, **options))


templates.filters.update({name: _at_each_render(function) for name, function in _FILTERS.items()})


@cache
def macro_in(template: str, name: str) -> Callable[..., Markup]:
    macro: Callable[..., Markup] = getattr(templates.get_template(template).module, name)
    return macro


def cached_macro(template: str, name: str, size: int) -> Callable[..., Markup]:
    """A macro whose markup is cached by language. Its arguments must be hashable."""

    @cached_by_language(size)
    def macro(*args: object) -> Markup:
        return macro_in(template, name)(*args)

    return macro


square_markup = cached_macro("parts/lake.html", "square", 8192)
boat_state_markup = cached_macro("parts/fleet.html", "state", 4096)
_tile_markup = cached_macro("parts/tile.html", "tile", 8192)


def squares_markup(lake: Lake, squares: list[Markup] | None = None) -> Markup:
    """The lake's squares, from the cache. A template's own loop would cost several times more."""
    squares = squares or _squares_of(lake)
    if not lake.tappable:
        return Markup("".join(squares))
    width = lake.grid.width
    rows = ["".join(squares[start : start + width]) for start in range(0, len(squares), width)]
    return Markup('<div role="row">' + '</div><div role="row">'.join(rows) + "</div>")


def _squares_of(lake: Lake) -> list[Markup]:
    """Most squares are copied from a lake that is all water, all dimmed or all misses."""
    blank = lake.side, lake.grid, lake.tappable, None if lake.pressed is None else 0
    squares = list(_all_alike(*blank, ""))
    for look, mask in ("dimmed", lake.dimmed), ("misses", lake.misses):
        alike = _all_alike(*blank, look) if mask else ()
        for square in squares_of(mask):
            squares[square] = alike[square]
    for square in squares_of(lake.detailed):
        squares[square] = square_markup(lake.spot(square))
    return squares


@cached_by_language(128)
def _all_alike(
    side: str, grid: Grid, tappable: bool, pressed: Mask | None, look: str
) -> Sequence[Markup]:
    """The squares of a lake whose mask of this name covers it all."""
    masks: dict[str, Any] = {look: grid.everywhere} if look else {}
    lake = Lake(side, grid, tappable=tappable, pressed=pressed, **masks)
    return tuple(map(square_markup, lake.spots()))


def heat_markup(heat: HeatMap) -> Markup:
    lake, tiles = heat
    return Markup("").join(
        _tile_markup(tiles[square]) if square in tiles else square_markup(lake.spot(square))
        for square in range(lake.grid.size)
    )


def render(template: str, context: Mapping[str, Any]) -> str:
    return templates.get_template(template).render(context)


@pass_context
def _slot(context: Context, name: str) -> Markup:
    """Draw the panels that features gave for this slot. Each sees the page's own values too."""
    panels = context.get("slots", {}).get(name, ())
    return Markup(
        "".join(render(each.template, context.get_all() | each.values) for each in panels)
    )


templates.globals.update(
    _=_gettext,
    Ending=Ending,
    Kind=Kind,
    Level=Level,
    asset=asset_url,
    asset_urls=asset_urls,
    public_base=public_base,
    qr_code=qr_code,
    reachable_by_others=reachable_by_others,
    language=current_language,
    language_tags=catalogues.TAGS,
    own_name=catalogues.own_name,
    own_columns=catalogues.COLUMNS,
    boat_names=boat_names,
    code_of=code_of,
    crew_of=crew_of,
    whose_page=whose_page,
    boat_state_markup=boat_state_markup,
    fleet_markup=cached_macro("parts/fleet.html", "fleet", 256),
    has_pencils=has_pencils,
    listed_boat_art=cached_macro("parts/fleet.html", "picture", 512),
    heat_markup=heat_markup,
    head_art=cached_macro("parts/hop.html", "face", 64),
    hop_art=cached_macro("parts/hop.html", "whole_frog", 64),
    menu_link=cached_macro("parts/menu_rows.html", "link", 512),
    menu_group=cached_macro("parts/menu_rows.html", "group", 64),
    hull_art=cached_macro("parts/hull.html", "hull", 512),
    hull_markup=cached_macro("parts/hull.html", "placed_hull", 4096),
    boat_art=cached_macro("parts/hull.html", "likeness", 512),
    islands_markup=cached_macro("parts/islands.html", "islands", 128),
    Craft=Craft,
    Shape=Shape,
    cells_of=cells_of,
    coast=coast,
    extent=extent,
    namesakes_before=namesakes_before,
    pose_of=pose_of,
    seaplane_poses=rotations(pose_of(cells_in(SEAPLANE))),
    hop_name=hop_name,
    level_name=level_name,
    is_long_clock=is_long_clock,
    luck_title=luck_title,
    new_request_id=new_request_id,
    noted_waiting=noted_waiting,
    row_number=row_number,
    RuleSet=RuleSet,
    seconds_left=seconds_left,
    settings_of=settings_of,
    shape_in_words=shape_in_words,
    shore_markup=cached_macro("parts/lake.html", "shore", 256),
    signed=signed,
    skill_title=skill_title,
    slot=_slot,
    squares_markup=squares_markup,
    stars_for=stars_for,
    turn_length=turn_length,
    usual_rule_sets=usual_rule_sets,
    warning_from=warning_from,
)
