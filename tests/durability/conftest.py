import pytest

from tests.support.server import Server


@pytest.fixture
def own_server(tmp_path):
    """On SQLite, for one test to kill and restart."""
    with Server(f"sqlite:///{tmp_path / 'games.sqlite3'}") as running:
        yield running
