"""Choosing rules, learning them and printing them."""
