"""Generated names in words. Each is translated whole, as an adjective may have to agree."""

from app.engine import Malformed
from app.engine.look_alikes import looks_like_any
from app.engine.messages import N_
from app.engine.nicknames import read_nickname
from app.i18n import formats
from app.i18n.language import _

_NAMES = {
    # Translators: a player's name. Keep it short and kind.
    "badger": N_("Bold Badger"),
    "bear": N_("Cosy Bear"),
    "beaver": N_("Busy Beaver"),
    "bee": N_("Buzzing Bee"),
    "butterfly": N_("Bright Butterfly"),
    "camel": N_("Calm Camel"),
    "crab": N_("Clever Crab"),
    "crane": N_("Dancing Crane"),
    "cricket": N_("Chirpy Cricket"),
    "deer": N_("Gentle Deer"),
    "dolphin": N_("Daring Dolphin"),
    "dragonfly": N_("Dazzling Dragonfly"),
    "duck": N_("Lucky Duck"),
    "eagle": N_("Eager Eagle"),
    "falcon": N_("Swift Falcon"),
    "firefly": N_("Glowing Firefly"),
    "flamingo": N_("Fancy Flamingo"),
    "fox": N_("Friendly Fox"),
    "gecko": N_("Golden Gecko"),
    "giraffe": N_("Jolly Giraffe"),
    "hare": N_("Happy Hare"),
    "hedgehog": N_("Helpful Hedgehog"),
    "heron": N_("Patient Heron"),
    "kangaroo": N_("Bouncy Kangaroo"),
    "kingfisher": N_("Keen Kingfisher"),
    "koala": N_("Kind Koala"),
    "ladybird": N_("Lively Ladybird"),
    "lion": N_("Loyal Lion"),
    "llama": N_("Laughing Llama"),
    "lobster": N_("Royal Lobster"),
    "lynx": N_("Silver Lynx"),
    "octopus": N_("Juggling Octopus"),
    "otter": N_("Brave Otter"),
    "owl": N_("Wise Owl"),
    "panda": N_("Playful Panda"),
    "parrot": N_("Merry Parrot"),
    "pelican": N_("Proud Pelican"),
    "penguin": N_("Plucky Penguin"),
    "puffin": N_("Cheery Puffin"),
    "raccoon": N_("Curious Raccoon"),
    "robin": N_("Singing Robin"),
    "salmon": N_("Leaping Salmon"),
    "seahorse": N_("Sunny Seahorse"),
    "seal": N_("Smiling Seal"),
    "squirrel": N_("Speedy Squirrel"),
    "starfish": N_("Shining Starfish"),
    "swan": N_("Graceful Swan"),
    "tiger": N_("Mighty Tiger"),
    "turtle": N_("Trusty Turtle"),
    "zebra": N_("Zippy Zebra"),
}


def require_no_nickname(typed: str) -> None:
    """Refuse a typed name that reads as a nickname, in the reader's language or in English."""
    if looks_like_any(typed.rstrip("0123456789 "), [*_NAMES.values(), *map(_, _NAMES.values())]):
        raise Malformed("name_reserved")


def name_in_words(name: str) -> str:
    """A nickname in the reader's language. A typed name stays as it is."""
    if (nickname := read_nickname(name)) is None:
        return name
    animal, number = nickname
    if number == 1:
        return _(_NAMES[animal])
    # Translators: a player's name that someone else has too, like "Brave Otter 2".
    return _("%(name)s %(number)s", name=_(_NAMES[animal]), number=formats.number(number))
