"""The names by which operations, picks and lookups refer to cards, tasks, templates and goals."""

import re

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.find import card_number
from daydraft.domain.models.keys import digest, goal_key, template_key

_SHORT_ID = re.compile(r"(?!c?\d+$|all$)[\w.-]{1,12}", re.ASCII | re.IGNORECASE)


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


def key_of(editor: DraftEditor, resolved: str) -> str:
    return next((card.key for card in editor.draft.cards if card.id == resolved), resolved)
