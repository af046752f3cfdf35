import subprocess
import sys

import pytest

from app.storage import StoreRefused, location_of, open_store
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
        "from app.storage import open_store\n"
        "open_store('memory://'); print('memory works'); open_store('redis://127.0.0.1')"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout == "memory works\n"
    assert "StoreRefused: A Redis store needs the redis extra" in run.stderr


@pytest.mark.parametrize(
    ("url", "location"),
    [
        ("memory://", "memory, until the server stops"),
        ("redis://127.0.0.1/", "Redis at 127.0.0.1"),
        ("rediss://ann:hunter2@@[::1]:6380/3", "Redis at [::1]:6380/3"),
        ("redis://127.0.0.1:6380?password=hunter2@x", "Redis at 127.0.0.1:6380"),
    ],
)
def test_a_location_holds_no_password(url, location):
    assert location_of(url) == location


@pytest.mark.anyio
async def test_sqlites_own_name_for_memory_makes_a_file_and_a_warning(
    tmp_path, monkeypatch, caplog, start_store
):
    monkeypatch.chdir(tmp_path)
    await start_store("sqlite:///:memory:")
    assert (tmp_path / ":memory:").exists()
    assert location_of("sqlite:///:memory:") == str(tmp_path / ":memory:")
    assert "use memory://" in caplog.text
