"""What the boats are called. No two boats of a fleet share a name."""

from collections import Counter
from functools import lru_cache

_NAMES_BY_LENGTH = {
    1: ("Dinghy", "Kayak", "Raft", "Punt", "Gig"),
    2: ("Destroyer", "Tug", "Launch", "Yawl"),
    3: ("Cruiser", "Submarine", "Frigate", "Ketch"),
    4: ("Battleship", "Galleon", "Schooner"),
    5: ("Carrier", "Ferry", "Clipper"),
    6: ("Steamer", "Trawler"),
    7: ("Longship", "Icebreaker"),
    8: ("Liner", "Windjammer"),
    9: ("Tanker", "Whaler"),
    10: ("Ark", "Leviathan"),
}


@lru_cache(maxsize=256)
def boat_names(fleet: tuple[int, ...]) -> tuple[str, ...]:
    """Names in fleet order. When a length's names run out, they come round again numbered."""
    seen: Counter[int] = Counter()
    names = []
    for length in fleet:
        choices = _NAMES_BY_LENGTH[length]
        lap, index = divmod(seen[length], len(choices))
        names.append(f"{choices[index]} {lap + 1}" if lap else choices[index])
        seen[length] += 1
    return tuple(names)


def initials(name: str) -> str:
    """Short enough for a square, and still different for every boat of a fleet."""
    return name[:2] + name.partition(" ")[2]
