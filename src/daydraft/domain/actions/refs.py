"""The names by which operations, picks and lookups refer to cards, tasks, templates and goals."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.find import card_number
from daydraft.domain.models.keys import digest, goal_key, task_key, template_key

_SHORT_ID = re.compile(r"(?!c?\d+$|all$)[\w.-]{1,12}", re.ASCII | re.IGNORECASE)
_Given = TypeVar("_Given", bound=BaseModel)


def short_ref(key: str) -> str:
    """Return the ref that a model is shown. A UUID costs tokens, and "c2" would be taken for a card."""
    kind, _, id_ = key.partition(":")
    return id_ if kind == "task" and _SHORT_ID.fullmatch(id_) else f"@{digest(key, length=5)}"


def resolve(editor: DraftEditor, ref: str) -> str | None:
    """Return the card's id or the key that a ref stands for. A new card also goes by its title."""
    snapshot, cards = editor.snapshot, editor.draft.cards
    if any(card.id == card_number(ref) for card in cards):
        return card_number(ref)
    keys = [
        *editor.candidates,
        *(card.key for card in cards),
        *(key for key, _, _ in snapshot.stored()),
        *(template_key(template.id) for template in snapshot.templates),
        *(goal_key(goal.id) for goal in snapshot.goals),
    ]
    for name in (ref, f"task:{ref}"):
        if name in keys:
            return name
    if ref.startswith("@"):
        return next((key for key in keys if short_ref(key) == ref), None)
    card = editor.card_titled(ref)
    return card.id if card else None


def with_task_keys(editor: DraftEditor, given: _Given) -> _Given:
    """For a caller that names tasks by id: "2" is its task 2, if it has one, and not card 2."""
    keys = {task.id: task_key(task.id) for task in editor.snapshot.tasks if task.id.isdecimal()}

    def exact(value: Any, is_ref: bool = False) -> Any:
        if isinstance(value, BaseModel):
            fields = {name: exact(field, name in ("ref", "into", "waits_for")) for name, field in value}
            changed = {name: field for name, field in fields.items() if field != getattr(value, name)}
            return value.model_copy(update=changed)
        if isinstance(value, list | tuple):
            return type(value)(exact(item, is_ref) for item in value)
        return keys.get(value, value) if is_ref else value

    return exact(given) if keys else given


def key_of(editor: DraftEditor, resolved: str) -> str:
    return next((card.key for card in editor.draft.cards if card.id == resolved), resolved)
