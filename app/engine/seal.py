"""A commitment to a layout: it shows afterwards that the boats never moved."""

from hashlib import sha256

from app.engine.grid import Grid
from app.engine.layout import Layout


def seal_text(salt: str, layout: Layout, grid: Grid) -> str:
    """The salt keeps anyone from finding the layout by trying them all."""
    return f"{salt}:{layout.text(grid)}"


def seal_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()
