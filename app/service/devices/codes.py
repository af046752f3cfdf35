"""Codes that people copy by eye: a short one to add a device, and a long one to keep.

Both are drawn evenly, and only their SHA-256 is stored. The chances of guessing one:

                              Device code (20¹² = 4.1 × 10¹⁵)    Recovery code (20²⁴ = 1.7 × 10³¹)
One address, one server       1 in 10¹⁴ in its ten minutes       1 in 10²¹ in a year
10,000 guesses a second       Of 100 open, one in 130 years      Of a million, one in 5 × 10¹³ years
A stolen store, 10¹² a second 15% in its ten minutes             Of a million, one in 500,000 years

A guessed device code gives only a question on the owner's screen. A recovery code gives the player.
"""

import hmac

from app.engine import Malformed
from app.service.core.keys import tidy_code

# No two look alike, and with no vowel they spell no word.
ALPHABET = "CDFHJKMNPRTWXY234679"
LINK_LENGTH = 12
RECOVERY_LENGTH = 24
_GROUP = 4
_HANDWRITTEN = str.maketrans("ZG", "26")


def derived(secret: str, salt: str, length: int) -> str:
    """A code made from a device's cookie, so that a later page can show it without storing it."""
    number = int.from_bytes(hmac.digest(secret.encode(), salt.encode(), "sha256"))
    base = len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(length))


def grouped(code: str) -> list[str]:
    return [code[start : start + _GROUP] for start in range(0, len(code), _GROUP)]


def read_code(typed: str) -> str:
    """The code, typed in any case, with any spaces and punctuation, or in its link."""
    code = tidy_code(typed, after="link").translate(_HANDWRITTEN)
    if len(code) not in (LINK_LENGTH, RECOVERY_LENGTH):
        raise Malformed("code_length", short=LINK_LENGTH, long=RECOVERY_LENGTH, given=len(code))
    if strangers := [each for each in code if each not in ALPHABET]:
        raise Malformed("code_character", character=strangers[0])
    return code
