"""The languages on offer: English, and one for each file in locales/.

The .po files are read as they are, so there is nothing to compile.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from gettext import GNUTranslations, c2py
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from app.i18n.language import ENGLISH, Language

LOCALES = Path(__file__).with_name("locales")
TAGS = (ENGLISH.tag, *sorted(path.stem.replace("_", "-") for path in LOCALES.glob("*.po")))

COLUMNS = {"ru": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭ"}
_PLACEHOLDER = re.compile(r"%\(\w+\)[sd]")
_MARKUP = re.compile(r'<[^<>]*>|&#?\w+;|[<>"]')
_INNERMOST_ELEMENT = re.compile(r"<(\w+)[^<>]*></\1>")


def locale_of(tag: str) -> Locale:
    return ENGLISH.locale if tag == ENGLISH.tag else Locale.parse(tag, sep="-")


@cache
def own_name(tag: str) -> str:
    """`Deutsch`, as it would start a line."""
    name = Locale.parse(tag, sep="-").display_name or tag
    return name[0].upper() + name[1:]


def path_of(tag: str) -> Path:
    return LOCALES / f"{tag.replace('-', '_')}.po"


def read_catalogue(tag: str) -> Catalog:
    with path_of(tag).open("rb") as file:
        return read_po(file, abort_invalid=True)


@cache
def load(tag: str) -> Language:
    """Too slow for the event loop, the first time."""
    return language_from(tag, read_catalogue(tag))


def language_from(tag: str, catalogue: Catalog) -> Language:
    """An entry with a fault is said in English, so that it cannot break a page."""
    for entry in list(catalogue):
        if entry.id and any(faults(entry, catalogue)):
            catalogue.delete(entry.id, entry.context)
    compiled = BytesIO()
    write_mo(compiled, catalogue)
    translations = GNUTranslations(BytesIO(compiled.getvalue()))
    return Language(tag, locale_of(tag), translations, columns=COLUMNS.get(tag, ""))


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """An entry's English or its translation, whether or not it has plurals."""
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def faults(entry: Message, catalogue: Catalog) -> Iterator[str]:
    english, translated = forms(entry.id), forms(entry.string)
    if not all(text.strip() for text in translated):
        yield "not translated"
        return
    if entry.fuzzy:
        yield "marked as needing work"
    if len(translated) != (wanted := catalogue.num_plurals if entry.pluralizable else 1):
        yield f"needs {wanted} forms"
        return
    placeholders = set(_PLACEHOLDER.findall(" ".join(english)))
    for index, text in enumerate(translated):
        needed = set(_PLACEHOLDER.findall(english[-1]))
        if entry.pluralizable and len(numbers_by_form(catalogue.plural_expr)[index]) == 1:
            needed -= {"%(num)s", "%(num)d"}
        allowed = placeholders | {"%(num)s"} if entry.pluralizable else placeholders
        yield from _placeholder_faults(text, needed, allowed)
        yield from _markup_faults(text, english[-1])


@cache
def numbers_by_form(plural_rule: str) -> dict[int, list[int]]:
    form_of: Callable[[int], int] = c2py(plural_rule)
    return {form: [n for n in range(200) if form_of(n) == form] for form in range(6)}


def _placeholder_faults(text: str, needed: set[str], allowed: set[str]) -> Iterator[str]:
    found = set(_PLACEHOLDER.findall(text.replace("%%", "")))
    yield from (f"lacks {name}" for name in sorted(needed - found))
    yield from (f"has an unknown {name}" for name in sorted(found - allowed))
    if "%" in _PLACEHOLDER.sub("", text.replace("%%", "")):
        yield "has a lone %: write %%"


def _markup_faults(text: str, english: str) -> Iterator[str]:
    """Templates trust a translation as markup, even inside an attribute."""
    found, wanted = _MARKUP.findall(text), _MARKUP.findall(english)
    if Counter(found) != Counter(wanted):
        yield 'must have the same tags as the English, and no other < > or "'
    elif _unpaired(found) != _unpaired(wanted):
        yield "has its tags out of order"


def _unpaired(markup: list[str]) -> str:
    tags, removed = "".join(part for part in markup if part.startswith("<")), 1
    while removed:
        tags, removed = _INNERMOST_ELEMENT.subn("", tags)
    return tags
