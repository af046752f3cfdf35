"""Putting the app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from starlette.responses import JSONResponse

from app.service.service import Service
from app.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    """Raises `StoreRefused` if the store cannot be used."""
    app = FastAPI(
        lifespan=_run_service,
        docs_url=None,  # both documentation pages load scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        # Telemetry would export paths, which hold invitations, and looks for a collector each time.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings = settings
    app.state.service = Service(settings.store, settings.keep_days)
    app.add_route("/healthz", _health, include_in_schema=False)
    return app


@asynccontextmanager
async def _run_service(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    try:
        await service.start()
        yield
    finally:
        await service.close()


async def _health(request: Request) -> JSONResponse:
    await request.app.state.service.check()
    return JSONResponse({"status": "ok"})
