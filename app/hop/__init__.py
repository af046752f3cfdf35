"""Hop, the computer opponent. He sees a chart, and never the fleet that he is firing at."""

from app.hop.levels import (
    STYLE_BITS,
    Level,
    adviser,
    best_volley,
    choose_volley,
    hide,
    is_best_volley,
    is_quick,
    shooter,
)
from app.hop.memory import Habit, Memory, merge_memories, noticed, recall, remember
from app.hop.practice import Shooter, self_play, sink

__all__ = [
    "STYLE_BITS",
    "Habit",
    "Level",
    "Memory",
    "Shooter",
    "adviser",
    "best_volley",
    "choose_volley",
    "hide",
    "is_best_volley",
    "is_quick",
    "merge_memories",
    "noticed",
    "recall",
    "remember",
    "self_play",
    "shooter",
    "sink",
]
