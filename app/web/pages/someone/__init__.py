"""Play someone: waiting for a stranger."""
