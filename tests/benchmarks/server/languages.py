"""What a tap costs in each language."""

from app.i18n.catalogues import TAGS
from tests.benchmarks.server.gauges import KB, Row, Tally, game_server, part, sized
from tests.benchmarks.server.tabs import Tab, whole_games
from tests.benchmarks.server.wire import Wire

ROUNDS = 40
WARM_UP_ROUNDS = 20
GAMES_IN_A_ROUND = 3


@part
async def languages() -> list[Row]:
    """One server speaks them all by turns, so they compete for its caches."""
    with game_server() as server:
        for rounds in (WARM_UP_ROUNDS, ROUNDS):
            tallies = {tag: Tally(server) for tag in TAGS}
            for _ in range(sized(rounds, 1)):
                for tag, tally in tallies.items():
                    async with Wire(server.port, language=tag) as wire:
                        games = range(sized(GAMES_IN_A_ROUND, 1))
                        tabs = [await Tab.against_hop(wire, "medium") for _ in games]
                        await tally.add(whole_games(tabs))
    worst = max(TAGS[1:] or TAGS, key=lambda tag: tallies[tag].microseconds)
    answers = [answer for tally in tallies.values() for answer in tally.answers]
    largest = max(answer.size for answer in answers if not answer.is_end_screen)
    measure = f"CPU for a tap in the costliest language ({worst}) / in English"
    return [
        tallies[worst].against(tallies["en"], measure, 1.1),
        Row("Largest answer to a tap in any language, as sent", largest / KB, "KB", 3),
    ]
