"""What awaits a player, the doors, and Hop's greetings."""

import re
from html import unescape
from itertools import pairwise

from tests.pages.friends import another, battle, invite
from tests.pages.test_daily import fleet_of, sink
from tests.pages.test_review_page import when_ready
from tests.pages.tours import POND, give_up, win
from tests.pages.visitor import HTMX, Visitor, field, words


def awaits(visitor):
    """The banner's address and words."""
    found = re.search(
        r'id="awaits"[^>]*>\s*<a href="(.*?)">.*?<b>(.*?)</b>', visitor.get("/new").text
    )
    return found and (found[1], found[2])


def bubble(page):
    return unescape(re.search(r'class="bubble"[^>]*>(.*?)</p>', page.text)[1])


def miss(player, path):
    """Fire until the turn passes."""
    for square in (f"{column}{row}" for row in range(1, 11) for column in "ABCDEF"):
        if (view := player.view(path))["turn"] != "you":
            return
        player.tap(path, view["version"], square=square)


def test_a_battle_against_hop_awaits_until_it_is_over(visitor):
    assert awaits(visitor) is None
    path = visitor.start().url.path
    assert awaits(visitor) == (path, "Carry on against Hop")
    visitor.post(f"{path}/resign")
    assert awaits(visitor) is None and visitor.get("/awaits", headers=HTMX).text == ""


def test_a_friends_move_comes_first_and_is_claimed_only_once_they_have_moved(visitor):
    with another(visitor) as ben:
        path, invitation = invite(ben, "Ben")
        visitor.post(invitation)
        assert awaits(visitor) == (path, "Ben is waiting for you")
        for player in ben, visitor:
            player.press(player.get(path), f"{path}/set-up", do="start")
        assert awaits(visitor) is None
        against_hop = visitor.start().url.path
        assert visitor.get("/").url.path == against_hop
        miss(ben, path)
        assert awaits(visitor) == (path, "Ben has moved")
        assert "Ben has moved" in words(visitor.get("/new"))
        ben.post(f"{path}/resign")
        assert awaits(visitor) == (path, "See how it ended")


def test_todays_door_tells_the_streak_and_whether_it_is_played(visitor):
    today = field(visitor.get("/daily"), "date")
    with Visitor(visitor.base_url) as scout:
        fleet = fleet_of(scout, scout.post("/daily", data={"date": today}))
    path = visitor.post("/daily", data={"date": today}).url.path
    assert not re.search('class="(played|streak)"', visitor.get("/new").text)
    sink(visitor, path, fleet)
    visitor.get(path)  # its result, which waits for the game to be counted
    page = visitor.get("/new").text
    assert 'aria-label="1 day in a row"' in page and f'data-days="{today}"' in page


def test_hop_never_says_the_same_hello_or_goodbye_twice_running(visitor):
    greetings, hellos, goodbyes = [], [], []
    for _ in range(4):
        greetings += bubble(visitor.get("/new")), bubble(visitor.get("/new"))
        path = visitor.start(POND).url.path
        hellos.append(bubble(visitor.get(path)))
        assert bubble(visitor.get(path)) == hellos[-1]
        goodbyes.append(bubble(visitor.post(f"{path}/resign")))
        assert bubble(visitor.get(path)) == goodbyes[-1]
    goodbyes += [bubble(visitor.get(win(visitor))) for _ in range(3)]
    for lines in greetings, hellos, goodbyes:
        assert all(one != other for one, other in pairwise(lines)), lines
    assert not any("winner" in line or "calls for a flag" in line for line in goodbyes[:4])


def test_against_gentle_the_result_and_the_review_have_stars_and_no_marks(visitor):
    for level, has_stars in ("gentle", True), ("easy", False):
        path = visitor.start("boxed", level).url.path
        for row in range(1, 8):
            visitor.tap(path, visitor.view(path)["version"], square=f"A{row}")
        visitor.post(f"{path}/resign")
        when_ready(visitor, f"{path}/review/comparison", HTMX)
        for page in when_ready(visitor, f"{path}/review"), visitor.get(path):
            assert ("of three" in page.text, "</b> of 100" in page.text) == (
                has_stars,
                not has_stars,
            )


def test_the_invitation_names_its_sender_in_the_preview_and_its_rules_lead_back(visitor):
    with another(visitor) as ben:
        _, invitation = invite(ben, '"Ben" <3')
    page = visitor.get(invitation)
    preview = unescape(re.search('og:title" content="(.*?)"', page.text)[1])
    assert preview == '"Ben" <3 invites you to a sea battle!'
    rules = visitor.get(unescape(re.search('href="(/how-to-play[^"]*invite[^"]*)"', page.text)[1]))
    assert re.search('href="(/join/.*?)">Back to the invitation', rules.text)[1] in invitation


def test_my_games_tells_the_time_left_only_where_a_clock_runs(visitor):
    with another(visitor) as ben:
        battle(visitor, ben)
        assert "Time left" not in words(visitor.get("/games"))
        path = battle(visitor, ben, turn_seconds=3 * 24 * 3600)
        visitor.get(path)
    assert "Time left: 3 days" in words(visitor.get("/games"))


def test_little_pond_has_a_scenery_of_its_own(visitor):
    assert "data-scenery" not in visitor.get("/new").text
    for page in visitor.get(f"/new?rules={POND}"), visitor.get(give_up(visitor)):
        assert 'data-scenery="pond"' in page.text
