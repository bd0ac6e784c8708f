"""Markdown checklists: `lines` reads a note, `vault` a folder's settings, and `daily` daily notes."""

from pathlib import PurePath

from daydraft.sources.formats.markdown.daily import NoteDates
from daydraft.sources.formats.markdown.lines import CHECKBOX, EMOJI, Note, read_note
from daydraft.sources.parsing.parsed import ParsedSource

__all__ = ["CHECKBOX", "EMOJI", "read"]


def read(text: str, parsed: ParsedSource) -> None:
    path = PurePath(parsed.name).as_posix()
    read_note(text, Note(day=NoteDates([path], parsed).of(path)), parsed)
    parsed.items = [item for item in parsed.items if not item.cancelled]
