"""Rules about the code that the import contracts cannot state."""

import ast
import re
from collections import Counter
from typing import get_args

from app.service.core.documents import MODELS
from app.settings import Settings
from app.web.factory import create_app
from app.web.pages.core.routing import GameSlot, PageSlot
from tests.support.server import ROOT

SOURCES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes())
    for path in (ROOT / "app").rglob("*.py")
}
TEMPLATES = {
    path.relative_to(ROOT / "templates").as_posix(): path.read_text("utf-8")
    for path in (ROOT / "templates").rglob("*.html")
}
GAME = {"setup", "battle", "opponent", "result", "review"}


def test_no_two_classes_share_a_name_except_the_apis_mirrors():
    names = Counter(
        node.name.lstrip("_")
        for path, tree in SOURCES.items()
        if path not in ("app/web/api/answers.py", "app/web/api/bodies.py")
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_games_own_types_and_their_readers_look_at_an_origin():
    def reads_an_origin(tree):
        called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
        read = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
        return any(node.attr == "origin" and node not in called for node in read)

    readers = {path for path, tree in SOURCES.items() if reads_an_origin(tree)}
    own = {f"app/service/games/{name}.py" for name in ("match", "views", "codec")}
    assert readers == own | {"app/service/upgrade.py"}
    assert not [name for name, text in TEMPLATES.items() if re.search(r"\.origin\b", text)]


def test_no_template_includes_one_of_another_feature():
    for name, text in TEMPLATES.items():
        folder = name.rpartition("/")[0]
        allowed = {folder, "parts"} | (GAME if folder not in ("", "parts") else set())
        assert set(re.findall(r'"(\w+)/\w+\.html"', text)) <= allowed, name


def test_every_slot_is_drawn_and_documented():
    slots = {*get_args(GameSlot), *get_args(PageSlot)}
    assert set(re.findall(r'slot\("(\w+)"\)', "".join(TEMPLATES.values()))) == slots
    manual = (ROOT / "app/web/pages/core/routing.py").read_text("utf-8")
    assert not [slot for slot in slots if f'"{slot}",  # ' not in manual]


def test_every_stored_document_says_what_it_holds_and_when_it_goes():
    create_app(Settings(store="memory://"))
    ours = (model for model in MODELS.values() if model.__module__.startswith("app."))
    told = {model.kind: vars(model)["__doc__"] or "" for model in ours}
    assert len(told) > 35
    assert not [kind for kind, text in told.items() if not re.search(r"deleted|for\s+good", text)]
