"""Each way of installing gives a command that serves the game from outside the checkout."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.packaging.installs import (
    LIBRARIES,
    assert_serves_the_game,
    copy_of_the_checkout,
    elsewhere,
    run,
    shell,
)
from tests.support.manual import documented
from tests.support.server import ROOT, Server

WITHOUT_MAKE = documented("README.md", "python3 -m venv", ".venv/bin/")
[DOCKER_BUILD] = documented("docs/hosting.md", "docker build")

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands need a POSIX shell")


@pytest.fixture(autouse=True)
def compile_once(monkeypatch):
    """The new environments start with no bytecode, and several processes import from each."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def test_the_readmes_lines_without_make(tmp_path):
    checkout, (*install, program) = copy_of_the_checkout(tmp_path), WITHOUT_MAKE
    shell(*install, folder=checkout, **LIBRARIES)
    shutil.rmtree(checkout / "templates")  # the installed package must have its own
    with Server("memory://", LIBRARIES, [checkout / program], elsewhere(tmp_path)) as server:
        assert_serves_the_game(server)


def test_a_rehearsal_of_the_dockerfile(tmp_path):
    """Its own lines run without Docker, with its folders moved under a scratch root."""
    text = (ROOT / DOCKER_BUILD.split()[-1] / "Dockerfile").read_text().replace("\\\n", "")
    text = re.sub(r"/(src|data|opt/sea-battle)\b", rf"{tmp_path}/\1", text)
    build, image = (
        [line.split(" ", 1) for line in stage.splitlines() if " " in line]
        for stage in text.split("\nFROM ")
    )
    rehearse_build(build, tmp_path / "src")
    shutil.rmtree(tmp_path / "src")  # the image keeps only the environment

    image = dict(image)
    assert image["COPY"].split()[1:] == [f"{tmp_path}/opt/sea-battle"] * 2
    assert f"--uid {image['USER']} " in image["RUN"] and image["USER"] != "0"
    variables = dict(pair.split("=") for pair in image["ENV"].split())
    program, *arguments = json.loads(image["CMD"])
    assert arguments == ["serve", "--host", "0.0.0.0", "--port", image["EXPOSE"], "--no-browser"]
    command = shutil.which(program, path=variables["PATH"])
    with Server(variables["SEA_BATTLE_STORE"], command=[command], folder=tmp_path) as server:
        assert_serves_the_game(server)
        check = json.loads(image["HEALTHCHECK"].split("CMD")[1].replace("8000", str(server.port)))
        run(*check, folder=tmp_path, PATH=variables["PATH"])
    with pytest.raises(AssertionError, match="ConnectionRefusedError"):
        run(*check, folder=tmp_path, PATH=variables["PATH"])
    assert any(Path(image["VOLUME"]).iterdir())


def rehearse_build(steps, folder):
    folder.mkdir()
    let_in = re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for instruction, argument in steps:
        if instruction == "COPY":
            *sources, target = shlex.split(argument)
            for source in sources:
                assert source in let_in, f".dockerignore keeps {source} out"
                copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
                copy(ROOT / source, folder / target)
        elif instruction == "RUN":
            run("sh", "-c", argument, folder=folder, PATH=path)
