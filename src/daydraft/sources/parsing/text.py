"""Bytes as text."""

import chardet

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
UNREADABLE = "not a text file in UTF-8, UTF-16, GB18030 or Windows-1252"


def encoding_of(data: bytes) -> str | None:
    # charset-normalizer would do too, but takes UTF-8 with a lone symbol such as ✓ for another encoding.
    return chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]


def decode(data: bytes, encoding: str | None = None) -> str | None:
    """The text without its byte-order mark, or None if the bytes are not such text."""
    name = encoding or encoding_of(data)
    try:
        return data.decode(name or "").removeprefix("\ufeff")
    except (LookupError, ValueError):
        return None
