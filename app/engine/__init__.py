"""The rules of the game. Pure: no web, no storage, no clock."""
