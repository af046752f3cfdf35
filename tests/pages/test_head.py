"""The game on a home screen, and in a shared link."""

import re
from io import BytesIO

from PIL import Image


def size_of(visitor, url):
    answer = visitor.get(url).raise_for_status()
    assert answer.headers["content-type"] == "image/png"
    return Image.open(BytesIO(answer.content)).size


def link(page, rel):
    return re.search(rf'<link rel="{rel}" href="(.+?)"', page.text)[1]


def preview(page):
    return dict(re.findall(r'property="og:(\w+)" content="(.+?)"', page.text))


def test_a_home_screen_gets_icons_and_a_window_of_its_own(visitor):
    page = visitor.get("/")
    assert size_of(visitor, link(page, "apple-touch-icon")) == (180, 180)
    manifest = visitor.get(link(page, "manifest")).json()
    assert (manifest["name"], manifest["display"]) == ("Sea Battle", "standalone")
    assert "Start battle" in visitor.get(manifest["start_url"]).text
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        assert "{}x{}".format(*size_of(visitor, icon["src"])) == icon["sizes"]


def test_the_preview_has_a_picture_and_is_the_same_for_every_link(visitor, server):
    shown = preview(visitor.get("/"))
    assert set(shown) == {"title", "description", "image"}
    assert shown["image"].startswith(f"{server.url}/")
    assert size_of(visitor, shown["image"]) == (1200, 630)
    assert preview(visitor.start()) == preview(visitor.get("/join/unknown")) == shown


def test_behind_a_proxy_the_picture_has_the_public_address(visitor):
    headers = {"X-Forwarded-Host": "lake.example", "X-Forwarded-Proto": "https"}
    image = preview(visitor.get("/", headers=headers))["image"]
    assert image.startswith("https://lake.example/static/")
