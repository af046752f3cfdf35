"""Fixtures for every folder, and what happens to tests that cannot run on this machine."""

import gc
import os
from collections import Counter

import pytest

from app.service.solitaire import puzzles
from tests.support import made_up
from tests.support.api import api_client
from tests.support.server import Server
from tests.support.services import (  # noqa: F401
    anyio_backend,
    clock,
    database,
    redis_server,
    service,
    shared_store_url,
    start_service,
    store_url,
    two_servers,
)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real server on SQLite, with the rate limits off. Tests share it, so leave it running."""
    with Server(f"sqlite:///{tmp_path_factory.mktemp('store') / 'games.sqlite3'}") as running:
        yield running


@pytest.fixture(scope="session")
def made_up_server():
    """A server whose pages are in a made-up language."""
    with Server("memory://", {"SEA_BATTLE_STRANGERS": "on"}, command=made_up.COMMAND) as running:
        yield running


@pytest.fixture(scope="session")
def api(server):
    """An httpx client for the shared server's /api/v1."""
    with api_client(server.url) as client:
        yield client


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since each often waits for a browser or a server."""
    return (os.cpu_count() or 1) + 1


def pytest_configure():
    puzzles.SPARES = 1  # as in tests/support/preloaded.py


def pytest_collection_finish():
    """Spare the garbage collector all that has been imported, and let it run less often."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


def _fail_if_skipped_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"With CI=true nothing may be left out: {_reason(report)}"
    return report


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(_reason(report) for report in terminalreporter.stats.get("skipped", []))
    if reasons:
        terminalreporter.section("left out", yellow=True)
    for reason, count in reasons.items():
        terminalreporter.line(f"{count} not run: {reason}")


def _reason(skipped_report):
    return skipped_report.longrepr[-1].removeprefix("Skipped: ")
