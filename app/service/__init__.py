"""Live games: seats, storage, Hop's turns and change events."""
