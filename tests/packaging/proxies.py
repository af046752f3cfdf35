"""Real proxies, to run the manual's samples in."""

import json
import os
import re
import shutil
import ssl
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from tests.support.server import free_port, wait_until

NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
TEMPORARY = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"


@contextmanager
def nginx(folder, blocks):
    if not NGINX:
        pytest.skip("nginx is not installed")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; error_log error.log; events {}"
        f"http {{ access_log access.log; {paths} {blocks} }}"
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_until(lambda: (folder / "pid").exists() or process.poll())
            assert process.poll() is None
            yield
        finally:
            process.terminate()


@contextmanager
def nginx_with_tls(folder, sample, published):
    """Runs a sample with only its ports and paths changed. Gives its URL and a TLS context.

    `published` has the server that stands for each address in the sample's `upstream`.
    """
    assert re.findall(r"server (\S+:\d+);", sample) == list(published)
    port = free_port()
    sample = re.sub(r"(?<=server )\S+:\d+", lambda at: f"127.0.0.1:{published[at[0]].port}", sample)
    sample = sample.replace("listen 443", f"listen 127.0.0.1:{port}")
    sample = sample.replace("/etc/ssl/games.example.org", f"{folder}/tls")
    _certify(folder)
    with nginx(folder, sample):
        yield f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=folder / "tls.pem")


def _certify(folder):
    """Makes tls.key, and tls.pem for 127.0.0.1."""
    certify = "openssl req -x509 -newkey ed25519 -nodes -keyout tls.key -out tls.pem -subj /CN=hop"
    names = "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run([*certify.split(), *names], cwd=folder, check=True, capture_output=True)


@contextmanager
def _running(folder, program, *arguments, ready, **settings):
    """Its output goes to PROGRAM.log. It has started once that holds `ready`."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    log, env = folder / f"{program}.log", {"PATH": os.environ["PATH"], "HOME": str(folder)}
    with (
        log.open("w") as output,
        subprocess.Popen(
            [program, *arguments], cwd=folder, env=env | settings, stdout=output, stderr=output
        ) as process,
    ):
        try:
            wait_until(lambda: ready in log.read_text() or process.poll() is not None)
            assert ready in log.read_text(), log.read_text()
            yield
        finally:
            process.kill()


@contextmanager
def caddy_with_acme(folder, caddyfile):
    """Runs a Caddyfile, and gives its HTTPS port and a TLS context that trusts the authority.

    Caddy gets its certificate by ACME from Pebble, which checks the name through a DNS server that
    leads to loopback. Only global options are added, for those ports and that authority.
    """
    http, https, acme, admin, dns, dns_admin = (free_port() for _ in range(6))
    _certify(folder)
    pebble = {"listenAddress": f"127.0.0.1:{acme}", "managementListenAddress": f"127.0.0.1:{admin}"}
    pebble |= {
        "certificate": "tls.pem",
        "privateKey": "tls.key",
        "httpPort": http,
        "tlsPort": https,
    }
    (folder / "pebble.json").write_text(json.dumps({"pebble": pebble}))
    options = f"""{{
        admin off
        default_bind 127.0.0.1
        http_port {http}
        https_port {https}
        cert_issuer acme {{
            dir https://127.0.0.1:{acme}/dir
            trusted_roots tls.pem
        }}"""
    assert caddyfile.startswith("{\n")
    (folder / "Caddyfile").write_text(options + caddyfile[1:])
    names = "-dns01", f"127.0.0.1:{dns}", "-management", f"127.0.0.1:{dns_admin}"
    only_dns = "-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="
    at_once = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    checking = "-config", "pebble.json", "-dnsserver", f"127.0.0.1:{dns}"
    with ExitStack() as stack:
        start = stack.enter_context
        start(_running(folder, "pebble-challtestsrv", *names, *only_dns, ready="management server"))
        start(_running(folder, "pebble", *checking, ready="ACME directory available", **at_once))
        start(_running(folder, "caddy", "run", ready="certificate obtained successfully"))
        own_trust = ssl.create_default_context(cafile=folder / "tls.pem")
        root = httpx.get(f"https://127.0.0.1:{admin}/roots/0", verify=own_trust, trust_env=False)
        yield https, ssl.create_default_context(cadata=root.text)
