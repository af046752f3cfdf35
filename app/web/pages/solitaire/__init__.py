"""Solitaire: playing a puzzle, choosing one, and typing one in."""
