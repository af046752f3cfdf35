"""A link that a phone's camera can read."""

from functools import lru_cache

import segno
from markupsafe import Markup


@lru_cache(maxsize=64)
def qr_code(link: str) -> Markup:
    code = segno.make_qr(link)
    return Markup(code.svg_inline(omitsize=True, border=3, light="#fff", svgclass=None))
