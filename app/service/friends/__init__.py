"""What two people do around a game: rematches, reactions, and letting others watch."""
