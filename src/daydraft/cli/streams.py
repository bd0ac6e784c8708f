"""Standard streams that survive any locale and a closed pipe."""

import codecs
import io
import os
import sys
import unicodedata

_SPELLINGS = {"·": "-", "–": "-", "—": "-", "→": "->", "…": "...", "“": '"', "”": '"', "’": "'", "✓": "*"}


def _transliterate(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    spelt = (
        _SPELLINGS.get(char) or unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode() or "?"
        for char in error.object[error.start : error.end]
    )
    return "".join(spelt), error.end


def prepare() -> None:
    """Print what the terminal's encoding lacks as its nearest ASCII, rather than fail."""
    codecs.register_error("daydraft", _transliterate)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python has None for a stream that the program was started without, as by some schedulers.
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="daydraft")


def abandon_output() -> None:
    """Give up what cannot be written. Python flushes once more on exit, and would complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
