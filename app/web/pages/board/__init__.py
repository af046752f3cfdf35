"""The analysis board, for a game that is played on paper."""
