"""The text being read: its characters, phrases that patterns can search, and the messages."""

from pathlib import Path

from daydraft.domain.text.messages import Catalog

say = Catalog(Path(__file__).parent)
