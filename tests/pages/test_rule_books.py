"""Naming and keeping sets of rules."""

import re
from html import unescape

from tests.pages.devices import link
from tests.pages.visitor import HTMX, Visitor, field, form_on, words
from tests.support.inline import Site


def keep(visitor, name, width=8, **more):
    form = {"set": "house", "width": width, "height": 8, "fleet": "4 2", "shots": 1}
    return visitor.post("/rules", data=form | {"sinking": "named", "name": name} | more)


def kept(visitor):
    """Each one's code, by its name."""
    cards = re.findall(
        r'class="kept">.*?value="(.*?)".*?<b>(.*?)</b>', visitor.get("/rules").text, re.S
    )
    return {unescape(name): code for code, name in cards}


def test_named_rules_are_offered_again_shown_by_name_and_shared_by_link(ann, ben):
    page = keep(ann, "  Grandpa’s <b>rules ", bendy="4", islands="C3")
    assert "Rules: Grandpa’s &lt;b&gt;rules" in page.text
    [(name, code)] = kept(ann).items()
    assert (name, code) == ("Grandpa’s <b>rules", "8x8-c3_4b-2_1_named")
    shared = re.search(r'id="link" value="(.*?)"', ann.get(f"/how-to-play?rules={code}").text)[1]
    assert field(ben.get(unescape(shared)), "rules") == code and not kept(ben)
    ben.post("/rules", data={"set": code, "name": "From Ann"})
    assert kept(ben) == {"From Ann": code}


def test_rules_without_a_name_store_nothing(site, ann):
    keep(ann, "  ")
    assert not site.call(site.service.core.players.has_something(site.player(ann).id))


def test_a_kept_set_can_be_changed_renamed_and_deleted(ann):
    keep(ann, "One"), keep(ann, "Two", width=9)
    editing = ann.get("/rules", params={"edit": kept(ann)["One"]})
    assert (field(editing, "name"), field(editing, "width")) == ("One", "8")
    keep(ann, "One", width=7, replacing=field(editing, "replacing"))
    keep(ann, "Nine", width=9)
    assert kept(ann) == {"Nine": "9x8_4-2_1_named", "One": "7x8_4-2_1_named"}
    page = ann.get("/rules")
    action = re.search(r'action="(/rules/delete-\w+)"', page.text)[1]
    for _ in range(2):
        ann.post(action, data=form_on(page, action))
    assert list(kept(ann)) == ["Nine"]


def test_a_refused_name_loses_neither_itself_nor_the_rules_and_stays_out_of_the_address(ann):
    for width in range(6, 16):
        keep(ann, f"Set {width}", width)
    for name, why in (
        ("set 7", "other rules with that name"),
        ("Eleventh", "up to 10 sets"),
        ("x" * 25, "up to 24"),
    ):
        page = keep(ann, name, width=16)
        assert page.status_code == 422 and why in words(page) and "name=" not in str(page.url)
        assert (field(page, "name"), field(page, "width")) == (name, "16")
    assert len(kept(ann)) == 10


def test_linking_keeps_the_sets_of_both_and_erasing_takes_them(ann, ben):
    for width in range(6, 13):
        keep(ann, f"Ann {width}", width), keep(ben, f"Ben {width}", width + 6)
    link(ann, ben)
    assert len(kept(ann)) == 13 and kept(ann) == kept(ben)
    assert "rules that you have named" in words(ben.get("/record"))
    ben.post("/record/erase")
    assert not kept(ann)


def test_kept_rules_and_a_game_by_them_outlast_a_restart(tmp_path):
    store = f"sqlite:///{tmp_path}/games.db"
    with Site(store) as site, Visitor(site.url) as ann:
        keep(ann, "Ours", bendy="4", islands="C3", drawn=[1, 5, 7])
        path = ann.start(kept(ann)["Ours"]).url.path
        before, secret = (kept(ann), ann.view(path)), ann.secret
    with Site(store) as site, Visitor(site.url, secret) as ann:
        assert (kept(ann), ann.view(path)) == before


def test_choosing_another_set_while_changing_one_harms_neither(ann):
    keep(ann, "One"), keep(ann, "Two", width=9)
    before = kept(ann)
    replacing = field(ann.get("/rules", params={"edit": before["One"]}), "replacing")
    chosen = keep(ann, "One", set=before["Two"], replacing=replacing)
    assert field(chosen, "rules") == before["Two"] and kept(ann) == before


def test_islands_come_back_when_a_shrunken_lake_grows(ann):
    form = {"height": 8, "fleet": "2", "shots": 1, "sinking": "named"}
    small = ann.get("/rules/picture", params=form | {"width": 4, "islands": "H1"}, headers=HTMX)
    aside = {"width": 8, "aside": field(small, "aside")}
    grown = ann.get("/rules/picture", params=form | aside, headers=HTMX)
    assert 'value="H1" aria-label="H1" checked' in grown.text
