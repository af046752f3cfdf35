"""Puzzles and lessons: a position, a question, and a tap for an answer."""
