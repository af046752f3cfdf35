"""Running the manual's ways of installing, in a copy of the checkout."""

import re
import shutil
import subprocess
import sysconfig

import pytest

from tests.support.api import Seat, api_client, refusal
from tests.support.server import ROOT, environment

_UNTRACKED = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis")
# With these, pip finds the libraries and the build's tools in place. The Dockerfile's rehearsal
# installs them afresh. To pip, a "no" variable of 0 means no.
LIBRARIES = {"PYTHONPATH": sysconfig.get_path("purelib"), "PIP_NO_BUILD_ISOLATION": "0"}


def copy_of_the_checkout(folder):
    return shutil.copytree(ROOT, folder / "checkout", ignore=_UNTRACKED)


def run(*command, folder, **settings):
    """Gives what it printed."""
    env = environment(PIP_RETRIES="1", PIP_NO_COMPILE="0", **settings)
    finished = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if finished.returncode and "NewConnectionError" in finished.stderr:
        pytest.skip("installing the package needs the network")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def shell(*lines, folder, **settings):
    return run("sh", "-ec", "\n".join(lines), folder=folder, **settings)


def elsewhere(tmp_path):
    """A working folder with somebody else's `app` package in it."""
    (tmp_path / "elsewhere/app").mkdir(parents=True)
    (tmp_path / "elsewhere/app/__init__.py").write_text("raise SystemExit('the wrong app')")
    return tmp_path / "elsewhere"


def assert_serves_the_game(server):
    with api_client(server.url) as api:
        page = api.get(f"{server.url}/").raise_for_status().text
        assert "Start battle" in page
        assets = set(re.findall(r'(?:src|href)="(/static/[^"#]+)', page))
        assert {".css", ".js"} <= set(re.findall(r"\.\w+", " ".join(assets)))
        for asset in assets:
            api.get(server.url + asset).raise_for_status()
        seat = Seat.in_battle(api, opponent="master", first="opponent")  # needs a worker process
        assert seat.do("fire", squares=["A1"])["their_volleys"]
        assert refusal(seat.send("fire", squares=["A1"])) == (409, "already_fired")
