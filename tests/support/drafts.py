"""A server whose catalogues are English in other alphabets, so that tests need no real wording.

python -m tests.support.drafts serve
"""

import re
import sys
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from app.i18n import catalogues

COMMAND = (sys.executable, "-m", "tests.support.drafts")
_ALPHABETS = {
    "ar": "ابصدةفغهيجكلمنوحقرستعظثخىز",
    "de": "αβψδεφγηιξκλμνοπθρστυϐωχϋζ",
    "ru": "абцдефгхийклмнопщрстувшжыз",
}
_WORD_OR_SYNTAX = re.compile(r"%\(\w+\)\w|<[^>]+>|&\w+;|(?P<word>[A-Za-z]+)")


def drafted(tag, text):
    alphabet = _ALPHABETS[tag]
    letters = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), alphabet + alphabet.upper())
    return _WORD_OR_SYNTAX.sub(
        lambda found: (found["word"] or "").translate(letters) or found[0], text
    )


def draft(tag):
    from tests.support.catalogues import updated

    catalogue = updated(tag)
    for entry in filter(lambda entry: entry.id, catalogue):
        text = drafted(tag, catalogues.forms(entry.id)[-1])
        entry.string = (text,) * catalogue.num_plurals if entry.pluralizable else text
    return catalogue


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        catalogues.LOCALES, catalogues.TAGS = Path(folder), ("en", *_ALPHABETS)
        from app import cli
        from tests.support.catalogues import write

        for tag in _ALPHABETS:
            write(tag, draft(tag))
        sys.exit(cli.main())
