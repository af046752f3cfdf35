"""The manual's nginx sample, and a common one that is not, in a real nginx."""

from tests.packaging.proxies import nginx, nginx_with_tls
from tests.pages.visitor import Visitor, field, words
from tests.support.api import Seat, api_client
from tests.support.manual import samples
from tests.support.server import Server, free_port


def test_it_serves_a_game_over_tls_1_3_and_logs_no_invitation(tmp_path):
    with (
        Server("memory://", {"SEA_BATTLE_TRUSTED_PROXIES": "127.0.0.1"}) as server,
        nginx_with_tls(tmp_path, samples("nginx")[0], {"127.0.0.1:8000": server}) as (url, trust),
        api_client(url, verify=trust) as api,
    ):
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
    assert "WARNING" not in server.output()


def test_each_setting_that_is_named_mends_a_common_set_up(tmp_path):
    def start_battle(server, origin):
        """As a browser does over plain HTTP, where it sends no Sec-Fetch-Site."""
        port = int(address.partition(":")[2])
        block = f"""server {{ listen 127.0.0.1:{port}; location / {{
            proxy_pass {server.url};
            proxy_set_header Host $host;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }} }}"""
        with nginx(tmp_path, block), Visitor(f"http://127.0.0.1:{port}") as visitor:
            visitor.headers.update({"Host": address, "Origin": f"http://{origin}"})
            return visitor.post("/games", data={"boats": field(visitor.get("/new"), "boats")})

    with Server("memory://") as server:
        address = f"games.test:{free_port()}"
        page = start_battle(server, address)
    assert page.status_code == 403
    assert f"came from {address} but reached the server as games.test," in words(page)
    assert "set SEA_BATTLE_PUBLIC_URL" in words(page)
    untrusted, refused = (line for line in server.output().splitlines() if "WARNING" in line)
    assert "from 127.0.0.1, which is not in SEA_BATTLE_TRUSTED_PROXIES" in untrusted
    assert f"came from {address}, but asked for games.test." in refused
    assert "set SEA_BATTLE_PUBLIC_URL" in refused

    cure = {"SEA_BATTLE_PUBLIC_URL": f"http://{address}", "SEA_BATTLE_TRUSTED_PROXIES": "127.0.0.1"}
    with Server("memory://", cure) as server:
        assert 'id="battle"' in start_battle(server, address).text
        assert "WARNING" not in server.output()
        assert "This came from another site" in words(start_battle(server, "other.test"))
