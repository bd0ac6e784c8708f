"""Finds the cards and tasks that words refer to."""
