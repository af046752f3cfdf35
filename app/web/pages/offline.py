"""The service worker, and the page that it shows when the server cannot be reached."""

from fastapi import Request, Response

from app.web.pages.core.assets import asset_response
from app.web.pages.core.rendering import anonymous_page
from app.web.pages.core.routing import PageRouter

router = PageRouter()


@router.get("/service-worker.js")
async def service_worker(request: Request) -> Response:
    """At the root, since a worker serves only the addresses under its own."""
    return asset_response(request, "js/service-worker.js")


@router.get("/offline")
async def offline_page() -> Response:
    return anonymous_page("offline.html")
