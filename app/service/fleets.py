"""A fleet that many solo games share."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from app.engine.layout import Layout, read_layout_text
from app.engine.rules import Rules


class StoredFleet(BaseModel):
    """Written out in full, so that no later change to a preset or the shuffle can move it."""

    model_config = ConfigDict(frozen=True)

    axes: dict[str, Any]
    boats: str

    @classmethod
    def of(cls, rules: Rules, layout: Layout) -> "StoredFleet":
        return cls(axes=rules.axes(), boats=layout.text(rules.grid))

    @property
    def rules(self) -> Rules:
        return Rules.from_axes(**self.axes)

    @property
    def layout(self) -> Layout:
        return read_layout_text(self.rules, self.boats)
