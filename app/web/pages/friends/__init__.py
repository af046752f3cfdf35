"""Playing a friend, by link or on one device."""
