"""The named rule sets. They are data: no code behaves differently because of a name."""

from dataclasses import replace

from app.engine.rules import AFLOAT, Rules
from app.engine.shapes import BENDY, SEAPLANE, STRAIGHT

_LAKE = Rules()
_TURN_ABOUT = replace(_LAKE, again_on_hit=False, sinking="named")
_SALVO = replace(_TURN_ABOUT, shots=3, pooled=True, name_hits=True)

PRESETS: dict[str, Rules] = {
    "lake": _LAKE,
    "boxed": replace(_TURN_ABOUT, touching=True),
    "paper": replace(_TURN_ABOUT, name_hits=True),
    "fog": replace(_TURN_ABOUT, sinking="silent"),
    "small-boats": replace(_LAKE, fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1)),
    "little-pond": replace(_LAKE, width=6, height=6, fleet=(3, 2, 2)),
    "ten-boats": replace(_LAKE, fleet=(5, 4, 4, 3, 3, 3, 2, 2, 2, 2)),
    "salvo": _SALVO,
    "salvo-afloat": replace(_SALVO, shots=AFLOAT),
    "salvo-1950": replace(_SALVO, touching=True, fleet=(5, 4, 3, 2)),
    "islands": replace(_LAKE, islands=("C3", "D3", "C4", "H2", "G6", "H6", "G7", "H7", "B8", "E9")),
    "statki": replace(_LAKE, fleet=(5, 4, 3, 3, 2, 2, 1, 1), shapes=(BENDY,) * 4 + (STRAIGHT,) * 4),
    "batalha-naval": replace(
        _LAKE,
        width=15,
        height=15,
        fleet=(5, 4, 4, 3, 3, 3, 3, 3, 2, 2, 2, 1, 1, 1, 1),
        shapes=(STRAIGHT,) * 3 + (SEAPLANE,) * 5 + (STRAIGHT,) * 7,
    ),
}
DEFAULT_RULES = _LAKE
