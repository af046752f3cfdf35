"""Playing through the JSON API, as a bot would."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from string import ascii_uppercase
from typing import Any, Self

import httpx

from tests.support.server import PATIENCE


def api_client(url: str, **options: Any) -> httpx.Client:
    options.setdefault("verify", False)  # plain HTTP, and loading the certificates is slow
    return httpx.Client(base_url=f"{url}/api/v1", timeout=PATIENCE, trust_env=False, **options)


def refusal(answer: httpx.Response) -> tuple[int, str]:
    """The status and the code, once the error is seen to have the documented form."""
    assert answer.is_error, answer.text
    assert answer.headers["content-type"] == "application/json"
    body = answer.json()
    assert set(body) == {"detail", "code"}
    assert body["detail"].endswith(".")
    return answer.status_code, body["code"]


def squares_in(rules: dict[str, Any]) -> list[str]:
    columns = ascii_uppercase[: rules["width"]]
    return [f"{column}{row}" for row in range(1, rules["height"] + 1) for column in columns]


def unfired(rules: dict[str, Any], volleys: list[dict[str, Any]]) -> list[str]:
    fired = {shot["square"] for volley in volleys for shot in volley["shots"]}
    closed = fired.union(rules.get("islands", ()))
    return [square for square in squares_in(rules) if square not in closed]


class Seat:
    def __init__(self, client: httpx.Client, answer: httpx.Response) -> None:
        assert answer.status_code == 201, answer.text
        self.client = client
        self.first_view = answer.json()
        self.token = self.first_view["token"]
        self.path = f"/games/{self.first_view['id']}"
        self.headers = {"Authorization": f"Bearer {self.token}"}

    @classmethod
    def create(cls, client: httpx.Client, **body: Any) -> Self:
        return cls(client, client.post("/games", json=body))

    @classmethod
    def in_battle(cls, client: httpx.Client, **body: Any) -> Self:
        seat = cls.create(client, **body)
        seat.do("start")
        return seat

    def join(self) -> Self:
        """The friend's seat."""
        return type(self)(self.client, self.client.post(f"/invites/{self.first_view['invite']}"))

    def send(self, action: str, **body: Any) -> httpx.Response:
        method = "PUT" if action == "layout" else "POST"
        url = f"{self.path}/{action}"
        return self.client.request(method, url, headers=self.headers, json=body or None)

    def do(self, action: str, **body: Any) -> dict[str, Any]:
        return self.send(action, **body).raise_for_status().json()

    def view(self) -> dict[str, Any]:
        return self.client.get(self.path, headers=self.headers).raise_for_status().json()

    def fire_next(self, view: dict[str, Any]) -> dict[str, Any]:
        """A volley at the first unfired squares."""
        squares = unfired(view["rules"], view["your_volleys"])[: view["shots_allowed"]]
        return self.do("fire", squares=squares, version=view["version"])

    def stream_request(self) -> bytes:
        """For a bare socket."""
        line = f"GET /api/v1{self.path}/events HTTP/1.1"
        return f"{line}\r\nAuthorization: Bearer {self.token}\r\n\r\n".encode()

    @contextmanager
    def events(self) -> Iterator[Iterator[dict[str, int]]]:
        with self.client.stream("GET", f"{self.path}/events", headers=self.headers) as stream:
            assert stream.status_code == 200
            assert stream.headers["content-type"].startswith("text/event-stream")
            lines = stream.iter_lines()
            yield (json.loads(line[5:]) for line in lines if line.startswith("data:"))
