"""What the two players are called."""

import unicodedata

from app.service.table import Table


def isolated(name: str) -> str:
    """Keep a right-to-left name from reordering the sentence around it."""
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name):
        return f"\u2068{name}\u2069"
    return name


def your_name(table: Table) -> str:
    if not table.one_device:
        return "You"
    return isolated(table.your_name) or f"Player {table.seat + 1}"


def their_name(table: Table) -> str:
    if table.level:
        return "Hop"
    unnamed = f"Player {2 - table.seat}" if table.one_device else "Your friend"
    return isolated(table.their_name) or unnamed


def mid_sentence(name: str) -> str:
    return "your friend" if name == "Your friend" else name
