from tests.support.services import (  # noqa: F401
    anyio_backend,
    database,
    redis_server,
    service,
    start_service,
    store_url,
)
