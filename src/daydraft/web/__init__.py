"""The HTTP API and the page in front of it."""
