"""What every request and answer passes through. It is plain ASGI, since each tap pays for it."""
