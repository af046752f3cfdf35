"""The guards stand before every route of the pages and the API, whatever routes are added."""

import re

import httpx
import pytest
from starlette.routing import Route

from app.settings import Settings
from app.web.factory import create_app
from app.web.security import rates
from app.web.security.gate import LARGEST_BODY
from tests.support.services import anyio_backend  # noqa: F401

_APP = create_app(Settings(store="memory://"))
_PAGES = [(r.path, r.methods - {"HEAD"}) for r in _APP.routes if isinstance(r, Route)]
REQUESTS = [
    (method.upper(), re.sub(r"\{.*?\}", "0123456789abcdef", path))
    for path, methods in [*_PAGES, *_APP.openapi()["paths"].items()]
    for method in methods
]
WRITES = [request for request in REQUESTS if request[0] != "GET"]


def statuses(client, server, requests, **options):
    answers = (client.request(method, server.url + path, **options) for method, path in requests)
    return {answer.status_code for answer in answers}


def test_no_route_takes_too_large_a_body(api, server):
    assert {("POST", "/friend"), ("POST", "/api/v1/odds")} < set(WRITES)
    body = b"name=".ljust(LARGEST_BODY + 1, b"x")
    assert statuses(api, server, WRITES, content=body) == {413}
    assert statuses(api, server, WRITES, content=[body[:9], body[9:]]) == {413}  # chunked


def test_no_route_takes_a_post_from_another_site(api, server):
    assert statuses(api, server, WRITES, headers={"Origin": "http://other.example"}) == {403}


@pytest.mark.anyio
async def test_every_route_counts_against_the_rate_limit(monkeypatch):
    monkeypatch.setattr(rates, "ANY_REQUEST", rates.Limit(burst=1, per_second=1e-6))
    transport = httpx.ASGITransport(create_app(Settings(store="memory://")))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        assert (await client.get("/")).status_code == 200
        for method, path in REQUESTS:
            answer = await client.request(method, path)
            assert (answer.status_code, "retry-after" in answer.headers) == (429, True)
        assert "Wait a moment" in (await client.get("/")).text
