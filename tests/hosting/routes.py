"""Every method and path that the app serves, so that tests cover routes added later too."""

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
