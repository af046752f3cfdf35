"""Each player's progress on the voyage, and the games and puzzles that its stages are."""
