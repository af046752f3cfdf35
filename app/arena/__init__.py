"""Measuring Hop: against shuffled fleets, and against himself."""
