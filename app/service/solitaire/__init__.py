"""Solitaire: its puzzles, and each player's marks on them."""
