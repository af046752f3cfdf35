"""Bots and browsers that keep playing through trouble, and notice any move lost or doubled."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle
from random import Random

import httpx

from app.engine.presets import DEFAULT_RULES
from tests.pages.visitor import HTMX, field
from tests.support.api import Seat, api_client, refusal, unfired
from tests.support.server import PATIENCE


class Balancer(httpx.HTTPTransport):
    """Sends each request to the next server, and again if it gets no answer or a 503."""

    def __init__(self, servers):
        super().__init__()
        self._ports = cycle([server.port for server in servers])

    def handle_request(self, request):
        deadline = time.monotonic() + 2 * PATIENCE
        while time.monotonic() < deadline:
            request.url = request.url.copy_with(port=next(self._ports))
            with suppress(httpx.NetworkError, httpx.RemoteProtocolError):
                answer = super().handle_request(request)
                answer.read()
                if answer.status_code != 503:
                    return answer
            time.sleep(0.05)
        raise TimeoutError("No server came back.")


class Bot:
    """Plays Hop through the API."""

    def __init__(self, servers, rng):
        self.client = api_client(servers[0].url, transport=Balancer(servers))
        self.shots = 0
        self._rng = rng
        self._last_seen = {}

    def play_a_game(self):
        """Pauses after each answered shot."""
        rules = self._rng.choice(["lake", "salvo"])
        seat = Seat.create(self.client, rules=rules, opponent="medium")
        view = _answer_to(seat, seat.send("start"), "wrong_phase")
        assert view["your_boats"] == seat.first_view["your_boats"]
        while view["phase"] == "battle":
            view = self._last_seen[seat] = self._fire(seat, view)
            yield

    def _fire(self, seat, before):
        left = unfired(before["rules"], before["your_volleys"])
        squares = self._rng.sample(left, before["shots_allowed"])
        sent = seat.send("fire", squares=squares, version=before["version"])
        after = _answer_to(seat, sent, "stale_version")
        *earlier, latest = after["your_volleys"]
        assert earlier == before["your_volleys"]
        assert [shot["square"] for shot in latest["shots"]] == squares
        assert after["their_volleys"][: len(before["their_volleys"])] == before["their_volleys"]
        return after

    def check_every_game(self):
        for seat, view in self._last_seen.items():
            assert seat.view() == view


def _answer_to(seat, answer, code_if_repeated):
    """A request whose answer was lost may have landed, and then its repeat is refused."""
    if answer.is_success:
        return answer.json()
    assert refusal(answer) == (409, code_if_repeated)
    return seat.view()


class Browser:
    """Plays Hop through the pages, with a cookie."""

    def __init__(self, servers, rng):
        self.client = httpx.Client(
            base_url=servers[0].url,
            transport=Balancer(servers),
            follow_redirects=True,
            timeout=PATIENCE,
        )
        self.shots = 0
        self._rng = rng
        self._marks_seen = {}

    def play_a_game(self):
        """Pauses after each answered shot."""
        boats = field(self.client.get("/new"), "boats")
        page = self.client.post("/games", data={"boats": boats, "level": "hard"}).raise_for_status()
        path, grid = page.url.path, DEFAULT_RULES.grid
        marks = self._marks_seen[path] = {}
        dimmed = set()  # a tap there fires nothing
        for square in self._rng.sample(grid.names, grid.size):
            dimmed.update(re.findall(r'id="theirs-(\w+)" class="sq dimmed', page.text))
            if square in dimmed:
                continue
            form = {"version": field(page, "version"), "square": square}
            page = self.client.post(f"{path}/tap", data=form, headers=HTMX).raise_for_status()
            marks |= _marks_in(page)
            assert f"theirs-{square}" in marks
            yield
            if "data-result=" in page.text:
                return
            assert int(field(page, "version")) == int(form["version"]) + 1

    def check_every_game(self):
        for path, marks in self._marks_seen.items():
            assert _marks_in(self.client.get(path).raise_for_status()) == marks


def _marks_in(page):
    """Whether each fired square was a miss. A hit may since have become part of a wreck."""
    marked = re.findall(r'id="(\w+-[A-Z]\d+)"[^>]* data-mark="(\w+)"', page.text)
    return {square: mark == "miss" for square, mark in marked}


class Crowd(ExitStack):
    """Bots and browsers, each playing game after game in a thread of its own."""

    def __init__(self, servers, pairs=3):
        super().__init__()
        kinds = enumerate([Bot, Browser] * pairs)
        self._players = [kind(servers, Random(seed)) for seed, kind in kinds]
        self._stopping = threading.Event()
        for player in self._players:
            self.enter_context(player.client)
        threads = self.enter_context(ThreadPoolExecutor(len(self._players)))
        self.callback(self._stopping.set)
        self._playing = [threads.submit(self._play, player) for player in self._players]

    def _play(self, player):
        while True:
            for _ in player.play_a_game():
                player.shots += 1
                if self._stopping.is_set():
                    return

    def let_each_fire(self, shots):
        goals = {player: player.shots + shots for player in self._players}
        while any(player.shots < goal for player, goal in goals.items()):
            for playing in self._playing:
                if playing.done():
                    playing.result()  # raises whatever that player noticed
            time.sleep(0.005)

    def stop(self):
        self._stopping.set()
        for playing in self._playing:
            playing.result()

    def check_every_game(self):
        """Once stopped: each game is just as its player last saw it."""
        for player in self._players:
            player.check_every_game()
