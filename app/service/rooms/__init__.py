"""Rooms, where a class or a party plays rounds of races or duels."""
