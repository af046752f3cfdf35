"""Refusals. Each has a sentence for a person and a stable code for a program."""


class Refusal(Exception):
    """Something was asked that cannot be done. Nothing has changed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Malformed(Refusal):
    """The request could never be right, whatever the state of the game."""


class NotAllowed(Refusal):
    """The move is well formed, but not allowed now."""


class ImpossibleRules(Malformed):
    """Rules that cannot be played. `axis` names the one to change."""

    def __init__(self, axis: str, message: str) -> None:
        super().__init__("impossible_rules", message)
        self.axis = axis
        self.args = (axis, message)  # pickle rebuilds an exception from its args
