"""The prompt of a turn. The instructions are the files in `prompts/`; the facts go as one JSON object."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from string import Template

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.values import Json, Language, compact, compact_json
from daydraft.domain.text.lines import one_line, width_of
from daydraft.language.model import schemas
from daydraft.language.model.day_facts import day_facts
from daydraft.language.model.exchange import LookupRecord, Mode, Prompt, Rejected

LOOKUP_ROUNDS = 3
GROWTH = 1.2
"""How much larger than a draft's first revision a later one's prompt may be."""
_PREFERENCES_WIDTH = 4_000
_REJECTED_WIDTH = 3_000
_LANGUAGES: dict[Language, str] = {"en": "English", "zh": "Chinese"}


def turn_prompt(
    editor: DraftEditor,
    mode: Mode,
    text: str,
    summary: Sequence[str] = (),
    lookups: Sequence[LookupRecord] = (),
    rejected: Rejected | None = None,
) -> Prompt:
    """`text` is the brief or the instruction, and `summary` the draft's last changes."""
    draft = editor.draft
    may_look_up = not rejected and len({lookup.round for lookup in lookups}) < LOOKUP_ROUNDS
    system = _system(mode, draft.language, may_look_up)
    allowed = (
        round(draft.prompt_width * GROWTH) - _base_width(draft.language)
        if mode != "plan" and draft.prompt_width
        else None
    )
    facts = day_facts(editor, mode, text, summary, allowed) | _own_words(editor, mode, text)
    if rejected:
        system += "\n\n" + _file("repair")
        facts["rejected"] = {
            "answer": one_line(compact_json(_without_nulls(rejected.data)), _REJECTED_WIDTH),
            "problems": rejected.problems,
        }
    tools = schemas.tool_definitions() if may_look_up else ()
    return Prompt(
        mode,
        system,
        compact_json(facts),
        schemas.answer_schema(may_look_up),
        tools,
        tuple(lookups),
        described=True,
    )


def revision_width(editor: DraftEditor, summary: Sequence[str]) -> int:
    """The size of a revision's prompt without the user's own texts, which are always sent whole."""
    return _base_width(editor.draft.language) + width_of(
        compact_json(day_facts(editor, "revise", "", summary, None))
    )


def _base_width(language: Language) -> int:
    return width_of(_system("revise", language, True))


@cache
def _system(mode: Mode, language: Language, may_look_up: bool) -> str:
    """What varies comes last, so that an endpoint can cache the rest."""
    tools = "\n".join(schemas.describe(kind, "name") for kind in schemas.LOOKUPS.values())
    lookups = Template(_file("lookups")).substitute(rounds=LOOKUP_ROUNDS, tools=tools)
    return Template(_file("system")).substitute(
        task=_file(mode),
        operations="\n".join(schemas.describe(kind, "op") for kind in schemas.OPERATIONS),
        language=_LANGUAGES[language],
        lookups=lookups if may_look_up else "No more lookups are possible: give your answer now.",
    )


@cache
def _file(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _own_words(editor: DraftEditor, mode: Mode, text: str) -> Json:
    preferences = compact(editor.snapshot.preferences)
    written = json.dumps(preferences, ensure_ascii=False)
    words: Json = {
        "user_preferences": preferences
        if len(written) <= _PREFERENCES_WIDTH
        else one_line(written, _PREFERENCES_WIDTH),
        "private_manual": editor.snapshot.manual,
        "planning_brief": text if mode == "plan" else editor.draft.brief,
    }
    if mode != "plan":
        return words | {"latest_user_instruction": text}
    return words | ({"brief_already_applied": True} if text and text == editor.draft.brief else {})


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
