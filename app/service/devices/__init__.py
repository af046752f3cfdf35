"""One player on several devices, with no account."""
