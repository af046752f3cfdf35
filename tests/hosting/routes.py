"""Every method and path that the app serves, so that tests cover routes added later too."""

import re

from starlette.routing import Route

from app.settings import Settings
from app.web.factory import create_app

_APP = create_app(Settings(store="memory://"))

PAGE_ROUTES = [
    (method, route.path)
    for route in _APP.routes
    if isinstance(route, Route)
    for method in route.methods - {"HEAD"}
]
API_ROUTES = [
    (method.upper(), path)
    for path, methods in _APP.openapi()["paths"].items()
    for method in methods
]
_ALWAYS_THERE = {
    "/practice/puzzles/{mode}/{grade}/{question}/{seed}": "/practice/puzzles/single/1/best/1",
    "/practice/lessons/{name}": "/practice/lessons/wrecks",
    "/devices/link/{code}": "/devices/link/CDFHCDFHCDFH",
    "/static/{path:path}": "/static/css/base.css",
    "{key}": "first_322111_231121_313102_c1t",
    "{kept}": "0123456789abcdef",
    "{stage}": "1",
    "{shot}": "1",
}


def address_for(route, known):
    """The route with real values. `known` maps such as `/r/{code}` to an address, or to None."""
    for pattern, address in (known | _ALWAYS_THERE).items():
        if pattern in route and address is None:
            return None
        route = route.replace(pattern, address or "")
    assert not re.search("[{}]", route), f"Give {route} a value in tests/hosting/routes.py."
    return route
