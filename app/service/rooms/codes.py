"""The short code of a room, which people copy from across a classroom."""

import secrets
import unicodedata

# No two look alike, and without vowels they spell nothing.
ALPHABET = "CDFHJKMNPRTVWX34679"
LENGTH = 6
_LOOK_ALIKES = str.maketrans(
    "\u0421\u041d\u041a\u041c\u0420\u0422\u0425\u0397\u039a\u039c\u039d\u03a1\u03a4\u03a7",
    "CHKMPTXHKMNPTX",
)  # from Cyrillic and Greek keyboards


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read_code(typed: str) -> str | None:
    """In any case, with any spaces or dashes, or as a whole link. None if it can be no code."""
    last_part = unicodedata.normalize("NFKC", typed).strip().rstrip("/").rpartition("/")[2]
    signs = (str(unicodedata.decimal(sign, sign)) for sign in last_part.upper() if sign.isalnum())
    code = "".join(signs).translate(_LOOK_ALIKES)
    return code if len(code) == LENGTH and set(code) <= set(ALPHABET) else None
