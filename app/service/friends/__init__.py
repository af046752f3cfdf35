"""What two people do around a game: friendships, rematches, reactions and names."""
