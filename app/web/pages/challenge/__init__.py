"""Challenge a friend: making the link, taking it, and the scores side by side."""
