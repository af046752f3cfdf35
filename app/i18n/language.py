"""The language of the request in hand, and gettext in it.

Placeholders are written `%(name)s`, as in the templates. A counted sentence has `%(num)s`.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache, wraps
from gettext import NullTranslations
from typing import NamedTuple, TypeVar, TypeVarTuple

from babel import Locale

Args = TypeVarTuple("Args")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Language:
    tag: str  # as in <html lang>
    locale: Locale
    catalogue: NullTranslations
    axes_height: int = 0  # the lake's, where its squares are named by x and y
    columns: str = ""  # the letters of the columns, where they are not Latin


ENGLISH = Language("en", Locale("en", "GB"), NullTranslations())
_current = ContextVar("language", default=ENGLISH)


def current_language() -> Language:
    return _current.get()


class speaking:
    """A context in which this is the current language. A generator would cost each request more."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def __enter__(self) -> None:
        self._token = _current.set(self._language)

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)


def _(text: str, /, **values: object) -> str:
    return _current.get().catalogue.gettext(text) % values


def ngettext(one: str, several: str, num: int, /, **values: object) -> str:
    return _current.get().catalogue.ngettext(one, several, num) % {"num": num, **values}


def pgettext(context: str, text: str, /, **values: object) -> str:
    """For a word that English uses in two senses."""
    return _current.get().catalogue.pgettext(context, text) % values


class Nn_(NamedTuple):
    """Marks a counted constant for the catalogue."""

    one: str
    several: str


def cached_by_language(
    size: int,
) -> Callable[[Callable[[*Args], Result]], Callable[[*Args], Result]]:
    """`lru_cache`, for a function whose result has words in it. It takes no keywords."""

    def decorate(function: Callable[[*Args], Result]) -> Callable[[*Args], Result]:
        cached = lru_cache(maxsize=size)(lambda _language, *args: function(*args))

        @wraps(function)
        def in_current_language(*args: *Args) -> Result:
            return cached(_current.get(), *args)

        return in_current_language

    return decorate
