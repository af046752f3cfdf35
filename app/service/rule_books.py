"""The sets of rules that a player has named and kept."""

from typing import Any, ClassVar, NamedTuple

from app.engine import Malformed, Rules
from app.service.core import Core, Document, Player, keys
from app.service.games.games import tidy_name

MOST_KEPT = 10


class NamedRules(NamedTuple):
    name: str
    axes: dict[str, Any]

    @property
    def rules(self) -> Rules:
        return Rules.from_axes(**self.axes)

    @property
    def id(self) -> str:
        """The same for the same rules."""
        return keys.game_id_from(*self.rules.axes().items())


class RuleBook(Document):
    """The sets of rules that a player has named. Its id is the player's.

    It is deleted with the record.
    """

    kind: ClassVar[str] = "rule-book"
    kept: tuple[NamedRules, ...] = ()  # oldest first

    def merged_with(self, other: "RuleBook") -> "RuleBook":
        """Linking loses none, even where that makes more than can be added."""
        both = {each.id: each for each in (*self.kept, *other.kept)}
        return other.replace(kept=tuple(both.values()))


class NameRefused(Malformed):
    """The rules are fine, but cannot be kept by this name."""


def with_named(
    kept: tuple[NamedRules, ...], typed: str, rules: Rules, replacing: str
) -> tuple[NamedRules, ...]:
    """The kept rules with these too, unless they have no name. Raises `NameRefused`.

    Rules that are kept already get the new name. `replacing` is the id of a set that was changed.
    """
    try:
        new = NamedRules(tidy_name(typed), rules.axes())
    except Malformed as refusal:
        raise NameRefused(refusal.code, **dict(refusal.message.values)) from None
    if not new.name:
        return kept
    others = [each for each in kept if each.id not in (new.id, replacing)]
    if new.name.casefold() in (each.name.casefold() for each in others):
        raise NameRefused("rules_name_taken")
    if len(others) == len(kept) >= MOST_KEPT:
        raise NameRefused("rule_book_full", most=MOST_KEPT)
    return (*others, new)


class RuleBooks:
    def __init__(self, core: Core) -> None:
        self._documents = core.documents
        core.players.keep(RuleBook, RuleBook.merged_with)

    async def of(self, player: Player) -> tuple[NamedRules, ...]:
        book = await self._documents.get(RuleBook, player.id)
        return book.kept if book else ()

    async def name_of(self, player: Player, rules: Rules) -> str:
        """Empty unless the player has kept these rules."""
        return next((each.name for each in await self.of(player) if each.rules == rules), "")

    async def keep(self, player: Player, typed: str, rules: Rules, replacing: str = "") -> None:
        """As `with_named`."""
        await self._documents.update(
            RuleBook(id=player.id),
            lambda book: book.replace(kept=with_named(book.kept, typed, rules, replacing)),
        )

    async def delete(self, player: Player, id: str) -> None:
        def without(book: RuleBook) -> RuleBook | None:
            others = tuple(each for each in book.kept if each.id != id)
            return book.replace(kept=others) if others else None

        await self._documents.edit(RuleBook, player.id, without)
        self._documents.scrub_soon()
