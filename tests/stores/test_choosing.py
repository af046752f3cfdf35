import subprocess
import sys

import pytest

from app.service.errors import StoreRefused
from app.service.stores import open_store
from tests.support.server import ROOT


@pytest.mark.parametrize(
    "url",
    [
        "",
        "games.db",
        "sqlite://",
        "sqlite:///",
        "memory://hunter2",
        "postgres://me:hunter2@127.0.0.1/games",
        "redis://",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2/x@127.0.0.1",
        "redis://:hunter2#x@127.0.0.1",
        "redis://:hunter2@127.0.0.1/games",
        "redis://127.0.0.1?pasword=hunter2",
        "redis://:hunter2@[::1",
    ],
)
def test_a_bad_url_is_refused_in_one_line_without_its_password(url):
    with pytest.raises(StoreRefused) as refusal:
        open_store(url)
    assert "redis://" in str(refusal.value)
    assert "hunter2" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_without_the_extra_only_redis_is_refused():
    script = (
        "import sys; sys.modules['redis'] = None\n"
        "from app.service.service import Service\n"
        "Service('memory://'); print('memory works'); Service('redis://127.0.0.1')"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout == "memory works\n"
    assert "StoreRefused: A Redis store needs the redis extra" in run.stderr
