"""Codes that people copy by eye: a short one to add a device, and a long one to keep."""

import hmac
import unicodedata

from app.engine.errors import Malformed

# No two look alike, and with no vowel they spell no word. docs/hosting.md has the guessing sums.
ALPHABET = "CDFHJKMNPRTWXY234679"
LINK_LENGTH = 12
RECOVERY_LENGTH = 24
_GROUP = 4
# Handwriting, and the twins of our letters on Cyrillic keyboards.
_LOOK_ALIKES = str.maketrans("ZG\u0421\u041d\u041a\u041c\u0420\u0422\u0425\u0423", "26CHKMPTXY")


def derived(secret: str, salt: str, length: int) -> str:
    """Made from a device's cookie, so that a later page can show a code that was never stored."""
    number = int.from_bytes(hmac.digest(secret.encode(), salt.encode(), "sha256"))
    base = len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(length))


def grouped(code: str) -> list[str]:
    return [code[start : start + _GROUP] for start in range(0, len(code), _GROUP)]


def read_code(typed: str) -> str:
    """In any case, with any spaces and punctuation, or at the end of its link."""
    text = unicodedata.normalize("NFKC", typed).rpartition("/link/")[2].upper()
    code = "".join(str(unicodedata.decimal(each, each)) for each in text if each.isalnum())
    code = code.translate(_LOOK_ALIKES)
    if len(code) not in (LINK_LENGTH, RECOVERY_LENGTH):
        raise Malformed("code_length", short=LINK_LENGTH, long=RECOVERY_LENGTH, given=len(code))
    if strangers := [each for each in code if each not in ALPHABET]:
        raise Malformed("code_character", character=strangers[0])
    return code
