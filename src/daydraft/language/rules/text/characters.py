"""The characters that patterns see: folded text, with one private-use symbol for each time or name."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from daydraft.domain.text.messages import load_toml

HAN = re.compile(r"[\u3400-\u9fff]")
SYMBOLS = {k: chr(0xE000 + n) for n, k in enumerate(["DATE", "CLOCK", "SPAN", "SLOT", "LENGTH", "REPEAT"])}
NAME = "\ue006"
_PUNCTUATION = {"’": "'", "‘": "'", "“": '"', "”": '"', "「": '"', "」": '"', "–": "-", "—": "-"}


def fold(text: str) -> str:
    """Lower case, half width and simplified, character for character."""
    return text.lower() if text.isascii() else "".join(map(_fold, text))


@lru_cache(maxsize=4_096)
def _fold(char: str) -> str:
    if "\ue000" <= char <= NAME:
        return "\ufffd"
    chinese = load_toml(Path(__file__).with_name("traditional.toml"))
    if (at := chinese["traditional"].find(char)) >= 0:
        return str(chinese["simplified"][at])
    folded = _PUNCTUATION.get(char) or unicodedata.normalize("NFKC", char).lower()
    return folded if len(folded) == 1 else char
