"""JSON with the line that each object starts on."""

import json
import re
from typing import Any

from daydraft.sources.parsing.parsed import ParsedSource

_GAP = re.compile(r"[\s,]*")


def objects(text: str, parsed: ParsedSource) -> list[tuple[int, dict[str, Any]]]:
    """One object, an array of them, or one a line (old Taskwarrior ends each with a comma)."""
    decoder = json.JSONDecoder(strict=False)
    place = _skip(text, 0)
    in_array = text.startswith("[", place)
    place += in_array
    line, counted, values = 1, 0, []
    while (place := _skip(text, place)) < len(text):
        line, counted = line + text.count("\n", counted, place), place
        if text[place] == ("]" if in_array else "["):
            in_array, place = not in_array, place + 1
            continue
        try:
            value, place = decoder.raw_decode(text, place)
        except json.JSONDecodeError as error:
            raise parsed.refusal(error.lineno, "bad_json", cause=error.msg) from None
        except (RecursionError, ValueError):
            raise parsed.refusal(line, "deep_json") from None
        if not isinstance(value, dict):
            raise parsed.refusal(line, "not_an_object")
        values.append((line, value))
        parsed.check_size(line, len(values))
    if in_array:
        raise parsed.refusal(text.rstrip().count("\n") + 1, "open_array")
    return values


def line_of(text: str, path: tuple[int | str, ...]) -> int:
    """The line of the value at `path` in valid JSON, or of the nearest value around it."""
    decoder = json.JSONDecoder(strict=False)
    place = _skip(text, 0)
    for step in path:
        if text[place] not in "{[":
            break
        is_object, inner, index = text[place] == "{", _skip(text, place + 1), 0
        while text[inner] not in "}]":
            key = index
            if is_object:
                key, inner = decoder.raw_decode(text, inner)
                inner = _skip(text, text.index(":", inner) + 1)
            if key == step:
                break
            inner, index = _skip(text, decoder.raw_decode(text, inner)[1]), index + 1
        else:
            break
        place = inner
    return text.count("\n", 0, place) + 1


def _skip(text: str, place: int) -> int:
    gap = _GAP.match(text, place)
    return gap.end() if gap else place
