"""From a `Message` to a whole sentence."""

from collections.abc import Callable
from typing import Any

from app.engine import Message
from app.engine.messages import Value
from app.i18n import coaching, formats, refusals, solitaire, voyage
from app.i18n.boats import NAMERS
from app.i18n.language import ENGLISH, Nn_, _, ngettext, speaking

SENTENCES: dict[str, str | Nn_] = (
    refusals.SENTENCES | coaching.SENTENCES | solitaire.SENTENCES | voyage.SENTENCES
)
_FORMATS: dict[str, Callable[..., str]] = {
    **NAMERS,
    "chance": formats.chance,
    "square": formats.square,
    "squares": lambda names: formats.listed(map(formats.square, names)),
    "text": lambda text: text,  # a hint that was stored as English, in format 1
}


def say(message: Message) -> str:
    values: dict[str, Any] = dict(message.values)
    if message.code in _FORMATS:
        return _FORMATS[message.code](**values)
    sentence = SENTENCES[message.code]
    words = {name: _in_words(value) for name, value in values.items()}
    if isinstance(sentence, Nn_):
        return ngettext(sentence.one, sentence.several, values["num"], **words)
    return _(sentence, **words)


def in_english(message: Message) -> str:
    """For programs and the command line."""
    with speaking(ENGLISH):
        return say(message)


def _in_words(value: Value) -> str:
    if isinstance(value, Message):
        return say(value)
    if isinstance(value, tuple):
        return formats.listed(map(_in_words, value))
    if isinstance(value, str):
        return value
    return formats.number(value, decimals=isinstance(value, float))
