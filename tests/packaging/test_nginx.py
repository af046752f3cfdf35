"""The manual's nginx sample, in a real nginx."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.api import Seat, api_client
from tests.support.server import ROOT, Server, wait_until

NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
TEMPORARY = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@contextmanager
def nginx(folder, upstream_port):
    """Gives its port. The server block is the manual's, with only ports and paths changed."""
    page = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    [sample] = re.findall(r"```nginx\n(.*?)```", page, re.DOTALL)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    sample = sample.replace("listen 443", f"listen 127.0.0.1:{port}")
    sample = sample.replace(":8000", f":{upstream_port}")
    sample = sample.replace("/etc/ssl/games.example.org", f"{folder}/tls")
    certify = "openssl req -x509 -newkey ed25519 -nodes -keyout tls.key -out tls.pem -subj /CN=hop"
    names = "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run([*certify.split(), *names], cwd=folder, check=True, capture_output=True)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; error_log error.log; events {}"
        f"http {{ access_log access.log; {paths} {sample} }}"
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_until(lambda: (folder / "pid").exists() or process.poll())
            assert process.poll() is None
            yield port
        finally:
            process.terminate()


def test_it_serves_a_game_over_tls_1_3_and_logs_no_invitation(tmp_path):
    settings = {"SEA_BATTLE_TRUSTED_PROXIES": "127.0.0.1"}
    with Server("memory://", settings) as server, nginx(tmp_path, server.port) as port:
        url, trust = f"https://127.0.0.1:{port}", ssl.create_default_context()
        trust.load_verify_locations(tmp_path / "tls.pem")
        with api_client(url, verify=trust) as api:
            page = api.get(f"{url}/")
            assert "strict-transport-security" in page.headers
            tls = page.extensions["network_stream"].get_extra_info("ssl_object")
            assert tls.version() == "TLSv1.3"  # nginx 1.22 leaves it off unless told
            host = Seat.create(api, opponent="friend")
            with host.events() as events:
                assert next(events) == {"version": 1}
                host.join()
                assert next(events) == {"version": 2}
            server.stop()
            invite = host.first_view["invite"]
            assert api.get(f"{url}/join/{invite}").status_code == 502
    assert not [log for log in tmp_path.glob("*.log") if invite in log.read_text()]
