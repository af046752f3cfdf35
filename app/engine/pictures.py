"""Reading a boat's entry in the rules' `shapes`, as people write it."""

import re
import unicodedata
from functools import lru_cache

from app.engine.errors import ImpossibleRules
from app.engine.messages import Message, Value
from app.engine.shapes import (
    BENDY,
    CORNER_STEPS,
    SIDE_STEPS,
    STRAIGHT,
    Shape,
    cells_in,
    extent,
    is_joined,
    picture_of,
    pose_of,
)

LONGEST_BENDY = 5
PICTURE_SIDE = 5

_BETWEEN_ROWS = re.compile(r"\s*/\s*|\s*\n\s*")  # a new line parts rows too
_LOOK_ALIKES = str.maketrans("×\u0445", "xx")  # the second is the Cyrillic letter


@lru_cache(maxsize=512)
def read_shape(text: str, size: int, boat: Message) -> tuple[str, Shape]:
    """The entry in its tidy form, and the shape that it gives a boat of this size.

    Raises `ImpossibleRules`, which names `boat`.
    """

    def refusal(reason: str, **values: Value) -> ImpossibleRules:
        return ImpossibleRules("shapes", reason, boat=boat, **values)

    plain = unicodedata.normalize("NFKC", text).strip().lower().translate(_LOOK_ALIKES)
    word = "".join(_BETWEEN_ROWS.sub("/", plain).split())
    if word == STRAIGHT:
        return word, Shape(size)
    if word == BENDY:
        if size > LONGEST_BENDY:
            raise refusal("bendy_too_long", most=LONGEST_BENDY)
        return word, Shape.bendy(size)
    if "x" not in word or set(word) - set("x./"):
        raise refusal("unknown_shape")
    pose = pose_of(cells_in(word))
    if max(extent(pose)) > PICTURE_SIDE:
        raise refusal("picture_too_large", most=PICTURE_SIDE)
    if len(pose) != size:
        raise refusal("picture_disagrees", given=len(pose), size=size)
    if not is_joined(pose, SIDE_STEPS + CORNER_STEPS):
        raise refusal("picture_not_joined")
    return picture_of(pose), Shape.of(pose)
