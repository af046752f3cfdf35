"""A room's results, for a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping

from app.i18n import _, current_language, pgettext
from app.i18n.language import ENGLISH
from app.i18n.nicknames import name_in_words
from app.service.rooms.standings import Showing, Standings

# An Excel that expects the other separator would start a cell here.
_FORMULA_WITHIN = re.compile(r"""([,;][\s"]*)(?=[-=+@])""")
_WORD_AND_NUMBER = re.compile(r"([^\W\d]+)\W*\d[\d\W]*")


def results_csv(standings: Standings, history: Mapping[int, Mapping[int, Showing]]) -> bytes:
    """Excel reads UTF-8 only after a byte order mark."""
    games = [pair for by_round in history.values() for pair in by_round.items()]
    duels = {round for round, game in games if game.is_duel}
    rounds = sorted({round for round, _game in games})
    header = [_("Name"), _("Place"), *([_("Duels won")] if duels else [])]
    for round in rounds:
        header += _headings(round, round in duels)

    text = io.StringIO()
    table = csv.writer(text, delimiter=_separator())
    table.writerow(header)
    for row in standings.rows:
        cells = [_as_text(row.name), row.place, *([row.duels_won] if duels else [])]
        by_round = dict(history.get(row.number, {}))
        if row.game:  # it may still be going on
            by_round[standings.room.round] = row.game
        for round in rounds:
            cells += _cells(by_round[round]) if round in by_round else [None] * 4
        table.writerow(cells)
    return text.getvalue().encode("utf-8-sig")


def _separator() -> str:
    """Where decimals are written with a comma, Excel expects semicolons."""
    return ";" if current_language().locale.number_symbols["latn"]["decimal"] == "," else ","


def _headings(round: int, is_duel: bool) -> list[str]:
    return [
        _("Round %(number)s: result", number=round),
        _("Round %(number)s: opponent", number=round)
        if is_duel
        else _("Round %(number)s: place", number=round),
        _("Round %(number)s: shots", number=round),
        _("Round %(number)s: hits", number=round),
    ]


def _cells(game: Showing) -> list[str | int | None]:
    result = game.result
    opponent = _("Hop") if game.against_hop else game.opponent and _as_text(game.opponent)
    if game.is_duel and (result.won or result.lost):
        outcome = pgettext("one game", "Won") if result.won else pgettext("one game", "Lost")
    else:
        outcome = _("Finished") if result.won else _("Not finished")
    return [outcome, opponent or game.place, result.shots, result.hits]


def _as_text(stored_name: str) -> str:
    """An apostrophe keeps a name like `=1+1`, `007` or `3/4` from being worked out."""
    name = _FORMULA_WITHIN.sub(r"\1'", name_in_words(stored_name))
    is_text = unicodedata.category(name[0]).startswith("L") and not _reads_as_a_value(name)
    return name if is_text else f"'{name}"


def _reads_as_a_value(name: str) -> bool:
    """Such as `True`, or the second Jan in a class."""
    if date := _WORD_AND_NUMBER.fullmatch(name):
        locales = ENGLISH.locale, current_language().locale
        months = (month for locale in locales for month in locale.months["format"]["wide"].values())
        word = date[1].casefold()
        return len(word) >= 3 and any(month.casefold().startswith(word) for month in months)
    return name.casefold() in ("true", "false")
