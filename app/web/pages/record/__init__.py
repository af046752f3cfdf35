"""A player's games and record."""
