"""Reasoning about a solitaire as a person does: to grade it, to make one, and to give hints."""
