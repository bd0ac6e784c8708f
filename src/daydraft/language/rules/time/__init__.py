"""Dates, clock times, lengths and repeats."""
