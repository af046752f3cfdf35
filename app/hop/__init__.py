"""Hop, the computer opponent. He sees a chart, and never the other fleet."""

from app.hop.levels import Level, choose_volley, hide, is_quick

__all__ = ["Level", "choose_volley", "hide", "is_quick"]
