"""Helping a player: what is certain, hints, the review of a game and the record of many."""
