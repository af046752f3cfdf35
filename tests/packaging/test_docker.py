"""The manual's `docker run` and Compose samples behind its nginx, rehearsed without Docker.

A container sees the proxy at its network's gateway. Here nginx connects from a loopback address
that stands for one: 127.17.0.1 for 172.17.0.1. The trusted networks are moved in the same way.
"""

import re
import shlex
import sys
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import yaml

from tests.packaging.proxies import nginx_with_tls
from tests.support.api import Seat, api_client
from tests.support.manual import documented, samples
from tests.support.redis import PATIENT_COMMAND, RedisServer
from tests.support.server import Server, wait_until

GATEWAYS = "172.17.0.1", "172.31.0.1", "192.168.0.1", "192.168.240.1"  # the default pools' ends
[DOCKER_RUN] = documented("docs/hosting.md", "docker run")
PLAYER = "127.0.0.7"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs all of 127.0.0.0/8")


def on_loopback(addresses):
    return re.sub(r"\b(172|192)(?=(\.\d+){3})", "127", addresses)


@contextmanager
def behind_nginx(folder, sample, containers):
    """Gives a player's API client, and the servers. Each container is its -p and its settings."""
    with ExitStack() as stack:
        published = {}
        for ports, settings in containers:
            on_the_host, _, inside = ports.rpartition(":")
            # On any other address, outsiders could go round the proxy and be trusted.
            assert on_the_host.startswith("127.0.0.1:") and inside == "8000"
            trusted = on_loopback(settings["SEA_BATTLE_TRUSTED_PROXIES"])
            moved = settings | {"SEA_BATTLE_TRUSTED_PROXIES": trusted}
            server = Server("memory://", moved, PATIENT_COMMAND)
            published[on_the_host] = stack.enter_context(server)
        sample = sample.replace("proxy_pass", "proxy_bind $http_gateway; proxy_pass")
        url, trust = stack.enter_context(nginx_with_tls(folder, sample, published))
        transport = httpx.HTTPTransport(verify=trust, local_address=PLAYER)
        api = stack.enter_context(api_client(url, transport=transport))
        api.headers["Gateway"] = on_loopback(GATEWAYS[0])
        yield api, list(published.values())


def assert_each_sees_the_player(api, servers):
    """Through any gateway, and whatever the player claims. A refusal's log line tells."""
    for gateway in GATEWAYS:
        forged = {"X-Forwarded-For": "203.0.113.9", "Sec-Fetch-Site": "cross-site"}
        for _ in servers:  # nginx takes them in turn
            answer = api.post("/games", headers=forged | {"Gateway": on_loopback(gateway)})
            assert answer.status_code == 403
    for server in servers:
        assert f"Refused a request from '{PLAYER}'" in server.output()
        assert "SEA_BATTLE_TRUSTED_PROXIES" not in server.output()


def test_one_container(tmp_path):
    words = shlex.split(DOCKER_RUN)
    settings = dict(words[at + 1].split("=") for at, word in enumerate(words) if word == "-e")
    container = words[words.index("-p") + 1], settings
    with behind_nginx(tmp_path, samples("nginx")[0], [container]) as (api, servers):
        assert Seat.in_battle(api).do("fire", squares=["A1"])["your_volleys"]
        assert_each_sees_the_player(api, servers)


def test_compose_serves_a_game_that_outlives_its_redis(tmp_path):
    [example], [sample] = samples("yaml"), samples("nginx")
    sample = sample.replace(
        "server 127.0.0.1:8000;", "server 127.0.0.1:8001; server 127.0.0.1:8002;"
    )
    services = yaml.safe_load(example.replace("${REDIS_PASSWORD:?}", "lilypad"))["services"]
    _, *options = services.pop("redis")["command"].split()
    with RedisServer(tmp_path, *options, password="lilypad") as redis:
        containers = []
        for service in services.values():
            [ports], settings = service["ports"], service["environment"]
            store = settings["SEA_BATTLE_STORE"].replace("redis:6379", f"127.0.0.1:{redis.port}")
            containers.append((ports, settings | {"SEA_BATTLE_STORE": store}))
        with behind_nginx(tmp_path, sample, containers) as (api, servers):
            assert_each_sees_the_player(api, servers)
            assert not [server for server in servers if "WARNING Redis" in server.output()]
            seat = Seat.create(api)
            redis.kill()
            redis.start()
            wait_until(
                lambda: all(api.get(seat.path, headers=seat.headers).is_success for _ in servers)
            )
            for _ in servers:
                assert seat.view()["your_boats"] == seat.first_view["your_boats"]
