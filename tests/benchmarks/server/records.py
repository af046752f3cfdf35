"""Does a long record cost more? The pages of a player with 5,000 games, over one with 500."""

import time
from random import Random
from typing import NamedTuple

import httpx

from app.engine.presets import DEFAULT_RULES
from app.hop import Level
from app.service.core import Player, keys
from app.service.core.batches import transact_each
from app.service.games.games import new_seat
from app.service.games.match import Match
from app.service.service import Service
from tests.benchmarks.server.gauges import (
    MB,
    Row,
    Tally,
    game_server,
    new_store,
    part,
    resident_bytes,
    sized,
)
from tests.benchmarks.server.wire import Answer, Wire, cookie_of

SHORT, LONG = 500, 5_000  # games
MOST_RATIO = 1.5
_UNFINISHED_EVERY = 8  # so that even the short record fills a page with games under way
_DIFFERENT_GAMES = 24


class Veteran(NamedTuple):
    cookie: str
    last_win: str  # a game's id


@part
async def records() -> list[Row]:
    with new_store() as store:
        players = [await store_record(store, sized(size, size // 50)) for size in (LONG, SHORT)]
        with game_server(store) as server:
            rows = []
            for name, path in (
                ("The end screen", "/games/{}"),
                ("My games", "/games"),
                ("My record", "/record"),
            ):
                long, short = tallies = Tally(server), Tally(server)
                for turn in range(sized(11, 2)):
                    for player, tally in zip(players, tallies, strict=True):
                        loads = _load(server.port, path.format(player.last_win), player.cookie)
                        await (tally.add(loads) if turn else loads)  # the first only warms up
                rows.append(
                    long.against(short, f"{name}: CPU at {LONG:,} games over {SHORT}", MOST_RATIO)
                )
    return rows


@part
async def download() -> list[Row]:
    with new_store() as store:
        veteran = await store_record(store, games := sized(LONG, 50))
        with game_server(store) as server:
            async with httpx.AsyncClient(base_url=server.url, trust_env=False) as client:
                before, began, sizes = resident_bytes(server), time.monotonic(), []
                headers, most = {"Cookie": veteran.cookie}, 0
                async with client.stream("GET", "/games.json", headers=headers) as answer:
                    async for chunk in answer.aiter_bytes():
                        sizes.append((time.monotonic() - began, len(chunk)))
                        most = max(most, resident_bytes(server))
    size = sum(length for _, length in sizes)
    detail = f"{size / MB:.0f} MB in {sizes[-1][0]:.1f} s"
    return [
        Row(f"The first of {games:,} games arrives after", 1000 * sizes[1][0], "ms", None, detail),
        Row("The server's growth in memory / the file's size", (most - before) / size, "×", 0.25),
    ]


async def _load(port: int, path: str, cookie: str) -> list[Answer]:
    async with Wire(port) as wire:
        return [await wire.open(path, cookie) for _ in range(40)]


async def store_record(store: str, games: int) -> Veteran:
    """A player with this many games against Hop. Through a server, it would take an hour."""
    service, player = Service(store), Player.of(keys.new_secret())
    await service.start()
    samples = [await _win(service, player, Random(seed)) for seed in range(_DIFFERENT_GAMES)]
    begun = await _battle(service, player, Level.EASY)
    matches = [
        (samples[n % len(samples)] if n % _UNFINISHED_EVERY else begun)._replace(
            id=keys.new_game_id()
        )
        for n in range(games)
    ]
    service._cache.events._followers.clear()  # or the server would start with a backlog
    await transact_each(service.core.documents, matches, service._cache.write)
    await service.close()
    last_win = next(match.id for match in reversed(matches) if match.game.winner == 0)
    return Veteran(cookie_of(player.secret), last_win)


async def _battle(service: Service, player: Player, level: Level) -> Match:
    layout = await service.dealer.shuffle(DEFAULT_RULES)
    return await service.games.hop_match(new_seat(player.id), DEFAULT_RULES, level, 0, layout)


async def _win(service: Service, player: Player, rng: Random) -> Match:
    """A reviewed game that the player won after some misses, none of which Hop made use of."""
    match = await _battle(service, player, rng.choice([Level.EASY, Level.MEDIUM]))
    game, squares = match.game, range(DEFAULT_RULES.width * DEFAULT_RULES.height)
    mine, hops = ([s for s in squares if not lake.occupied >> s & 1] for lake in game.layouts)
    for my_miss, hops_miss in zip(hops[: rng.randrange(15, 45)], mine, strict=False):
        game = game.fire(0, [my_miss]).fire(1, [hops_miss])
    for square in set(squares) - set(hops):
        game = game.fire(0, [square])
    return match.with_game(game).with_marks(0, skill=rng.randrange(101))
