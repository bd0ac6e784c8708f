"""User-facing text and word lists, one file a language."""
