"""Words in the reader's language. Below this layer there are only codes and values."""

from app.engine.messages import N_
from app.i18n.language import (
    ENGLISH,
    Language,
    _,
    cached_by_language,
    current_language,
    ngettext,
    pgettext,
    speaking,
)
from app.i18n.sentences import in_english, say

__all__ = [
    "ENGLISH",
    "N_",
    "Language",
    "_",
    "cached_by_language",
    "current_language",
    "in_english",
    "ngettext",
    "pgettext",
    "say",
    "speaking",
]
