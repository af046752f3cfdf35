"""Numbers and lists in plain English."""

from collections.abc import Iterable

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def spelled(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def plural(number: int, noun: str) -> str:
    return noun if number == 1 else noun + ("es" if noun.endswith("s") else "s")


def count(number: int, noun: str) -> str:
    """`1 shot`, `12 shots`."""
    return f"{number} {plural(number, noun)}"


def spelled_count(number: int, noun: str) -> str:
    """`one miss`, `two misses`."""
    return f"{spelled(number)} {plural(number, noun)}"


def listed(items: Iterable[object]) -> str:
    """`A, B and C`."""
    words = [str(item) for item in items]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
