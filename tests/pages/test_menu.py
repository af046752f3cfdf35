import re

from tests.pages.visitor import Visitor
from tests.support.inline import Site


def menu_links(visitor):
    menu = re.search(r'<nav id="menu".*?</nav>', visitor.get("/new").text, re.DOTALL)[0]
    return re.findall(r'href="(.*?)"><img class="picture" src="(.*?)"', menu)


def test_every_entry_of_the_menu_has_a_picture_of_its_own(visitor):
    pictures = [visitor.get(src).raise_for_status().content for _, src in menu_links(visitor)]
    assert len(set(pictures)) == len(pictures) == 15


def test_play_someone_is_offered_only_where_the_host_allows_strangers(visitor):
    assert "/someone" not in dict(menu_links(visitor))
    with (
        Site(strangers=True) as server,
        Visitor(server.url) as other,
    ):
        assert "/someone" in dict(menu_links(other))
