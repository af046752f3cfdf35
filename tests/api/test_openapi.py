"""The OpenAPI description is complete, and true whatever is sent.

For a longer run with fresh luck: FUZZ_EXAMPLES=1000 pytest tests/api/test_openapi.py
"""

import os

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from app.settings import Settings
from app.web.factory import create_app
from tests.support.api import Seat

LONGER_RUN = int(os.environ.get("FUZZ_EXAMPLES", 0))
DESCRIPTION = create_app(Settings(store="memory://")).openapi()
OPERATIONS = [
    (method.upper(), path) for path, methods in DESCRIPTION["paths"].items() for method in methods
]
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def schema(server):
    return schemathesis.openapi.from_url(f"{server.url}/openapi.json")


def test_only_the_api_is_described_with_its_own_error_form():
    assert all(path.startswith("/api/v1/") for _, path in OPERATIONS)
    assert "HTTPValidationError" not in DESCRIPTION["components"]["schemas"]


@pytest.mark.parametrize("page", ["/docs", "/redoc"])
def test_no_documentation_page_loads_from_other_sites(server, page):
    assert httpx.get(server.url + page, trust_env=False).status_code == 404


@pytest.mark.parametrize(
    ("method", "path"), [operation for operation in OPERATIONS if "/events" not in operation[1]]
)
def test_answers_match_the_description(api, schema, method, path):
    """Where a call needs a game it gets a real one, so that its body is reached too."""
    operation = schema[path][method]
    cases = operation.as_strategy()
    if operation.body:
        cases |= operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)

    @given(case=cases)
    @settings(
        max_examples=LONGER_RUN or (30 if operation.body else 3),
        derandomize=not LONGER_RUN,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    def fuzz(case):
        if "{id}" in path:
            seat = ready_for(api, path.rpartition("/")[-1])
            case.path_parameters["id"] = seat.first_view["id"]
            case.headers.update(seat.headers)
        case.call_and_validate(checks=CHECKS)

    fuzz()


def ready_for(api, action):
    if action in ("shuffle", "layout", "start"):
        return Seat.create(api)
    seat = Seat.in_battle(api, rules="paper")
    seat.do("fire", squares=["E5"])
    if action == "review":
        seat.do("resign")
    return seat
