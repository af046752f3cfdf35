"""From templates to answers."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from app.engine.english import count
from app.engine.grid import first_square
from app.engine.names import boat_names, initials
from app.hop import Level
from app.web.pages.assets import asset_url, folder
from app.web.pages.pictures.history import Entry
from app.web.pages.pictures.lake import Lake
from app.web.pages.rule_codes import code_of
from app.web.pages.visitor import is_htmx, secret_of, set_cookie
from app.web.pages.words.rule_sets import rule_set_of

templates = Environment(
    loader=FileSystemLoader(folder("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@cache
def macro_in(template: str, name: str) -> Callable[..., Markup]:
    macro: Callable[..., Markup] = getattr(templates.get_template(template).module, name)
    return macro


def cached_macro(template: str, name: str, size: int) -> Callable[..., Markup]:
    """For markup that recurs from tap to tap. Its arguments must be hashable."""

    @lru_cache(maxsize=size)
    def macro(*args: object) -> Markup:
        return macro_in(template, name)(*args)

    return macro


square_markup = cached_macro("parts/lake.html", "square", 8192)
hull_markup = cached_macro("parts/hull.html", "placed_hull", 2048)
fleet_markup = cached_macro("parts/fleet.html", "fleet", 1024)
_entry_markup = cached_macro("parts/history.html", "entry", 8192)


def squares_markup(lake: Lake) -> Markup:
    """A template's own loop would cost several times more than the cached squares do."""
    return Markup("".join(map(square_markup, lake.spots())))


def entries_markup(entries: Iterable[Entry], them: str, salvo: bool) -> Markup:
    return Markup("".join([_entry_markup(entry, them, salvo) for entry in entries]))


templates.globals.update(
    asset=asset_url,
    boat_names=boat_names,
    code_of=code_of,
    count=count,
    entries_markup=entries_markup,
    fleet_markup=fleet_markup,
    hull_markup=hull_markup,
    initials=initials,
    first_square=first_square,
    level_names=[(level.value, level.title()) for level in Level],
    rule_set_of=rule_set_of,
    square_markup=square_markup,
    squares_markup=squares_markup,
)


def fragment(markup: str, status: int = 200) -> Response:
    return HTMLResponse(markup, status, {"Vary": "HX-Request"})


def page(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    """A whole page, or only its stage when htmx asks."""
    partial = is_htmx(request)
    response = fragment(templates.get_template(template).render(context, partial=partial), status)
    if not partial:
        set_cookie(request, response, "player", secret_of(request))
    return response


def go_to(request: Request, path: str, **query: str) -> Response:
    """Send the browser to another page. Empty query values are left out."""
    if query := {name: value for name, value in query.items() if value}:
        path += f"?{urlencode(query)}"
    if is_htmx(request):
        response = Response(headers={"HX-Redirect": path})
    else:
        response = RedirectResponse(path, 303)
    set_cookie(request, response, "player", secret_of(request))
    return response


def error_page(request: Request, status: int, message: str) -> Response:
    """A friendly message and a way on. It sets no cookie, as the request may be another site's."""
    template = "parts/trouble.html" if is_htmx(request) else "error.html"
    markup = templates.get_template(template).render(status=status, message=message, partial=False)
    response = fragment(markup, status)
    if is_htmx(request):
        response.headers.update({"HX-Retarget": "#trouble", "HX-Reswap": "innerHTML"})
    return response
