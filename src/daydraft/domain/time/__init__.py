"""Dates, working hours, repeats and busy time."""
