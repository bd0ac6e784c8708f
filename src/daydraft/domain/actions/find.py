"""Which card, task or meeting a user means by a number, an id or a few words."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TypeVar

from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import Card, CardStatus, Locked
from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import Event, Task
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import say
from daydraft.domain.text.names import matching_titles

T = TypeVar("T", bound=Card | Candidate | Task)
M = TypeVar("M", Event, Locked)


def card_number(name: str) -> str | None:
    """The card id that "2", "#2" or "c2" stands for."""
    match = re.fullmatch(r"[c#]?0*(\d{1,9})", unicodedata.normalize("NFKC", name).strip().lower())
    return f"c{match[1]}" if match else None


def find_card(draft: Draft, name: str, loosely: bool = True) -> DraftCard | None:
    number = card_number(name)
    exact = [c for c in draft.cards if c.id == number] or [
        c for c in draft.cards if name in (c.task_id, c.key)
    ]
    if exact or number or not loosely:
        return exact[0] if exact else None
    live = [card for card in draft.cards if card.status != "dismissed"]
    return find_by_title(name, live, draft.language) or find_by_title(name, draft.cards, draft.language)


def find_cards(draft: Draft, names: Sequence[str], all_means: CardStatus | None) -> list[DraftCard]:
    """Every name must match, so that a turn with a wrong one changes nothing."""
    found: dict[str, DraftCard] = {}
    for name in names:
        if name == "all":
            found |= {card.id: card for card in draft.cards if card.status == all_means}
        elif card := find_card(draft, name):
            found[card.id] = card
        else:
            raise no_such_card(draft, name)
    return list(found.values())


def find_candidate(editor: DraftEditor, name: str) -> Candidate | None:
    candidates = [
        c for c in editor.candidates.values() if c.hold != "duplicate" or name in (c.key, c.task_id)
    ]
    exact = next((candidate for candidate in candidates if name in (candidate.key, candidate.task_id)), None)
    if exact or card_number(name) or any(name in (key, task.id) for key, task, _ in editor.snapshot.stored()):
        return exact
    return find_by_title(name, candidates, editor.draft.language)


def find_card_or_task(editor: DraftEditor, name: str) -> DraftCard | Candidate | None:
    """Titles of cards and of tasks without one compete as equals, so a card never hides a task."""
    draft = editor.draft
    if card := find_card(draft, name, loosely=False):
        return card
    if card_number(name) or any(name in (key, task.id) for key, task, _ in editor.snapshot.stored()):
        return find_candidate(editor, name)
    live = [card for card in draft.cards if card.status != "dismissed"]
    carded, titles = {card.key for card in live}, {card.title for card in live}
    tasks = [c for c in editor.candidates.values() if c.key not in carded and c.hold != "duplicate"]
    # Another day's copy of a card, as of a template's item, is no rival to it.
    tasks = [
        c for c in tasks if not (c.title in titles and (c.routine or c.hold in ("not_yet", "other_day")))
    ]
    things: list[DraftCard | Candidate] = [*live, *tasks]
    return (
        find_by_title(name, things, draft.language) or find_card(draft, name) or find_candidate(editor, name)
    )


def find_closed_task(editor: DraftEditor, name: str) -> Task | None:
    """The finished or dropped task that a name means, if it means no card."""
    if name == "all" or card_number(name) or find_card(editor.draft, name):
        return None
    closed = [task for task in editor.snapshot.tasks if not task.is_open]
    exact = next((task for task in closed if task.id == name), None)
    return exact or find_by_title(name, closed, editor.draft.language)


def only_meeting(name: str, found: Sequence[M], meetings: Sequence[M]) -> M:
    """The one meeting that was found. Otherwise refuse, and list those to choose from."""
    if len(found) == 1:
        return found[0]
    options = "; ".join(f"{meeting.start:%H:%M} {meeting.title}" for meeting in (found or meetings)[:8])
    cause = "which_meeting" if found else "no_meeting" if meetings else "no_meetings"
    raise Refused(cause, name=name, options=options)


def no_such_card(draft: Draft, name: str) -> DaydraftError:
    known = ", ".join(sorted((card.id[1:] for card in draft.cards), key=int)[:20])
    return DaydraftError(
        "card_not_found",
        say(draft.language, "error.no_card" if known else "error.no_cards", name=name, known=known),
    )


def find_by_title(name: str, things: Sequence[T], language: Language) -> T | None:
    """The one thing that the name fits. If it fits several, the error lists them."""
    found = matching_titles(name, things)
    if len(found) > 1:
        options = "; ".join(f"{_label(thing)} {thing.title}" for thing in found[:5])
        raise DaydraftError("invalid_input", say(language, "error.ambiguous", name=name, options=options))
    return found[0] if found else None


def _label(thing: Card | Candidate | Task) -> str:
    if isinstance(thing, Card):
        return thing.id[1:]
    return thing.id if isinstance(thing, Task) else thing.task_id or ""
