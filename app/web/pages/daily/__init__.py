"""The daily lake: its own page, and its part of the result card."""
