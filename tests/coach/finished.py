"""Games between friends with known fleets and shots, played through the API."""

from tests.coach.games import FLEET
from tests.support.api import Seat

POND = {"width": 6, "height": 6, "fleet": [3, 2, 2]}
POND_FLEET = "A1,B1,C1;F3,F4;B5,C5"
# A miss, a wreck, a shot beside that wreck, and then the other two boats.
POND_SHOTS = ["D4", "F3", "F4", "E3", "B1", "A1", "C1", "B5", "C5"]


def friends_in_battle(api, rules, fleet=FLEET):
    """Both hide `fleet`, and the host is to fire."""
    host = Seat.create(api, opponent="friend", rules=rules, first="you")
    guest = host.join()
    for seat in host, guest:
        seat.do("layout", boats=[boat.split(",") for boat in fleet.split(";")])
        seat.do("start")
    return host, guest


def friends_game(api, rules, volleys, fleet=FLEET):
    """The host fires `volleys`, and wins by them or by a resignation."""
    host, guest = friends_in_battle(api, rules, fleet)
    for volley in volleys:
        while (view := guest.view())["turn"] == "you":
            guest.fire_next(view)
        host.do("fire", squares=volley.split())
    if host.view()["phase"] != "over":
        guest.do("resign")
    return host, guest


def pond_game(api):
    """The host wins in nine shots."""
    return friends_game(api, POND, POND_SHOTS, POND_FLEET)
