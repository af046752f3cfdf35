"""Putting the app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp

from app.repeats import Repeats
from app.service.core.clock import Now, system_time
from app.service.core.workers import WorkerPool
from app.service.service import Service
from app.settings import Settings
from app.web.api import add_api
from app.web.bare_routes import BareRoutes
from app.web.compression import Compression
from app.web.errors import add_error_handlers, refusal_response
from app.web.languages import Languages
from app.web.links import MendedLinks
from app.web.moving import warn_if_moved
from app.web.pages import add_pages
from app.web.pages.alerts.messages import compose
from app.web.pages.core.rendering import compile_first_templates
from app.web.security.costs import RouteCosts
from app.web.security.gate import Gate
from app.web.security.headers import SecurityHeaders
from app.web.security.rates import RateLimits
from app.web.state import service_of


class _App(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Around FastAPI's own stack, so that even a 500 gets the headers."""
        settings, costs = self.state.settings, RouteCosts(self.routes)
        routed = MendedLinks(BareRoutes(super().build_middleware_stack(), self), self.routes)
        guarded = Gate(routed, settings, costs, self.state.limits, refusal_response)
        return SecurityHeaders(Compression(Languages(guarded)), settings)


def service_for(
    settings: Settings, now: Now = system_time, workers: WorkerPool | None = None
) -> Service:
    return Service(
        settings.store,
        settings.keep_days,
        now=now,
        workers=workers,
        push_services=settings.push_services,
    )


def create_app(settings: Settings, service: Service | None = None) -> FastAPI:
    """Raises `StoreRefused` if the store cannot be used."""
    app = _App(
        title="Sea Battle",
        summary="Play Hop or a friend, and work out the odds, from your own program.",
        version="1",
        lifespan=_run_service,
        docs_url=None,  # both documentation pages load scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        # Telemetry would export paths, which hold invitations, and looks for a collector each time.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings = settings
    app.state.service = service or service_for(settings)
    app.state.service.alerts.outbox.compose = compose
    app.state.stopping = False
    app.state.limits = RateLimits()
    app.state.warnings = Repeats()
    add_error_handlers(app)
    add_pages(app)
    add_api(app)
    app.add_route("/healthz", _health, include_in_schema=False)
    return app


def warm_up(app: FastAPI) -> None:
    """Do what the first requests would otherwise do on the event loop, while taps waited."""
    app.middleware_stack = app.build_middleware_stack()
    compile_first_templates()


@asynccontextmanager
async def _run_service(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    try:
        await service.start()
        await warn_if_moved(service.core, app.state.settings)
        yield
    finally:
        await service.close()


async def _health(request: Request) -> JSONResponse:
    await service_of(request).check()
    return JSONResponse({"status": "ok"})
