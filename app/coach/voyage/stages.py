"""The voyage, as data. After a change, run `python -m tests.benchmarks.voyage`."""

from dataclasses import replace
from functools import partial

from app.coach.slips import Slip
from app.coach.solitaire.grades import SolitaireGrade
from app.coach.voyage.model import Battle, Chapter, Goal, Hunt, Reward, Riddle, Stage
from app.engine import PRESETS, Rules
from app.engine.messages import N_
from app.engine.shapes import BENDY, SEAPLANE, STRAIGHT
from app.hop import Level

_hits, _room, _odds = (partial(Goal, s) for s in (Slip.LEFT_HIT, Slip.NO_ROOM, Slip.POOR_ODDS))
_all, _marks = partial(Goal, Slip.ANY), partial(Goal, Slip.WRONG_BOAT)
_IN_THE_MIDDLE = "C3,D3,E3,F3,G3;C5,D5,E5,F5;C7,D7,E7;H5,H6,H7;E9,F9"
_UNSHOWN = Rules(7, 7, (4, 3, 2), again_on_hit=False, sinking="named")

_GARDEN_POND = (
    Stage(
        "neighbours",
        N_("Follow a hit"),
        N_("After a hit, the rest of the boat is right beside it."),
        "..... ..*.. .*x*. ..*..",
        Hunt(Rules(6, 6, (4, 3, 3)), volleys=34),
        (_hits(4), _hits(1)),
        practises=Slip.LEFT_HIT,
    ),
    Stage(
        "wrecks",
        N_("Lily pads"),
        N_("Boats never touch, so skip the water round a wreck."),
        "~~~~* AAA~* ~~~~* .....",
        Hunt(Rules(7, 7, (4, 3, 3, 2, 2)), volleys=44),
        (_hits(3), _room(0)),
        practises=Slip.NO_ROOM,
    ),
    Stage(
        "checkerboard",
        N_("The checkerboard"),
        N_("Every boat covers two squares, so hunt on every second one."),
        "*.*.* .*.*. *.*.* .*.*.",
        Hunt(Rules(6, 6, (2, 2, 2)), volleys=33),
        (Goal(Slip.OFF_COLOUR, 3), _hits(3)),
        practises=Slip.OFF_COLOUR,
    ),
    Stage(
        "first-battle",
        N_("Hop fires back"),
        N_("Now you have boats too. Sink Hop’s before he sinks yours!"),
        "aaa.o ..... o..b. ...b.",
        Battle(PRESETS["little-pond"], Level.GENTLE, set_up=False),
        (_hits(1), _all(4)),
    ),
    Stage(
        "islands",
        N_("Islands"),
        N_("No boat lies on an island, but one may hide right beside it."),
        ".##a. ..#a. ...a. #....",
        Hunt(Rules(7, 7, (3, 3, 2, 2), islands=("C2", "C3", "D3", "F5", "B6", "F6")), volleys=32),
        (_room(2), _all(6)),
    ),
    Stage(
        "lines",
        N_("Two in a row"),
        N_("Two hits in a row show which way the boat lies. Try its ends."),
        "..... *xx*. ..... .....",
        Battle(Rules(7, 7, (5, 4, 4)), Level.EASY),
        (_hits(2), _room(1)),
    ),
)

_RIVER = (
    Stage(
        "room",
        N_("No room"),
        N_("A long boat cannot squeeze into a short gap, so leave the gaps alone."),
        "~#~~# #~#~~ ..*.. #~#~#",
        Hunt(
            Rules(8, 8, (5, 4, 4), islands=("C1", "F2", "B3", "D4", "H4", "F6", "A6", "C7")),
            volleys=27,
        ),
        (_room(1), _all(4)),
        practises=Slip.NO_ROOM,
    ),
    Stage(
        "first-puzzle",
        N_("Count the boats"),
        N_("No shots this time! Each number counts the boat squares in its line."),
        "",
        Riddle(SolitaireGrade.FIRST),
        (_marks(2), _marks(0)),
    ),
    Stage(
        "open-water",
        N_("Open water"),
        N_("Boats fit in the most ways where the water is wide open."),
        "o.... ...*. .o.*. o....",
        Hunt(Rules(8, 8, (5, 4, 3)), volleys=28),
        (_odds(5), _all(3)),
        practises=Slip.POOR_ODDS,
    ),
    Stage(
        "hiding",
        N_("Hide and seek"),
        N_("A good hunter tries the middle first, so hide along the shore."),
        "aaa.. ..o.b .o.ob .....",
        Battle(PRESETS["lake"], Level.EASY, boats=_IN_THE_MIDDLE),
        (Goal(Slip.EASY_TO_FIND), _hits(1)),
    ),
    Stage(
        "touching",
        N_("Side by side"),
        N_("Here boats may touch, so two hits in a row may be two boats."),
        ".a... .ab.. .ab.. .....",
        Hunt(replace(_UNSHOWN, fleet=(4, 3, 3, 2), touching=True), volleys=35),
        (_hits(2), _all(5)),
    ),
    Stage(
        "wide-net",
        N_("A wider net"),
        N_("Once the shortest boat is sunk, every third square is enough."),
        "*..*. .*..* ..*.. *..*.",
        Battle(PRESETS["islands"], Level.MEDIUM),
        (_room(1), _all(8)),
    ),
)

_MISTY_MARSH = (
    Stage(
        "bends",
        N_("Bendy boats"),
        N_("These boats can bend, so try round the corner too."),
        ".aa.. ..a.. ..aa. .....",
        Hunt(Rules(7, 7, (5, 4, 3), shapes=(BENDY,) * 3), volleys=30),
        (_hits(1), _all(5)),
    ),
    Stage(
        "named-hits",
        N_("Named Hits"),
        N_("Each hit names its boat, so you know how long it is."),
        "..... oxx** ..... .....",
        Hunt(replace(_UNSHOWN, width=8, height=8, fleet=(5, 4, 3, 2), name_hits=True), volleys=35),
        (_room(1), _all(6)),
    ),
    Stage(
        "easy-puzzle",
        N_("What is left?"),
        N_("Tick off the boats that you find. Those that are left tell you the rest."),
        "",
        Riddle(SolitaireGrade.EASY),
        (_marks(2), _marks(0)),
    ),
    Stage(
        "fog",
        N_("Fog"),
        N_("Nobody says when a boat sinks. A miss at each end is your proof."),
        "..... oxxxo ..... .....",
        Hunt(replace(_UNSHOWN, sinking="silent"), volleys=32),
        (_room(2), _all(6)),
    ),
    Stage(
        "two-shots",
        N_("Two at once"),
        N_("Aim two shots and then fire. Keep them apart while you hunt."),
        "..... .*... ...*. .....",
        Hunt(Rules(7, 7, (4, 3, 3, 2), shots=2, again_on_hit=False), volleys=15),
        (_room(1), _all(2)),
    ),
    Stage(
        "big-first",
        N_("Big ones first"),
        N_("Hunt the big boats first. Their wrecks leave the tiny ones less room."),
        "AAAA~ ~~~~~ ...b. .c...",
        Battle(Rules(8, 8, (4, 3, 2, 2, 1, 1, 1)), Level.HARD),
        (_room(1), _all(8)),
    ),
)

_OPEN_SEA = (
    Stage(
        "seaplanes",
        N_("Seaplanes"),
        N_("A seaplane’s squares meet at their corners, so try there too."),
        "..... ..a.. .a.a. .....",
        Hunt(Rules(8, 8, (4, 3, 3, 3), shapes=(STRAIGHT, *[SEAPLANE] * 3)), volleys=42),
        (_room(2), _all(7)),
    ),
    Stage(
        "which-one",
        N_("Which one hit?"),
        N_("You hear which boats were hit, but not by which shot. Test one of the two."),
        "..... .?*.. ...?. .....",
        Hunt(replace(_UNSHOWN, shots=2, pooled=True, name_hits=True), volleys=16),
        (_room(2), _all(3)),
        practises=Slip.WEAK_VOLLEY,
    ),
    Stage(
        "medium-puzzle",
        N_("Where can it lie?"),
        N_("Try every place for the longest boat, and mark what they all share."),
        "",
        Riddle(SolitaireGrade.MEDIUM),
        (_marks(2), _marks(0)),
    ),
    Stage(
        "salvo",
        N_("Salvo"),
        N_("Three shots a turn! The assistant, under Pencil, marks what is certain."),
        "?.... ..?.. ....? .....",
        Battle(PRESETS["salvo"], Level.EASY),
        (_room(2), _all(5)),
    ),
    Stage(
        "fleet-salvo",
        N_("Fleet Salvo"),
        N_("Each boat afloat gives a shot, so every sinking takes one away."),
        "aaa.* ....* bb... ...CC",
        Battle(PRESETS["salvo-afloat"], Level.MEDIUM),
        (_room(2), _all(4)),
    ),
    Stage(
        "master",
        N_("The last battle"),
        N_("Master can learn your habits, so hide where you have not hidden before."),
        "....a .o..a ..o.a bb...",
        Battle(PRESETS["lake"], Level.MASTER),
        (_hits(1), _all(6)),
    ),
)

CHAPTERS = (
    Chapter(N_("The garden pond"), "pond", _GARDEN_POND),
    Chapter(N_("The river"), "river", _RIVER),
    Chapter(N_("The misty marsh"), "marsh", _MISTY_MARSH),
    Chapter(N_("The open sea"), "sea", _OPEN_SEA),
)
STAGES = tuple(stage for chapter in CHAPTERS for stage in chapter.stages)

REWARDS = (
    Reward("hat", "straw", N_("Straw hat"), 2),
    Reward("flag", "pennant", N_("Red flag"), 5),
    Reward("paint", "cherry", N_("Cherry paint"), 8),
    Reward("scenery", "pond", N_("The garden pond"), 11),
    Reward("hat", "party", N_("Party hat"), 15),
    Reward("flag", "stripes", N_("Striped flag"), 19),
    Reward("scenery", "river", N_("The river"), 23),
    Reward("paint", "mint", N_("Mint paint"), 28),
    Reward("hat", "toadstool", N_("Toadstool"), 33),
    Reward("scenery", "marsh", N_("The misty marsh"), 38),
    Reward("flag", "frog", N_("Frog flag"), 44),
    Reward("scenery", "sea", N_("The open sea"), 50),
    Reward("hat", "wizard", N_("Wizard’s hat"), 57),
    Reward("paint", "gold", N_("Gold paint"), 66),
)
