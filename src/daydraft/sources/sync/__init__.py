"""Merging a source into the store, and the links that are read again."""
