"""The words that files use, in every language at once: a file does not say which it is in."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from daydraft.domain.text.messages import load_toml


def fold(text: str) -> str:
    """Without case, width, spaces and punctuation: `Due_Date:` is `duedate`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def lookup(table: str, text: str) -> str | None:
    """The key of `table` under which this word is listed."""
    return words(table).get(fold(text[:200])) if text else None


@cache
def words(table: str) -> dict[str, str]:
    """Each word of a table with its key, in the order listed."""
    files = sorted((Path(__file__).parent / "words").glob("*.toml"))
    tables = [load_toml(path).get(table, {}) for path in files]
    return {fold(word): key for entries in tables for key, listed in entries.items() for word in listed}


def is_blank(text: str) -> bool:
    """Empty, or one of the ways in which sheets say so."""
    return not text.strip(" -–—/?.") or lookup("marks", text) == "nothing"


def mentions(table: str, text: str) -> str | None:
    """The key of the first word of `table` that the text holds anywhere."""
    folded = fold(text[:200])
    return next((key for word, key in words(table).items() if word in folded), None)
