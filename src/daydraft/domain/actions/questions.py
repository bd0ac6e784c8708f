"""Asking the user a question, and taking the answer. Any handler may ask."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.questions import OpenQuestion, choice
from daydraft.domain.models.reading import Reading

MAX_QUESTIONS = 5
MAX_OPTIONS = 9
"""So that one key answers."""

Operations = Sequence[BaseModel]


def ask(
    editor: DraftEditor, code: str, text: str, options: Sequence[tuple[str, Operations]], quote: str = ""
) -> None:
    """Ask a question. Each option is a label, and the operations that choosing it applies."""
    choices = [choice(label, *operations) for label, operations in options]
    add(editor, OpenQuestion(code=code, text=text, quote=quote, choices=choices))


def confirm(
    editor: DraftEditor, code: str, text: str, yes: Operations, no: Operations = (), quote: str = ""
) -> None:
    ask(editor, code, text, [(editor.say("question.yes"), yes), (editor.say("question.no"), no)], quote)


def add(editor: DraftEditor, question: OpenQuestion) -> None:
    """This turn's questions come first. One with the same text is replaced, and the oldest make room."""
    draft = editor.draft
    asked = [q for q in draft.questions if q.id in editor.asked]
    if any(q.text == question.text for q in asked):
        return
    if len(asked) == MAX_QUESTIONS:
        editor.warn("not_understood", "question.too_many", text=question.text)
        return
    draft.questions_asked += 1
    new = question.model_copy(
        update={"id": f"q{draft.questions_asked}", "choices": question.choices[:MAX_OPTIONS]}
    )
    older = [q for q in draft.questions if q.id not in editor.asked and q.text != new.text]
    draft.questions = [*asked, new, *older][:MAX_QUESTIONS]
    editor.asked.append(new.id)


def find(draft: Draft, question_id: str | None) -> OpenQuestion | None:
    """The question with that id, or with none given the first."""
    return next((q for q in draft.questions if question_id in (None, q.id, q.id[1:])), None)


def take_answer(editor: DraftEditor, question_id: str | None, option: int) -> Reading:
    """Close the question, and return what the option asks for. Its operations count as confirmed."""
    question = find(editor.draft, question_id)
    if question is None:
        key = "question.gone" if question_id else "question.none"
        raise DaydraftError("invalid_input", editor.say(key, id=question_id))
    if option > len(question.choices):
        raise DaydraftError("invalid_input", editor.say("question.no_option", count=len(question.choices)))
    editor.draft.questions.remove(question)
    editor.confirmed, editor.answered = True, question.code
    chosen = question.choices[option - 1]
    given = {"edits": chosen.operations, "picks": chosen.picks or None, "skips": chosen.skips}
    return Reading.model_validate({"engine": editor.draft.engine, **given})


def keys_named(draft: Draft, question_id: str | None) -> set[str]:
    """Every string in the question's operations and picks. Tasks with these keys must be in the snapshot."""
    question = find(draft, question_id)
    choices = question.choices if question else []
    picked = {pick.ref for chosen in choices for pick in chosen.picks}
    return picked | set(_strings([chosen.operations for chosen in choices]))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
