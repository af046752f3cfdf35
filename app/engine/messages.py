"""Something to be said, as a code and its values. `app.i18n` has the sentences."""

from typing import Any, NamedTuple, TypeAlias

Value: TypeAlias = "int | float | str | Message | tuple[Value, ...]"  # a tuple is said as a list


class Message(NamedTuple):
    """Make one with `message`. A code that has been stored is kept for good."""

    code: str
    values: tuple[tuple[str, Value], ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "values": {name: _dump(value) for name, value in self.values}}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Message":
        return message(data["code"], **{name: _load(v) for name, v in data["values"].items()})


def message(code: str, /, **values: Value) -> Message:
    return Message(code, tuple(values.items()))


def square_named(name: str) -> Message:
    """From its Latin name. A language may letter the columns in its own alphabet."""
    return message("square", name=name)


def chance_of(share: float) -> Message:
    return message("chance", share=share)


def _dump(value: Value) -> object:
    if isinstance(value, Message):
        return value.to_json()
    return [_dump(item) for item in value] if isinstance(value, tuple) else value


def _load(data: Any) -> Value:
    if isinstance(data, dict):
        return Message.from_json(data)
    return tuple(map(_load, data)) if isinstance(data, list) else data


def N_(text: str) -> str:
    """Marks a constant for the catalogue. `_` translates it when it is used."""
    return text
