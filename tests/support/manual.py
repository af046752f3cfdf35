"""The manual's samples and commands, for the tests that run them."""

import re
import textwrap

from tests.support.server import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))
}
_PROGRAMS = "docker|make|pip|pytest|python3?|redis-cli|sea-battle|sudo"


def samples(language, page="docs/hosting.md"):
    return [
        textwrap.dedent(it) for it in re.findall(rf"```{language}\n(.*?) *```", PAGES[page], re.S)
    ]


def _commands_on(page):
    for block in samples("sh", page):
        for line in block.replace("\\\n", "").splitlines():
            yield " ".join(line.partition(" #")[0].split())
    yield from re.findall(rf"`((?:{_PROGRAMS}) [^`]+)`", PAGES[page])


COMMANDS = [(page, line) for page in sorted(PAGES) for line in dict.fromkeys(_commands_on(page))]
TAKEN = set()


def documented(page, *starts):
    """The page's commands that start so, in order. Ask as a test module loads, and run them all."""
    found = [line for where, line in COMMANDS if where == page and line.startswith(starts)]
    assert found, f"{page} has no {starts}"
    TAKEN.update((page, line) for line in found)
    return found
