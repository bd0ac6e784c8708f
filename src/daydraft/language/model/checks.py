"""From a model's answer to a reading. The one check made here is that each quote is the user's own words.

`domain/actions/operations.py` makes the others, on whatever operations it is given.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import ValidationError

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.errors import from_validation
from daydraft.domain.models.operations import Limit, Operation, Pick, Prefer, Reserve
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json, compact
from daydraft.domain.text.lines import one_line
from daydraft.language.model.exchange import Answer, Checked, Mode, Prompt
from daydraft.language.model.format_1 import upgraded
from daydraft.language.model.schemas import OPERATIONS

MOST_ITEMS = 60
MOST_PROBLEMS = 8
_REPLY_WIDTH = 2_000
_BY_NAME = {name: kind for kind in OPERATIONS for name in get_args(kind.model_fields["op"].annotation)}


def check_answer(answer: Answer, editor: DraftEditor, mode: Mode, text: str) -> Checked:
    """Keep the valid part of an answer. Each operation that is refused gets a notice with its clause."""
    if answer.data is None:
        return Checked(problems=[answer.failure or "it only asked for more lookups"])
    data, problems = upgraded(answer.data), list[str]()
    reply = data.get("reply")
    reading = Reading(engine="model", reply=one_line(reply, _REPLY_WIDTH) if isinstance(reply, str) else "")
    for item in _items(data, "operations", problems):
        quote = one_line(str(item.get("quote", item.get("op", "?"))), 200)
        try:
            operation = _operation(item)
            cause = _objection(operation, editor, mode, text)
        except ValueError as error:
            detail = from_validation(error) if isinstance(error, ValidationError) else error
            cause = editor.say("refused.invalid", cause=one_line(str(detail), 160))
        if cause:
            message = editor.say("refused.clause", quote=quote, cause=cause)
            reading.notices.append(Notice(code="not_understood", message=message))
            problems.append(message)
        else:
            reading.edits.append(operation)  # type: ignore[arg-type]
    if mode != "ask":
        picks, reading.skips = (list(_picks(data, name, problems)) for name in ("picks", "skips"))
        # In a revision, and from a model that says nothing else, an empty list is no choice.
        chose_none = mode == "plan" and data.get("picks") == [] and (reading.edits or reading.skips)
        reading.picks = picks if picks or chose_none else None
    idle = (
        mode == "plan"
        and data.get("picks") == []
        and not (editor.candidates and editor.draft.available(editor.now))
    )
    if not (reading.edits or reading.picks or reading.skips or reading.reply or idle):
        return Checked(problems=problems[:MOST_PROBLEMS] or ["the answer holds nothing usable"])
    return Checked(reading=reading, problems=problems[:MOST_PROBLEMS])


def is_quoted(quote: str, source: str) -> bool:
    """Whether a quote stands in a text. Case, spacing and punctuation may differ, and "…" may skip words."""
    pieces = [letters for piece in re.split(r"\.{3,}|…", quote) if (letters := _letters(piece))]
    if not pieces:
        return bool(quote.strip()) and quote.strip() in source
    rest = _letters(source)
    for piece in pieces:
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True


def unsourced_figures(reply: str, prompt: Prompt, *others: str) -> list[str]:
    """The numbers in a reply that the model was not given. Small ones may be dates, clock times or hours."""
    results = (str(lookup.result) for lookup in prompt.lookups)
    known = _numbers(" ".join([prompt.user, *results, *others]))
    hours = re.findall(
        r"(\d{1,5}) (?:h|小时)(?: (\d\d?))?", " ".join([prompt.user, *others, str(prompt.lookups)])
    )
    known |= {int(whole) * 60 + int(rest or 0) for whole, rest in hours}
    return [str(number) for number in sorted(_numbers(reply) - known) if number > 60]


def _numbers(text: str) -> set[int]:
    return {int(digits) for digits in re.findall(r"\d{1,9}", re.sub(r"(?<=\d)[,.](?=\d{3}\b)", "", text))}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _items(data: Json, name: str, problems: list[str]) -> Iterator[Json]:
    items = data.get(name) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        problems.append(f"{name} must be a list of objects")
    if isinstance(items, list):
        problems += [f"{name} may hold at most {MOST_ITEMS} items"] * (len(items) > MOST_ITEMS)
        yield from (without_empty(item) for item in items[:MOST_ITEMS] if isinstance(item, dict))


def without_empty(item: Json) -> Json:
    """Models write "nothing" in several ways."""
    return {key: value for key, value in item.items() if value not in (None, "", "null", [])}


def _operation(item: Json) -> Operation:
    kind = _BY_NAME.get(str(item.get("op")))
    if kind is None:
        raise ValueError(f"there is no operation {item.get('op')!r}")
    fields = {key: value for key, value in item.items() if key != "reason" or key in kind.model_fields}
    return kind.model_validate(fields)


def _objection(operation: Operation, editor: DraftEditor, mode: Mode, text: str) -> str:
    if mode == "ask":
        return editor.say("refused.only_asked")
    sources = [text]
    if isinstance(operation, Limit | Reserve | Prefer):
        sources += [editor.snapshot.manual, str(compact(editor.snapshot.preferences))]
    return (
        ""
        if any(is_quoted(operation.quote, source) for source in sources)
        else editor.say("refused.not_said")
    )


def _picks(data: Json, name: str, problems: list[str]) -> Iterator[Pick]:
    for item in _items(data, name, problems):
        try:
            yield Pick.model_validate(item)
        except ValidationError as error:
            # A bad slot or length need not cost the pick.
            wrong: set[Any] = {problem["loc"][0] for problem in error.errors()}
            if "ref" in wrong:
                problems.append(f"{name}: {from_validation(error)}")
            else:
                yield Pick.model_validate({key: value for key, value in item.items() if key not in wrong})
