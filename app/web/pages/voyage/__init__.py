"""Hop's voyage: the map, its stages, their results, and what stars unlock."""
