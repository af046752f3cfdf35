import socket

import psutil
import pytest
from starlette.applications import Starlette
from starlette.requests import Request

from app.settings import Settings
from app.web.address import (
    home_network_address,
    is_https,
    likeliest_home_address,
    public_base,
    reachable_by_others,
)
from app.web.server import greeting

PUBLIC = "https://games.example.org"
PROXIED = {"host": "games.example.org", "x-forwarded-proto": "https"}


def request_with(headers, **settings):
    app = Starlette()
    app.state.settings = Settings(**settings)
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    server = ("127.0.0.1", 8000)
    return Request({"type": "http", "scheme": "http", "server": server, "headers": raw, "app": app})


@pytest.mark.parametrize(
    ("headers", "settings", "base", "reachable"),
    [
        ({"host": "localhost:8000"}, {}, "http://localhost:8000", False),
        ({"host": "[::1]:8000"}, {"host": "::1"}, "http://[::1]:8000", False),
        ({"host": "localhost:8000"}, {"public_url": PUBLIC}, PUBLIC, True),
        ({"host": "Attic.local:8000"}, {"host": "0.0.0.0"}, "http://attic.local:8000", True),
        ({"host": "localhost:8000"}, {"host": "192.168.1.9"}, "http://192.168.1.9:8000", True),
        (PROXIED, {}, PUBLIC, True),
        ({"host": 'x"><script>'}, {}, "http://127.0.0.1:8000", False),
        ({}, {}, "http://127.0.0.1:8000", False),
    ],
)
def test_the_address_for_invitations(headers, settings, base, reachable):
    request = request_with(headers, **settings)
    assert (public_base(request), reachable_by_others(request)) == (base, reachable)


@pytest.mark.parametrize("used", ["127.0.0.1:8000", "localhost:8000", "0.0.0.0:8000"])
def test_an_open_server_gives_out_its_home_network_address(used):
    home = home_network_address()
    base = public_base(request_with({"host": used}, host="0.0.0.0"))
    assert base == (f"http://{home}:8000" if home else f"http://{used}")
    assert (f"can use {base}" in greeting(Settings(host="0.0.0.0"), 8000)) == bool(home)


def test_the_home_network_address_is_one_of_this_machines():
    own = {
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    }
    assert home_network_address() in (own or {None})


@pytest.mark.parametrize(
    ("adapters", "best"),
    [
        ({"lo": "127.0.0.1", "eth0": "169.254.3.4"}, None),
        ({"docker0": "172.17.0.1", "virbr0": "192.168.122.1", "wlan0": "10.0.0.7"}, "10.0.0.7"),
        ({"VirtualBox Host-Only": "192.168.56.1", "Wi-Fi": "192.168.99.2"}, "192.168.99.2"),
        ({"eth0": "100.64.0.2", "eth1": "192.168.1.5"}, "192.168.1.5"),
    ],
)
def test_a_real_adapter_on_a_home_network_is_preferred(adapters, best):
    assert likeliest_home_address(adapters.items()) == best


@pytest.mark.parametrize(
    ("headers", "public_url", "secure"),
    [
        ({"host": "192.168.1.9:8000"}, None, False),
        (PROXIED, None, True),
        ({"host": "games.example.org"}, PUBLIC, True),
        ({"host": "192.168.1.9:8000"}, PUBLIC, False),
    ],
)
def test_https_is_recognised_behind_a_proxy(headers, public_url, secure):
    assert is_https(request_with(headers, public_url=public_url)) == secure
