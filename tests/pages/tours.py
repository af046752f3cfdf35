"""Tours through every screen. Each takes a fresh `Visitor`, and yields the answers to look at.

A new feature adds a tour here. Type names in Greek letters, as Latin ones would count as English.
"""

from tests.pages.devices import tour_of_devices
from tests.pages.friends import another, friend_ids, invite, played, start, tour_of_a_game
from tests.pages.rooms import end_round, finish_race, open_room, start_round, wait_for_the_end
from tests.pages.solitaire import tour_of_solitaire
from tests.pages.strangers import tour_of_calling, tour_of_play_someone
from tests.pages.test_daily import fleet_of, sink, whole_card
from tests.pages.test_review_page import when_ready
from tests.pages.visitor import HTMX, Visitor, field
from tests.pages.voyage import tour_of_the_voyage
from tests.support.server import wait_until

TOURS = []
POND = "little-pond"
HOUSE_RULES = (
    "20x20_10-8-7-6-5-5-4-4-3-3-3-2-2-1-1_5_named_pooled_names",
    "4x4_1_1_silent",
    "6x6_3-2_2_announced_touching_pooled",
    "6x6_3-2_afloat_revealed_names",
    "8x8-c3-d3_5b-4xxx.xoo-3oxo.xox_2_named_pooled_names",
)
LONG_NAME = "Ш" * 24


def tour(function):
    TOURS.append(function)
    return function


@tour
def first_screen(visitor):
    yield visitor.get("/")
    yield visitor.get("/new", params={"rules": HOUSE_RULES[0]})
    yield visitor.get("/new", params={"rules": POND})
    yield visitor.get("/coordinates")
    form = {"rules": "6x4_5-2-1_1_named", "boats": "A1,B1,C1,D1,E1;A3,B3;F4"}
    for grip, move in (
        ("", {"square": "A3"}),
        ("", {"square": "F4"}),
        ("A3", {"square": "A2"}),
        ("A1", {"do": "turn"}),
    ):
        yield visitor.post("/new", data=form | {"grip": grip} | move, headers=HTMX)


@tour
def shapes_and_islands(visitor):
    form = {"rules": "8x8-h1_4b-4xxx.xoo_1_named", "boats": "A1,B1,C1,C2;A5,B5,C5,A6"}
    for square in ("C2", "B1", "A5"):
        yield visitor.post("/new", data=form | {"square": square}, headers=HTMX)
    for rules in ("statki", "batalha-naval", "islands"):
        yield visitor.get("/how-to-play", params={"rules": rules})
        yield (battle := visitor.start(rules))
    yield visitor.tap(battle.url.path, field(battle, "version"), square="C3")
    yield visitor.get("/print", params={"rules": HOUSE_RULES[-1]})
    kept = {"width": 6, "height": 6, "fleet": "3", "drawn": [0, 6], "shots": 1, "sinking": "named"}
    yield visitor.post("/rules", data=kept | {"name": LONG_NAME})
    yield visitor.get("/rules")
    yield visitor.post("/rules", data=kept | {"drawn": [0, 2], "show": "add"})
    yield visitor.get("/rules", params={"edit": HOUSE_RULES[-1]})


@tour
def rules_pages(visitor):
    yield visitor.get("/rules")
    yield visitor.get("/rules/picture?width=4&height=4&fleet=2&shots=1&sinking=named", headers=HTMX)
    yield visitor.post("/rules", data={"width": "9", "height": "9", "fleet": "2.5 3"})
    for rules in ("lake", "salvo", "paper", *HOUSE_RULES):
        yield visitor.get("/how-to-play", params={"rules": rules})
    for rules in ("lake", "salvo", HOUSE_RULES[2]):
        yield visitor.get("/print", params={"rules": rules})


@tour
def analysis_board(visitor):
    yield visitor.get("/board/tap?rules=lake&square=B2", headers=HTMX)
    yield visitor.get("/board/rules?before=lake&shots=J10m&rules=little-pond")
    for query in (
        "",
        "shots=E5m_C3h_C4s_H3h&aim=A1",
        "shots=B2h_C3h",
        "shots=D3h_C3s_E3h",
        "shots=A1h_B2h_H8h_I9h",
        "rules=salvo&shots=A1h1.C3m.E5m&edit=1.2",
        "shots=A1h&edit=1.1.move",
        "rules=boxed&hop=hard&odds=hidden",
        "rules=salvo-afloat&shots=E5h1.C3m.G7m&aim=A1,A2&afloat=2&said=h2",
        "rules=6x6_3-2_2_revealed_touching&shots=A1h.C1h_B1s.F6m",
        "rules=4x4_1_1_silent&hits=A1",
        "shots=A1m_\u03a9",
    ):
        yield visitor.get(f"/board?{query}")


@tour
def errors(visitor):
    yield visitor.get("/nowhere")
    yield visitor.get("/games/unknown")
    yield visitor.get("/new?rules=cut-short")
    yield visitor.post("/new", data={"boats": "A1"}, headers=HTMX)


@tour
def friend_form(visitor):
    yield visitor.get("/friend?rules=salvo")
    yield visitor.post("/friend", data={"where": "here", "name": LONG_NAME + "Ш"})


@tour
def hand_overs(visitor):
    form = {"where": "here", "name": LONG_NAME, "other_name": LONG_NAME}
    page = visitor.post("/friend", data=form)
    yield visitor.press(page, f"{page.url.path}/set-up", do="start")


@tour
def unplayed_games(visitor):
    with another(visitor) as friend:
        path, invitation = invite(friend, LONG_NAME, turn_seconds=30)
        yield visitor.get(path)
        start(path, friend)
        visitor.post(invitation)
        yield start(path, visitor)
        visitor.post(f"{path}/call-off")
        yield visitor.get(path)


@tour
def friends_by_link(visitor):
    yield from tour_of_a_game(visitor, (LONG_NAME, ""))


@tour
def friends_list(visitor):
    with another(visitor) as friend, another(visitor) as other:
        played(visitor, other, other, ("", ""))
        played(visitor, friend, friend, ("Ω", LONG_NAME))
        wait_until(lambda: len(friend_ids(visitor)) == 2)
        [mine], last = friend_ids(friend), friend_ids(visitor)[-1]
        visitor.post("/friend/mute", data={"friend": last, "muted": "on"})
        yield visitor.get("/friend")
        path = friend.post("/friend", data={"friend": mine, "turn_seconds": 86400}).url.path
        yield visitor.get(path)
        visitor.post(f"{path}/call-off")
        yield visitor.get(path)
        yield (page := visitor.post("/friend", data={"friend": mine, "first": "opponent"}))
        yield start(page.url.path, visitor)
        start(page.url.path, friend)
        yield visitor.get(page.url.path)
    yield visitor.get("/offline")


@tour
def my_games(visitor):
    yield visitor.get("/games")
    win(visitor), win(visitor, hint=True), give_up(visitor), give_up(visitor, HOUSE_RULES[2])
    long_enough_to_score = visitor.start("boxed").url.path
    for row in range(1, 11):
        version = visitor.view(long_enough_to_score)["version"]
        visitor.tap(long_enough_to_score, version, square=f"A{row}")
    visitor.post(f"{long_enough_to_score}/resign")
    for where in ("link", "here"):
        visitor.post("/friend", data={"where": where, "name": LONG_NAME, "other_name": LONG_NAME})
    for rules in ("lake", "salvo", POND):
        visitor.start(rules)
    yield visitor.get("/new")
    yield visitor.get("/awaits", headers=HTMX)
    yield visitor.get("/record")
    yield visitor.get("/record/skill", headers=HTMX)
    yield visitor.post("/record/erase")


@tour
def habits(visitor):
    boats = field(visitor.get("/new", params={"rules": POND}), "boats")
    for _ in range(2):
        game = visitor.start(POND, "master", boats=boats)
        result = visitor.post(f"{game.url.path}/resign")
    yield result
    yield visitor.get("/record")
    yield visitor.post("/record/habits", data={"remember": "no"})


@tour
def battle(visitor):
    for rules in ("lake", "paper", "salvo"):
        page = visitor.start(rules, first="opponent")
        path = page.url.path
        yield page
        yield visitor.tap(path, field(page, "version"), do="hint")
        for fields in _first_turns(rules):
            yield visitor.tap(path, visitor.view(path)["version"], **fields)
        yield visitor.get(path)
    yield visitor.get(f"{path}/fair-play")


def _first_turns(rules):
    if rules != "salvo":
        return [{"square": square} for square in ("E5", "F6", "E5")]
    volleys = [{"do": "fire", "aim": aim} for aim in ("A1 C3 E5", "G7 I9 D6", "B8")]
    return [*volleys, {"do": "assistant"}, {"tool": "0", "square": "J1"}]


@tour
def result(visitor):
    yield visitor.get(win(visitor))
    yield visitor.get(give_up(visitor, level="gentle"))


@tour
def review(visitor):
    for path in win(visitor, hint=True), give_up(visitor), _one_volley(visitor):
        yield when_ready(visitor, f"{path}/review")
        yield when_ready(visitor, f"{path}/review", side="opponent")
        yield when_ready(visitor, f"{path}/review/comparison", HTMX)
    yield visitor.get(f"{path}/review/skill", headers=HTMX)
    yield visitor.get(f"{path}/review/step?shot=1", headers=HTMX)
    yield visitor.get(f"{path}/review/try?shot=1&square=A1")
    yield visitor.get(f"{path}/review/try?shot=1&aim=A1&square=A3")
    yield visitor.get(f"/practice{path}/1")


def _one_volley(visitor):
    page = visitor.start(HOUSE_RULES[2])
    visitor.tap(page.url.path, field(page, "version"), do="fire", aim="A1 A2")
    visitor.post(f"{page.url.path}/resign")
    return page.url.path


@tour
def practice(visitor):
    yield visitor.get("/practice")
    for kind in ("single/1/certain", "salvo/3/best"):
        yield visitor.get(path := f"/practice/puzzles/{kind}/7")
        yield visitor.post(path, data={"square": "D4"}, headers=HTMX)
        yield visitor.post(path, data={"show": "yes"})


@tour
def voyage(visitor):
    yield from tour_of_the_voyage(visitor)


@tour
def sailors(visitor):
    yield visitor.get("/sailors")
    yield visitor.post("/sailors", data={"sailor": "fox"})
    yield visitor.get("/devices")
    yield visitor.get("/games/0123456789abcdef")


@tour
def play_someone(visitor):
    yield from tour_of_play_someone(visitor)


@tour
def call_your_shot(visitor):
    yield from tour_of_calling(visitor)


@tour
def daily_lake(visitor):
    yield (page := visitor.get("/daily"))
    today, salvo_day = field(page, "date"), "2024-03-02"
    with Visitor(visitor.base_url) as scout:
        fleet = fleet_of(scout, scout.post("/daily", data={"date": today}))
    yield (battle := visitor.post("/daily", data={"date": today}))
    yield visitor.get("/daily")
    sink(visitor, battle.url.path, fleet, misses=3)
    yield whole_card(visitor, battle.url.path)
    yield visitor.get(f"{battle.url.path}/card", headers=HTMX)
    yield visitor.get("/daily")
    yield visitor.get("/daily", params={"date": salvo_day})
    past = visitor.post("/daily", data={"date": salvo_day}).url.path
    yield visitor.post(f"{past}/resign", headers=HTMX)
    yield visitor.get("/daily", params={"date": salvo_day})
    yield visitor.get("/record")
    with Visitor(visitor.base_url) as quitter:
        secret = quitter.post("/daily", data={"date": today}).url.path
        yield quitter.post(f"{secret}/resign")
        yield quitter.get(f"{secret}/share")
    yield visitor.get("/daily?date=9999-01-01")


@tour
def solitaire(visitor):
    yield from tour_of_solitaire(visitor)


@tour
def challenges(visitor):
    yield visitor.get("/challenge")
    path = give_up(visitor)
    yield visitor.get(f"{path}/challenge")
    link = visitor.post(f"{path}/challenge", data={"name": LONG_NAME}).url.path
    with Visitor(visitor.base_url) as friend:
        yield friend.get(link)
        game = friend.post(link, data={"name": LONG_NAME}).url.path
        yield visitor.get(link)
        yield friend.post(f"{game}/resign")
        yield friend.get(f"{game}/card", headers=HTMX)
        yield visitor.get(f"{path}/share")
        yield visitor.post(f"{link}/end")
        yield friend.get(game)
    yield visitor.get("/games")


def give_up(visitor, rules=POND, level="easy"):
    path = visitor.start(rules, level).url.path
    visitor.post(f"{path}/resign")
    return path


# One volley covers ten of the sixteen squares, and the next one all the rest.
SURE_WIN = "4x4_4-4-3_10_named_touching"


def win(visitor, hint=False):
    """The fleet has eleven squares, so Hop cannot sink it with the one volley that he gets."""
    page = visitor.start(SURE_WIN)
    path = page.url.path
    if hint:
        visitor.tap(path, field(page, "version"), do="hint")
    for volley in ("A1 B1 C1 D1 A2 B2 C2 D2 A3 B3", "C3 D3 A4 B4 C4 D4"):
        visitor.tap(path, visitor.view(path)["version"], do="fire", aim=volley)
    return path


@tour
def devices(visitor):
    yield from tour_of_devices(visitor)


@tour
def rooms(visitor):
    """The host plays too."""
    yield visitor.get("/r")
    yield visitor.get("/r", params={"code": "\u03a9"})
    room = open_room(visitor, typed_names="on")
    yield visitor.get(room)
    with Visitor(visitor.base_url) as pupil:
        yield pupil.get(room)
        yield pupil.post(room, data={"name": LONG_NAME + "\u03a9"})
        yield pupil.post(room, data={"name": LONG_NAME})
        yield visitor.post(room)
        yield visitor.get("/rooms")
        yield start_round(visitor, room)
        yield (result := finish_race(visitor, room))
        yield visitor.get(room)
        yield end_round(visitor, room)
        wait_for_the_end(visitor, room)
        yield visitor.get(room)
        yield visitor.get(f"{result.url.path}/in-room", headers=HTMX)
        yield visitor.get(f"{room}/first-shots")
        yield when_ready(visitor, f"{room}/review")
        for part in "step", "comparison", "try":
            yield visitor.get(f"{room}/review/{part}", headers=HTMX)
        yield visitor.get(f"{room}/settings")
        visitor.post(f"{room}/settings", data={"format": "duels"})
        yield start_round(visitor, room)
        yield visitor.get(f"{room}/next")
        yield visitor.post(f"{room}/lock", data={"locked": "true"})
        visitor.post(f"{room}/remove", data={"member": 1})
        yield pupil.get(room)
        yield pupil.post(room)
        yield visitor.get(room)
        yield pupil.get(f"{room}/back")
        yield pupil.post(f"{room}/back", data={"name": LONG_NAME})
        yield visitor.post(f"{room}/rename", data={"member": 2, "name": LONG_NAME + "\u03a9"})
        yield visitor.post(f"{room}/keep-out", data={"member": 1})
