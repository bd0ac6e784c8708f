"""Bytes as text, whichever way they were saved."""

import codecs
import re
import unicodedata

from daydraft.sources.parsing.parsed import COLOURS, Found

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 200_000
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")


def decode(data: bytes, found: Found) -> str:
    """The text with plain line ends, composed accents and no byte-order mark."""
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    encoding = marked or found.options.encoding or _wide(data)
    if encoding in (None, "utf-8") and b"BEGIN:V" in data[:200].upper():
        # Calendars fold lines by bytes, even inside a character.
        data = re.sub(rb"(\r?\n[ \t])([\x80-\xbf]+)", rb"\2\1", data)
    encoding = encoding or _guess(data, found)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = f"this is not {encoding} text; save the file as UTF-8, or name its encoding with --encoding"
        raise found.fault(data.count(b"\n", 0, error.start) + 1, cause) from None
    except (LookupError, ValueError):
        raise found.fault(None, f"{encoding!r} is not an encoding such as utf-8 or gb18030") from None
    text = COLOURS.sub("", text.replace("\ufeff", "")).rstrip("\x00\x1a")
    _refuse_binary(text[:_SAMPLE], found)
    return unicodedata.normalize("NFC", re.sub(r"\r\r\n|\r\n?", "\n", text.replace("\x00", "")))


def _refuse_binary(sample: str, found: Found) -> None:
    if len(_CONTROLS.findall(sample)) > 2 + len(sample) // 50:
        raise found.fault(None, "this is not a text file or an xlsx workbook")


def _wide(data: bytes) -> str | None:
    """UTF-16 without a mark has a zero in every other byte of its Latin letters."""
    even, odd = data[:2_000:2].count(0), data[1:2_000:2].count(0)
    if max(even, odd) > max(min(len(data), 2_000) // 10, 4 * min(even, odd), 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess(data: bytes, found: Found) -> str:
    """Detectors misjudge short lists, so the three usual encodings are told apart by their structure."""
    as_utf8 = data.decode("utf-8", "surrogateescape")
    if not re.search("[\udc80-\udcff]", as_utf8):
        return "utf-8"
    sample = b"\n".join(line for line in data.split(b"\n") if not line.isascii())[:_SAMPLE]
    _refuse_binary(data[:_SAMPLE].decode("latin-1"), found)
    if _is_damaged_utf8(sample):
        return "utf-8"
    if _is_chinese(sample):
        return "gb18030"
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if sum(run for run in runs if run > 3) < sum(runs) / 4:
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data[:_SAMPLE]).best()
    encoding = best.encoding if best else "utf-8"
    found.warn(None, "encoding", encoding=encoding)
    return encoding


def _is_damaged_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    return len(re.findall(r"[^\x00-\x7f]", text)) - damaged > 2 * damaged


def _is_chinese(sample: bytes) -> bool:
    wide = re.findall(r"[^\x00-\x7f]", sample.decode("gb18030", "replace"))
    codes = [char.encode("gb18030") for char in wide if char != "\ufffd"]
    everyday = sum(len(code) == 2 and 0xA1 <= code[0] <= 0xD7 and code[1] >= 0xA1 for code in codes)
    four_bytes = sum(len(code) == 4 for code in codes)
    return len(wide) - len(codes) <= len(wide) // 100 and everyday + four_bytes > 0.7 * len(wide)
