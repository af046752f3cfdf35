"""Running the app: the listening socket, the greeting, and a prompt end."""

import asyncio
import errno
import os
import socket
import threading
import time
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_network
from types import FrameType

import uvicorn
from fastapi import FastAPI

from app.service.core.workers import WorkerPool
from app.settings import Settings
from app.storage import location_of
from app.web.address import home_network_address, http_url, is_wildcard
from app.web.factory import create_app, service_for, warm_up
from app.web.pauses import Collector
from app.web.security.connection import Connection

_TICKS_PER_SWEEP = 100  # uvicorn ticks ten times a second
_COLLECT_EVERY = 10  # seconds
_GRACE_SECONDS = 2  # for answers under way; the rest are then refused or cut off
_KEEP_ALIVE_SECONDS = 75  # longer than a player thinks, and than proxies keep their connections


class CannotListen(Exception):
    """One line that says why, and what to try."""


def serve(
    settings: Settings, host: str, port: int, open_browser: bool, workers: WorkerPool
) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    # The port comes first: a second copy should hear of that, not of the store being in use.
    with listen(host, port) as listener:
        host, port = listener.getsockname()[:2]
        settings = replace(settings, host=host)

        def greet() -> None:
            collector.take_over()
            print(greeting(settings, port), flush=True)
            if open_browser:  # a text browser would block until it is closed
                url = _own_url(host, port)
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

        service, collector = service_for(settings, workers=workers), Collector()
        service.core.scheduler.every(_COLLECT_EVERY, collector.collect_if_grown)
        app = create_app(settings, service)
        warm_up(app)
        GameServer(app, greet).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise CannotListen(f"{host!r} is not an address. Try --host 0.0.0.0.") from None
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    both_families = address[0] == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server(address, family=family, dualstack_ipv6=both_families)
    except OSError as error:
        raise CannotListen(_explain(error, host, port)) from None


def _explain(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {port} is already in use. "
            f"Try another: sea-battle serve --port {port + 1 if port < 65_535 else 8000}"
        )
    if error.errno == errno.EADDRNOTAVAIL:
        return f"{host} is not one of this machine's addresses. Try --host 0.0.0.0."
    return f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}."


def greeting(settings: Settings, port: int) -> str:
    lines = [f"Sea Battle is ready at {_own_url(settings.host, port)}"]
    if settings.public_url:
        lines.append(f"Its public address is {settings.public_url}")
    elif is_wildcard(settings.host) and (home := home_network_address()):
        lines.append(f"Other devices on your network can use {http_url(home, port)}")
    lines.append(f"Games are kept in {location_of(settings.store)}")
    return "\n".join([*lines, "Press Ctrl-C to stop."])


def _own_url(host: str, port: int) -> str:
    return http_url("127.0.0.1" if is_wildcard(host) else host, port)


def _in_both_families(networks: Iterable[str]) -> Iterator[str]:
    """Each network, and its IPv6 form: a socket on `::` sees 127.0.0.1 as ::ffff:127.0.0.1."""
    for network in map(ip_network, networks):
        yield str(network)
        if network.version == 4:
            yield f"::ffff:{network.network_address}/{96 + network.prefixlen}"


class GameServer(uvicorn.Server):
    def __init__(self, app: FastAPI, when_ready: Callable[[], None] = lambda: None) -> None:
        proxies = list(_in_both_families(app.state.settings.trusted_proxies))
        config = uvicorn.Config(
            app,
            lifespan="off",  # see `serve`
            http=Connection,
            ws="none",
            log_config=None,
            access_log=False,  # paths hold invitations
            server_header=False,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=proxies,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=5 * _GRACE_SECONDS,  # a last resort: see `shutdown`
        )
        super().__init__(config)
        self._app = app
        self._when_ready = when_ready

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        """Serve within the app's lifespan. Uvicorn's would log a store's refusal as a traceback."""
        allow_many_connections()
        async with self._app.router.lifespan_context(self._app):
            await super().serve(sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        [listener] = sockets or []
        await self._accept_on(listener)
        self._when_ready()

    async def _accept_on(self, listener: socket.socket) -> None:
        self._listener, self._address = listener, listener.getsockname()[:2]
        await super().startup([listener])

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_PER_SWEEP == 0:
            self.drop_stalled_connections(time.monotonic())
        await self._listen_again_if_closed()
        return await super().on_tick(counter)

    async def _listen_again_if_closed(self) -> None:
        """Reopen the socket. On Windows, one failed accept closes it (CPython issue 93821)."""
        if self._listener.fileno() < 0:
            with suppress(CannotListen):  # the next tick tries again
                await self._accept_on(listen(*self._address))

    def drop_stalled_connections(self, now: float) -> None:
        for connection in self._connections():
            connection.drop_if_stalled(now)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """End the event streams, which uvicorn would wait for, and give the rest a short grace."""
        self._app.state.service.core.subscriptions.end_all()
        overdue = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._refuse_the_rest)
        await super().shutdown(sockets)
        overdue.cancel()
        self._refuse_the_rest()  # a second Ctrl-C cuts the grace short
        await asyncio.gather(*self.server_state.tasks, return_exceptions=True)

    def _refuse_the_rest(self) -> None:
        """Cancel the requests under way. The gate answers each with 503, and logs no fault."""
        self._app.state.stopping = True
        for connection in self._connections():
            connection.close_after_next_answer()
        for task in self.server_state.tasks:  # once those just cut off have heard of it
            asyncio.get_running_loop().call_soon(task.cancel)

    def _connections(self) -> list[Connection]:
        return [one for one in self.server_state.connections if isinstance(one, Connection)]

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Begin to stop. Uvicorn would raise the signal again, and end with the store open."""
        self.force_exit = self.should_exit
        self.should_exit = True


def allow_many_connections() -> None:
    """Raise the limit on open files, one for each connection. On some systems it is 256."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
