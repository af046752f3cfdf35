import pytest

from tests.pages.visitor import Visitor


@pytest.fixture
def visitor(server):
    with Visitor(server.url) as client:
        yield client
