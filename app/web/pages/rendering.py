"""From templates to answers."""

from collections.abc import Callable, MutableMapping
from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.ext import InternationalizationExtension
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from app.engine.grid import first_square
from app.engine.view import Ending
from app.hop import Level
from app.i18n import cached_by_language, catalogues, current_language, formats, say
from app.i18n.boats import boat_names, initials
from app.i18n.levels import hop_name, level_name
from app.i18n.squares import row_number
from app.service.pairing import with_a_stranger
from app.service.views import Kind
from app.web.address import public_base
from app.web.pages.assets import asset_url, asset_urls, folder
from app.web.pages.forms import new_request_id
from app.web.pages.friends.clock import seconds_left, turn_length, warning_from
from app.web.pages.friends.company import Company
from app.web.pages.parts.lake import Lake
from app.web.pages.rules.codes import code_of
from app.web.pages.rules.rule_sets import rule_set_of
from app.web.pages.someone.meanwhile import stamp_of
from app.web.pages.visitor import is_htmx, secret_of, set_cookie
from app.web.pages.waiting import noted_waiting
from app.web.state import settings_of


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each import and include copies them, which is slow from Jinja's own ChainMap."""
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
_FILTERS: dict[str, Callable[..., str]] = {
    "ago": formats.ago,
    "chance": formats.chance,
    "day": formats.day,
    "duration": formats.duration,
    "listed": formats.listed,
    "number": formats.number,
    "percent": formats.percent,
    "say": say,
    "square": formats.square,
}


def _at_each_render(function: Callable[..., str]) -> Callable[..., str]:
    """Jinja would otherwise work out `"B2"|square` once, in the first reader's language."""
    return pass_context(lambda _context, *args, **options: function(*args, **options))


templates.filters.update({name: _at_each_render(function) for name, function in _FILTERS.items()})


@cache
def macro_in(template: str, name: str) -> Callable[..., Markup]:
    macro: Callable[..., Markup] = getattr(templates.get_template(template).module, name)
    return macro


def cached_macro(template: str, name: str, size: int) -> Callable[..., Markup]:
    """For markup that recurs from tap to tap. Its arguments must be hashable."""

    @cached_by_language(size)
    def macro(*args: object) -> Markup:
        return macro_in(template, name)(*args)

    return macro


square_markup = cached_macro("parts/lake.html", "square", 8192)
hull_markup = cached_macro("parts/hull.html", "placed_hull", 2048)
fleet_markup = cached_macro("parts/fleet.html", "fleet", 1024)


def squares_markup(lake: Lake, squares: list[Markup] | None = None) -> Markup:
    """A template's own loop would cost several times more than the cached squares do."""
    squares = squares or list(map(square_markup, lake.spots()))
    if not lake.tappable:
        return Markup("".join(squares))
    width = lake.grid.width
    rows = ("".join(squares[start : start + width]) for start in range(0, len(squares), width))
    return Markup("".join(f'<div role="row">{row}</div>' for row in rows))


templates.globals.update(
    Ending=Ending,
    Kind=Kind,
    Level=Level,
    asset=asset_url,
    asset_urls=asset_urls,
    public_base=public_base,
    language=current_language,
    language_tags=catalogues.TAGS,
    own_name=catalogues.own_name,
    own_columns=catalogues.COLUMNS,
    boat_names=boat_names,
    code_of=code_of,
    company_of=Company.of,
    fleet_markup=fleet_markup,
    hull_markup=hull_markup,
    initials=initials,
    first_square=first_square,
    hop_name=hop_name,
    level_name=level_name,
    new_request_id=new_request_id,
    noted_waiting=noted_waiting,
    queue_stamp=stamp_of,
    row_number=row_number,
    rule_set_of=rule_set_of,
    seconds_left=seconds_left,
    settings_of=settings_of,
    square_markup=square_markup,
    squares_markup=squares_markup,
    turn_length=turn_length,
    warning_from=warning_from,
    with_a_stranger=with_a_stranger,
)


def fragment(markup: str, status: int = 200) -> Response:
    return HTMLResponse(markup, status, {"Vary": "HX-Request"})


def page(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    """A whole page, or only its stage when htmx asks."""
    partial = is_htmx(request)
    markup = templates.get_template(template).render(context, request=request, partial=partial)
    response = fragment(markup, status)
    if not partial:
        set_cookie(request, response, "player", secret_of(request))
    return response


def go_to(request: Request, path: str, /, **query: str | list[str]) -> Response:
    """Send the browser to another page. Empty query values are left out."""
    if query := {name: value for name, value in query.items() if value}:
        path += f"?{urlencode(query, doseq=True)}"
    if is_htmx(request):
        response = Response(headers={"HX-Redirect": path})
    else:
        response = RedirectResponse(path, 303)
    set_cookie(request, response, "player", secret_of(request))
    return response


def error_page(request: Request, status: int, message: str) -> Response:
    """A friendly message and a way on. It sets no cookie, as the request may be another site's."""
    template = "parts/trouble.html" if is_htmx(request) else "error.html"
    markup = templates.get_template(template).render(
        request=request, status=status, message=message, partial=False
    )
    response = fragment(markup, status)
    if is_htmx(request):
        response.headers.update({"HX-Retarget": "#trouble", "HX-Reswap": "innerHTML"})
    return response
