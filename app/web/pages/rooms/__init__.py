"""Rooms: opening and joining one, the host’s projector, and members’ games."""
