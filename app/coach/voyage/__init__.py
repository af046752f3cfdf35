"""Hop's voyage: its stages, how stars are earned, and what they unlock."""
