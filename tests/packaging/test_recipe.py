"""The manual's way from nothing to an HTTPS site, with a real Caddy that gets its own certificate.

Its folders are moved under a scratch root. The test does the parts of apt, sudo and systemd.
"""

import re
import shlex
import shutil
import sys

import httpx
import pytest

from tests.packaging.installs import LIBRARIES, copy_of_the_checkout, elsewhere, shell
from tests.packaging.proxies import caddy_with_acme
from tests.pages.friends import invite, miss, start
from tests.pages.visitor import Visitor
from tests.support.manual import documented, samples
from tests.support.push import PushService
from tests.support.server import ROOT, Server, wait_until

NAME = "games.example.org"
APT = documented("docs/hosting.md", "sudo apt")
INSTALL = documented("docs/hosting.md", "sudo python3", "sudo /opt")
SYSTEMCTL = [
    *documented("docs/hosting.md", "sudo systemctl"),
    *documented("docs/backups.md", "sudo systemctl"),
]
[AS_THE_SERVER] = documented("docs/backups.md", "sudo -u")
BACKUP, RESTORE, LIST, RECOVER = documented("docs/backups.md", "sea-battle")

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the recipe is for Debian")


class ToCaddy(httpx.HTTPTransport):
    """It stands for DNS. The certificate is still checked against the name."""

    def __init__(self, port, trust):
        super().__init__(verify=trust)
        self._port = port

    def handle_request(self, request):
        address = request.url.copy_with(host="127.0.0.1", port=self._port)
        extensions = request.extensions | {"sni_hostname": request.url.host}
        moved = {"headers": request.headers, "stream": request.stream, "extensions": extensions}
        return super().handle_request(httpx.Request(request.method, address, **moved))


def answers(visitor):
    try:
        return visitor.get("/healthz").is_success
    except httpx.TransportError:  # Caddy has yet to load the certificate that it has got
        return False


def test_friends_play_and_get_alerts_and_the_host_keeps_a_backup(tmp_path):
    def moved(text):
        return re.sub("/(opt|var/lib)/sea-battle", rf"{tmp_path}\g<0>", text)

    def as_the_server(line):
        opens_a_shell = moved(AS_THE_SERVER.removeprefix(f"sudo -u {dict(unit)['User']} "))
        return shell(f"echo {shlex.quote(line)} | {opens_a_shell}", folder=tmp_path, **LIBRARIES)

    assert APT[0] == "sudo apt update" and APT[1].startswith("sudo apt install -y caddy")
    assert " caddy " in (ROOT / ".ci/run").read_text()  # so this is the same package
    checkout = copy_of_the_checkout(tmp_path)
    shell(*(moved(line).removeprefix("sudo ") for line in INSTALL), folder=checkout, **LIBRARIES)
    shutil.rmtree(checkout)
    assert {line.split()[-1] for line in SYSTEMCTL} == {"sea-battle", "caddy", "daemon-reload"}
    unit = re.findall(r"^(\w+)=(.*)", moved(samples("ini")[0]), re.MULTILINE)
    settings = dict(value.split("=", 1) for name, value in unit if name == "Environment")
    program, *arguments = dict(unit)["ExecStart"].split()
    assert arguments == ["serve", "--no-browser"]
    (tmp_path / "var/lib" / dict(unit)["StateDirectory"]).mkdir(parents=True)
    with PushService() as push:
        settings |= LIBRARIES | {"SEA_BATTLE_PUSH_SERVICES": push.origin}
        server = Server(settings["SEA_BATTLE_STORE"], settings, [program], elsewhere(tmp_path))
        with server:
            caddyfile = samples("caddyfile")[0].replace(":8000", f":{server.port}")
            with caddy_with_acme(tmp_path, caddyfile) as way:
                ann, ben = (Visitor(f"https://{NAME}", transport=ToCaddy(*way)) for _ in range(2))
                wait_until(lambda: answers(ann))
                invitation = play_a_move(ann, ben, push.phone())
                assert "WARNING" not in server.output()
                as_the_server(BACKUP)
                anns_id = re.search(r"^(\w+) .* Ann$", as_the_server(LIST), re.MULTILINE)[1]
                assert "recovery code for Ann" in as_the_server(RECOVER.replace("ID", anns_id))
                server.stop()
                assert ann.get(invitation).status_code == 502
                assert "before-restore-1" in as_the_server(RESTORE)
                server.start()
                assert "Your turn" in ben.get("/games").text
    assert not re.search(r"/join/|/games/\w+/", (tmp_path / "caddy.log").read_text())


def play_a_move(ann, ben, phone):
    """Gives the invitation's path."""
    assert 'data-when="always"' not in ann.get("/friend").text  # no word of plain HTTP
    path, invitation = invite(ann)
    assert f"https://{NAME}{invitation}" in ann.get(path).text
    ben.get(invitation)
    ben.post(invitation)
    ben.post("/alerts", data=phone.fields)
    start(path, ann, ben)
    with ann.stream("GET", f"{path}/stream") as stream:
        assert "version" in next(stream.iter_lines())  # so it is not buffered
    miss(path, ann, ben)
    alert = phone.wait_for(1)
    assert alert.message["title"] == "Ann has moved"
    assert alert.signed()[0]["sub"] == f"https://{NAME}"
    return invitation
