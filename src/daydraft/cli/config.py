"""Settings and preferences, as one list of names and values."""

import json
import re
from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.opening import open_library
from daydraft.cli.terminal import as_text, plain, report, say
from daydraft.cli.views.formatter import Formatter
from daydraft.cli.views.layout import Row, padded, widest
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import WEEKDAYS, Json
from daydraft.services import Library


def config(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME [VALUE]]", help="Without a value it is shown.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Put NAME back to its default.")] = False,
) -> None:
    """Show or change settings and preferences.

    \b
    daydraft config day_end 17:30
    daydraft config workdays mon-thu
    daydraft config holidays DE-BY
    daydraft config avoid_tags social,errands
    daydraft config preferred_slots writing=morning
    """
    typed = re.sub(r"^(set|get|show|list)\b\s*", "", as_text(arguments))
    name, value = [*re.split(r"[=\s]+", typed, maxsplit=1), ""][:2]
    name = name.replace("-", "_")
    with open_library() as library:
        fmt, values = flags.formatter_for(library), _values(library)
        if (name or reset) and name not in values:
            raise DaydraftError("invalid_input", fmt("config.unknown", name=name, names=", ".join(values)))
        if value or reset:
            fields = {name: None if reset else _read(name, value, values, fmt)}
            if name in Settings.model_fields:
                library.change_settings(fields)
            else:
                library.profile.change_preferences(fields)
            fmt, values = flags.formatter_for(library), _values(library)
    shown = {name: values[name]} if name else values
    report(shown, *_rows(shown, fmt))


def _values(library: Library) -> Json:
    # Those for single days have their own commands, `away` and `week`.
    settings = library.settings().model_dump(mode="json", exclude={"away", "day_limits"})
    return settings | library.profile.preferences().model_dump(mode="json")


def _read(name: str, text: str, values: Json, fmt: Formatter) -> object:
    if text.casefold() in flags.vocabulary("none"):
        return [] if name == "focus_events" else 0 if name in ("break_minutes", "lunch_minutes") else None
    if name.endswith("_minutes"):
        return flags.minutes(text, fmt)
    if name == "workdays":
        return _weekdays(text)
    if name in ("avoid_tags", "focus_events"):
        return flags.items([text])
    if name == "preferred_slots":
        pairs = (re.split(r"[\s=:：]+(?=[^\s=:：]+$)", item, maxsplit=1) for item in flags.items([text]))
        slots = values[name] | {topic: "".join(slot) for topic, *slot in pairs}
        return {topic: slot for topic, slot in slots.items() if slot not in flags.vocabulary("none")}
    return f"{text}:00" if name.startswith("day_") and text.isdigit() else text


def _weekdays(text: str) -> list[str]:
    days: list[str] = []
    for span in re.findall(r"[^\s,，]+", text.lower()):
        first, last = span[:3], span.rpartition("-")[2][:3]
        if first not in WEEKDAYS or last not in WEEKDAYS:
            return [span]
        twice = list[str](WEEKDAYS * 2)
        begin = twice.index(first)
        days += twice[begin : twice.index(last, begin) + 1]
    return [day for day in WEEKDAYS if day in days]


def _rows(values: Json, fmt: Formatter) -> list[Row]:
    about, width = say.entry(fmt.language, "config.about"), widest(list(values))
    rows = []
    for name, value in values.items():
        shown = (
            fmt("config.system", zone=fmt.settings.zone) if name == "timezone" and not value else _text(value)
        )
        body = plain(padded(shown, 23)).append_text(plain(f"  {about.get(name, '')}", "dim"))
        rows.append(Row(plain(f"{padded(name, width)}  ", "cyan"), body))
    return rows


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{key}={_text(inner)}" for key, inner in value.items()]
    if isinstance(value, list):
        return ",".join(map(_text, value)) or "-"
    return value if isinstance(value, str) else "-" if value is None else json.dumps(value)
