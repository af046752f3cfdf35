"""The manual is checked against the code."""

import ast
import re
import subprocess
import sys

from app.settings import Settings
from app.web.factory import create_app
from app.web.security import costs
from tests.support.manual import PAGES, documented, samples
from tests.support.server import PATIENCE, ROOT, environment

API_PAGE, HOSTING_PAGE = PAGES["docs/api.md"], PAGES["docs/hosting.md"]
[RUN_THE_BOT] = documented("docs/api.md", "python")
STATUSES = {"Malformed": 422, "NotAllowed": 409, "NotFound": 404, "Unavailable": 503}
DENIALS = {(403, "cross_site"), (413, "too_large"), (429, "too_fast")}
ONLY_IN_PAGES = {
    "bad_position",
    "name_reserved",
    "name_too_long",
    "no_assistant",
    "no_hints",
    "unknown_puzzle",
}
# Features that the API does not offer.
PAGES_ALONE = re.compile(
    r"app/web/pages|app/service/(alerts|contests|devices|friends|rooms|spectating|voyage)"
)


def test_the_bot_plays_a_whole_game(server, tmp_path):
    (bot := tmp_path / RUN_THE_BOT.split()[1]).write_text(samples("python", "docs/api.md")[0])
    command = [sys.executable, bot, server.url]
    said = subprocess.check_output(command, env=environment(no_proxy="*"), timeout=PATIENCE)
    assert re.match(rb"Winner: (you|opponent)\. You fired \d+ shots", said)


def test_every_call_is_listed():
    paths = create_app(Settings(store="memory://")).openapi()["paths"]
    served = {(method.upper(), path) for path, methods in paths.items() for method in methods}
    listed = re.findall(r"^\| `(GET|POST|PUT) (/\S+)` \|", API_PAGE, re.MULTILINE)
    assert {(method, f"/api/v1{path}") for method, path in listed} == served


def test_every_code_is_listed_with_its_status():
    rows = re.findall(r"^\| (\d{3}) \| `(\w+)` \|", API_PAGE, re.MULTILINE)
    raised = {
        error
        for path in (ROOT / "app").rglob("*.py")
        if not PAGES_ALONE.match(path.relative_to(ROOT).as_posix())
        for error in errors_in(ast.parse(path.read_bytes()))
        if error[1] not in ONLY_IN_PAGES
    }
    assert {(int(status), code) for status, code in rows} == raised | DENIALS


def errors_in(module):
    """The status and code of each refusal that is made in this module."""
    for node in ast.walk(module):
        match node:
            case ast.Call(func=ast.Name(kind), args=[ast.Constant(code), *_]) if kind in STATUSES:
                yield STATUSES[kind], code
            case ast.ClassDef(bases=[ast.Name(kind)]) if kind in STATUSES:
                for code in re.findall(r"super\(\).__init__\('(\w+)'", ast.unparse(node)):
                    yield STATUSES[kind], code
    for status, code in re.findall(r"\b([45]\d\d), '([a-z_]+)', ", ast.unparse(module)):
        yield int(status), code


def test_the_stated_limits_are_the_real_ones():
    for limit in (costs.ANY_REQUEST, costs.NEW_GAME.limit, costs.THINKING.limit):
        assert f"| {limit.burst:,} | {limit.per_second} a second |" in HOSTING_PAGE
    for limit in (costs.DOWNLOAD.limit, costs.DEVICE_CODES, costs.ROOM_CODES):
        assert f"| {limit.burst} | {60 * limit.per_second:g} a minute |" in HOSTING_PAGE
    assert f"may hold {costs.MOST_STREAMS} event streams" in HOSTING_PAGE
    assert f"A body may have {costs.LARGEST_BODY // 1024} KB" in HOSTING_PAGE
