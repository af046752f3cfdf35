"""My devices: adding and removing them, the recovery code, and erasing everything."""
