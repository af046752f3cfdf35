"""From templates to answers."""

from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from app.web.pages.core.assets import fingerprint
from app.web.pages.core.crew import crew_of, list_sailors
from app.web.pages.core.environment import (
    boat_state_markup,
    cached_macro,
    macro_in,
    render,
    square_markup,
    templates,
)
from app.web.pages.core.visitor import is_htmx, secret_of, set_cookie
from app.web.state import now_of

# Screens get these from here: an import contract keeps them from the environment itself.
__all__ = ["boat_state_markup", "cached_macro", "macro_in", "square_markup"]

# The larger ones of an ordinary game. Compiling every template would take a second.
_FIRST_TEMPLATES = (
    *("base", "setup/home", "battle/battle", "battle/bar", "battle/status", "result/result"),
    *("parts/fields", "parts/fleet", "parts/hop", "parts/hull", "parts/lake", "parts/live"),
)


def compile_first_templates() -> None:
    for name in _FIRST_TEMPLATES:
        templates.get_template(f"{name}.html")


def fragment(markup: str, status: int = 200) -> Response:
    """A page's scripts draw it only if it is of their own release."""
    return HTMLResponse(markup, status, {"Vary": "HX-Request", "X-Release": fingerprint()})


def page(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    """A whole page, or only its stage when htmx asks."""
    partial = is_htmx(request)
    context["slots"] = {**request.scope.get("frame_slots", {}), **context.get("slots", {})}
    markup = render(
        template, context | {"request": request, "partial": partial, "now": now_of(request)}
    )
    response = fragment(markup, status)
    if not partial:
        set_cookie(request, response, "player", secret_of(request))
        if sailors := crew_of(request).secrets:
            list_sailors(request, response, sailors)  # each visit renews both
    for name, value in request.scope.get("page_cookies", {}).items():
        set_cookie(request, response, name, value)
    return response


def anonymous_page(template: str) -> Response:
    """A page that knows nothing of who asks, and sets no cookie."""
    return fragment(render(template, {}))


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


def error_page(
    request: Request, status: int, message: str, whole: str = "error.html", **context: Any
) -> Response:
    """A friendly message and a way on. It sets no cookie, as the request may be another site's."""
    template = "parts/trouble.html" if is_htmx(request) else whole
    markup = render(
        template,
        context | {"request": request, "status": status, "message": message, "partial": False},
    )
    response = fragment(markup, status)
    if is_htmx(request):
        response.headers.update({"HX-Retarget": "#trouble", "HX-Reswap": "innerHTML"})
    return response
