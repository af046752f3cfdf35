"""What the boats are called. No two boats of a fleet share a name."""

from collections.abc import Callable

from app.engine.messages import N_
from app.engine.naming import boat_named
from app.engine.shapes import BENDY, STRAIGHT, Shape
from app.i18n import formats
from app.i18n.language import _, cached_by_language, ngettext

_BY_LENGTH = {
    # Translators: boats, from one square long to ten. No two may share a name.
    1: (N_("Dinghy"), N_("Kayak"), N_("Raft"), N_("Punt"), N_("Gig")),
    2: (N_("Destroyer"), N_("Tug"), N_("Launch"), N_("Yawl")),
    3: (N_("Cruiser"), N_("Submarine"), N_("Frigate"), N_("Ketch")),
    4: (N_("Battleship"), N_("Galleon"), N_("Schooner")),
    5: (N_("Carrier"), N_("Ferry"), N_("Clipper")),
    6: (N_("Steamer"), N_("Trawler")),
    7: (N_("Longship"), N_("Icebreaker")),
    8: (N_("Liner"), N_("Windjammer")),
    9: (N_("Tanker"), N_("Whaler")),
    10: (N_("Ark"), N_("Leviathan")),
}
BOAT_NAMES = [name for names in _BY_LENGTH.values() for name in names]


def boat_name(length: int, nth: int) -> str:
    """When a length's names run out, they come round again numbered."""
    choices = _BY_LENGTH[length]
    lap, index = divmod(nth, len(choices))
    name = _(choices[index])
    return f"{name} {lap + 1}" if lap else name


def seaplane_name(nth: int) -> str:
    return f"{_('Seaplane')} {nth + 1}" if nth else _("Seaplane")


@cached_by_language(256)
def boat_names(boats: tuple[Shape, ...]) -> tuple[str, ...]:
    named = (boat_named(boats, boat) for boat in range(len(boats)))
    return tuple(NAMERS[code](**dict(values)) for code, values in named)


def shape_in_words(shape: Shape) -> str:
    """For those who cannot see its picture."""
    # Translators: read aloud after a boat’s name, as are the next two.
    long = ngettext("%(num)s square long", "%(num)s squares long", shape.size)
    if shape.form in (STRAIGHT, BENDY):
        return long if shape.form == STRAIGHT else _("%(length)s, bendy", length=long)
    squares = (formats.square(f"{'ABCDE'[x]}{y + 1}") for x, y in shape.poses[0])
    return _("shaped like the squares %(squares)s", squares=formats.listed(squares))


NAMERS: dict[str, Callable[..., str]] = {"boat": boat_name, "seaplane": seaplane_name}  # by code
