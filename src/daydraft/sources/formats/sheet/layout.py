"""Which column holds which field: by the user's options, a known program's headers, or the usual ones."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from daydraft.domain.text.messages import load_toml
from daydraft.sources.parsing.vocabulary import fold, lookup, words

FIELDS = tuple(dict.fromkeys(words("columns").values()))
CLOSING = ("status", "done", "archived", "cancelled", "resolution")
_IN_SEVERAL_COLUMNS = (*CLOSING, "tags", "depends_on")


@dataclass
class App:
    """An entry of `apps.toml`, which explains the fields."""

    name: str = ""
    signs: list[list[str]] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    ignore: list[str] = field(default_factory=list)
    strip: dict[str, str] = field(default_factory=dict)
    unit: str = ""
    events: bool = False
    any_status: bool = False
    outline: bool = False


def app_of(cells: list[str]) -> App:
    names = set(map(_name, cells))
    return next((app for app in _apps() if any(set(map(_name, sign)) <= names for sign in app.signs)), App())


def match(cells: list[str], chosen: dict[str, str]) -> dict[str, int]:
    """Fields and their columns; empty unless there is a title. A field's further columns are `field#N`."""
    names, app = [_name(cell) for cell in cells], app_of(cells)
    columns = {field: names.index(_name(name)) for field, name in chosen.items() if _name(name) in names}
    listed = [(field, _name(name)) for field, headers in app.columns.items() for name in headers]
    for field_, name in listed:
        # French Outlook heads a date and its time alike.
        free = [i for i, one in enumerate(names) if one == name and i not in columns.values()]
        if free and name not in map(_name, chosen.values()):
            columns.setdefault(field_, free[0])
    rank, ignored = {word: i for i, word in enumerate(words("columns"))}, set(map(_name, app.ignore))
    known = [(word, i) for i, cell in enumerate(cells) if names[i] not in ignored and (word := _known(cell))]
    usual = [(words("columns")[word], i) for word, i in sorted(known, key=lambda pair: rank[pair[0]])]
    repeated = [
        (field_, i) for field_, at in columns.items() for i, name in enumerate(names) if name == names[at]
    ]
    for field_, i in (*repeated, *usual):
        if i not in columns.values():
            several = field_ in columns and field_ in _IN_SEVERAL_COLUMNS
            columns.setdefault(f"{field_}#{i}" if several else field_, i)
    if "title" not in columns and "notes" in columns:
        texts = [i for word, i in known if words("columns")[word] == "notes"] or [columns["notes"]]
        columns["title"] = texts[0]
        columns.pop("notes")
        columns |= {"notes": texts[1]} if texts[1:] else {}
    return columns if "title" in columns else {}


def is_ignored(header: str, app: App) -> bool:
    return _name(header) in map(_name, app.ignore)


def _name(header: str) -> str:
    return fold(header[:200])


@cache
def _apps() -> list[App]:
    return [App(name, **entry) for name, entry in load_toml(Path(__file__).with_name("apps.toml")).items()]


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
