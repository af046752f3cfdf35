"""The named rule sets. They are data: no code behaves differently because of a name."""

from dataclasses import replace

from app.engine.rules import AFLOAT, Rules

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
}
DEFAULT_RULES = _LAKE
