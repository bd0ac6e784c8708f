"""Letting a task that a draft created take the id that the host stored it under."""

import re
from typing import Any

from daydraft.domain.actions.decisions import new_task_ids
from daydraft.domain.actions.find import card_number
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.values import Json
from daydraft.domain.text.topics import identity

_MADE_HERE = re.compile(r"n[0-9a-f]{7}")


def find_host_ids(draft: Draft, kept: Json, given: Json | None, named: dict[str, str]) -> dict[str, str]:
    """Map our ids to the host's: those that the turn names, and those that a new context shows by title."""
    before = {task["id"]: task["title"] for task in kept.get("tasks", [])}
    found: dict[str, str] = {}
    for name, host_id in named.items():
        card = next((card for card in draft.cards if card.id == card_number(name)), None)
        ours = (card.task_id or new_task_ids(draft, card)[0]) if card else name
        if ours == host_id or (ours not in before and not card):
            continue  # It was renamed by an earlier turn.
        if not _MADE_HERE.fullmatch(ours):
            raise DaydraftError("invalid_input", f"task_ids: {name} is not a task that this draft creates.")
        if host_id in before or host_id in found.values():
            raise DaydraftError("invalid_input", f"task_ids: another task has the id {host_id}.")
        found[ours] = host_id
    now = {task["id"]: task["title"] for task in (given or {}).get("tasks", [])}
    if given is not None and (
        gone := [id_ for id_ in before if id_ not in now and _MADE_HERE.fullmatch(id_)]
    ):
        new = {id_: identity(title) for id_, title in now.items() if id_ not in before}
        for ours in gone:
            same = (id_ for id_ in new if new[id_] == identity(before[ours]) and id_ not in found.values())
            if ours not in found and (match := next(same, None)):
                found[ours] = match
    return found


def with_host_ids(value: Any, host_ids: dict[str, str]) -> Any:
    """Return the JSON with each id and key replaced. Our ids are digests, so no other text equals one."""
    names = host_ids | {task_key(ours): task_key(theirs) for ours, theirs in host_ids.items()}

    def replaced(value: Any) -> Any:
        if isinstance(value, dict):
            return {replaced(key): replaced(item) for key, item in value.items()}
        if isinstance(value, list):
            return [replaced(item) for item in value]
        return names.get(value, value) if isinstance(value, str) else value

    return replaced(value) if names else value
