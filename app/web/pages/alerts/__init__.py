"""Alerts: switching them on and off, where they are offered, and what each says."""
