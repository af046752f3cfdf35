"""What to draw, worked out from a `View`."""
