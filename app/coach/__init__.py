"""Helping a player: what is certain, hints, the review of a game, and practice.

It answers with messages. `app.i18n.coaching` has their sentences.
"""
