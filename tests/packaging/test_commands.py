"""Every command in the manual is run by a test. Those that would take long are run small."""

import os
import re
import shlex
import signal
import subprocess
import sys
from importlib import import_module

import httpx
import pytest

from tests.packaging.installs import LIBRARIES, copy_of_the_checkout, shell
from tests.support.manual import COMMANDS, PAGES, TAKEN, documented, samples
from tests.support.server import COMMAND, PATIENCE, ROOT, environment

OTHER_RUNNERS = (
    *("api.test_docs", "hosting.test_operating"),
    *("packaging.test_docker", "packaging.test_installs", "packaging.test_recipe"),
)
RUN, TEST = documented("README.md", "make")
[RUN_AT_HOME] = documented("docs/hosting.md", "make run")
QUICK, LINT = documented("docs/architecture.md", "make")
CATALOGUES, NEW_LANGUAGE = documented("docs/languages.md", "make")
ARENAS = documented("docs/hop.md", "sea-battle arena")
[SAMPLE] = documented("docs/storage.md", "python -m")
BENCHMARKS = [
    line
    for page in ("coach", "hop", "performance")
    for line in documented(f"docs/{page}.md", "python -m")
]

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands need a POSIX shell")


def test_no_command_is_left_out():
    for module in OTHER_RUNNERS:
        import_module(f"tests.{module}")
    assert len(COMMANDS) > 35 and set(COMMANDS) == TAKEN


def test_the_manual_is_short_and_its_links_lead_somewhere():
    assert sum(len(text.split()) for text in PAGES.values()) < 13_000
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (ROOT / page).parent / path if path else ROOT / page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
                assert anchor in anchors, (page, path, anchor)


def serves(line, folder, **settings):
    """Runs it on a free port of loopback, and gives the first screen."""
    settings = environment(SEA_BATTLE_STORE="memory://", **settings)
    options = {"env": settings, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(shlex.split(line), cwd=folder, **options) as process:
        try:
            greeting = next(said for said in process.stdout if "is ready at" in said)
            return httpx.get(greeting.split()[-1], trust_env=False, timeout=PATIENCE).text
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_the_makefile_sets_itself_up_in_a_new_checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # some take seconds to load
    monkeypatch.setenv("PYTEST_PLUGINS", "xdist.plugin")
    for name in "ARGS", "MAKEFLAGS", "MAKELEVEL", "VENV", "PYTEST_XDIST_WORKER":
        monkeypatch.delenv(name, raising=False)
    checkout = copy_of_the_checkout(tmp_path)
    assert "Start battle" in serves(RUN, checkout, ARGS="--port 0", **LIBRARIES)
    on_loopback = RUN_AT_HOME.replace("0.0.0.0", "127.0.0.1 --port 0")
    assert "Start battle" in serves(on_loopback, checkout, **LIBRARIES)
    one_file = "engine/test_squares.py"
    for line in f"{TEST} ARGS='-n0 tests/{one_file}'", f"{QUICK} ARGS=-n0 QUICK={one_file}":
        assert " passed" in shell(line, folder=checkout, **LIBRARIES)
    for other in (checkout / "app/i18n/locales").glob("[!d]*.po"):
        other.unlink()
    assert shell(CATALOGUES, folder=checkout, **LIBRARIES) == ""
    assert "it: not translated: Start battle" in shell(NEW_LANGUAGE, folder=checkout, **LIBRARIES)
    # CI runs it whole, just before these tests.
    assert "mypy" in shell(f"{LINT} --dry-run", folder=checkout)
    assert "make --no-print-directory lint" in (ROOT / ".ci/run").read_text()


def with_our_python(line):
    line = re.sub(r"^sea-battle", shlex.join(COMMAND), line)
    return re.sub(r'(^|")python ', rf"\1{sys.executable} ", line)


@pytest.mark.parametrize("line", ARENAS)
def test_the_arena(line, tmp_path):
    (tmp_path / "bot.py").write_text(samples("python", "docs/hop.md")[0])
    small = re.sub(r"--games \d+", "--games 1", with_our_python(line))
    assert re.search(
        'In duels with Hard|"mean"', shell(small, folder=tmp_path, PYTHONPATH=str(ROOT))
    )


@pytest.mark.parametrize("line", BENCHMARKS)
def test_a_benchmark_gives_a_figure(line):
    if "voyage" in line:
        small = f"{line} 8 --tries 1"
    else:
        small = re.sub(r"lake \d+", "little-pond 2", line) if "lake" in line else f"{line} --small"
    said = shell(with_our_python(small), folder=ROOT)
    assert re.search(r"\d\.\d| ± ", said) and "Traceback" not in said


def test_the_sample_of_todays_format_is_never_remade():
    with pytest.raises(AssertionError, match="must stay as it is"):
        shell(with_our_python(SAMPLE), folder=ROOT)
