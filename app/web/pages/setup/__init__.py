"""The first screen, and arranging boats."""
