"""Which column of an ordinary sheet holds which field."""

import re
import unicodedata

from daydraft.sources.parsing.vocabulary import fold, lookup, words

FIELDS = tuple(dict.fromkeys(words("columns").values()))


def match(cells: list[str], chosen: dict[str, str]) -> dict[str, int]:
    """Fields and their places; empty unless there is a title. `chosen` is the user's word on some."""
    names = [fold(cell[:200]) for cell in cells]
    columns = {field: names.index(fold(name)) for field, name in chosen.items() if fold(name) in names}
    rank = {word: place for place, word in enumerate(words("columns"))}
    known = [(word, place) for place, cell in enumerate(cells) if (word := _known(cell))]
    for word, place in sorted(known, key=lambda pair: rank[pair[0]]):
        if place not in columns.values():
            columns.setdefault(words("columns")[word], place)
    if "title" not in columns and "notes" in columns:
        texts = [place for word, place in known if words("columns")[word] == "notes"]
        columns["title"] = texts[0]
        columns.pop("notes")
        columns |= {"notes": texts[1]} if texts[1:] else {}
    return columns if "title" in columns else {}


def unit_in(header: str) -> str | None:
    """The unit that a header names, as in `Estimate (h)`, `est_minutes` or `预计用时（分钟）`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?=分钟|小时)", " ", unicodedata.normalize("NFKC", header))
    units = (lookup("units", word) for word in re.findall(r"[^\W_]+", spaced))
    return next((unit for unit in units if unit in ("seconds", "minutes", "hours", "days")), None)


def _known(cell: str) -> str | None:
    if len(cell) > 100:
        return None
    text = unicodedata.normalize("NFKC", cell)
    plain = re.sub(r"[(\[].*", "", text)
    without_unit = re.sub(r"(?i)(in)?(minutes|mins?|hours|hrs?|days|分钟|小时)$", "", fold(plain))
    if fold(text) in words("columns"):
        return fold(text)
    if unit_in(text) and lookup("columns", without_unit) in ("minutes", "start"):
        return "estimate"
    # A header in two languages, such as 任务/Task, or with a hint in brackets.
    parts = [
        fold(plain),
        *map(fold, re.findall(r"[\u3400-\u9fff]+", plain) if not plain.isascii() else ()),
    ]
    parts += [fold(plain.partition("/")[0])]
    return next((part for part in parts if part in words("columns")), None)
