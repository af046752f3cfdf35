"""Alerts by Web Push: `triggers` queues them, `outbox` sends them, and `push` is the protocol."""
