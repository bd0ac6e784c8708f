"""Checking the edits in an answer against the user's words and the draft."""

import datetime as dt
import re
from collections.abc import Sequence

from daydraft.domain.models.cards import Card, Notice
from daydraft.domain.models.reading import BriefRequest, Edit, Pick, RevisionRequest, Subject
from daydraft.domain.models.values import DAY_MINUTES, Json
from daydraft.domain.text.topics import identity
from daydraft.language import rules
from daydraft.language.model.evidence import (
    Quote,
    closeness,
    find_quote,
    has,
    in_other_script,
    numbered,
    refuses,
    share,
    terms,
    text,
    without_mood,
)
from daydraft.language.model.items import Unsupported
from daydraft.language.model.new_tasks import asking_clauses, supported_title, task_in
from daydraft.language.model.replies import one_line
from daydraft.language.model.schemas import PROGRESS_OPS
from daydraft.language.model.shortlist import Shortlist

REASON_WIDTH = 200
TITLE_WIDTH = 200

_SCHEDULE = ("minutes", "slot", "start", "date", "due", "priority", "repeat")
_FIELDS = {
    "add": ("title", "reason", *_SCHEDULE),
    "change": ("title", *_SCHEDULE),
    "drop": ("reason",),
    "snooze": ("date",),
    "done": ("minutes",),
    "block": ("reason",),
    "overrun": ("title", "minutes"),
}

Target = Card | Subject


class EditChecker:
    """Give `take` each edit of an answer; the supported ones gather in `edits`."""

    def __init__(
        self, request: BriefRequest | RevisionRequest, ops: Sequence[str], shortlist: Shortlist
    ) -> None:
        self._request = request
        self._ops = ops
        self._shortlist = shortlist
        revising = request if isinstance(request, RevisionRequest) else None
        self._said = revising.instruction if revising else request.brief
        self._cards = {card.id: card for card in revising.cards} if revising else {}
        self._last_touched = revising.last_touched if revising else []
        self._spent: set[str] = set()
        self.edits: list[Edit] = []
        self.notices: list[Notice] = []
        self.picks: list[Pick] = []
        self.skips: list[Pick] = []

    def take(self, item: Json) -> None:
        op = item.get("op")
        if op not in self._ops:
            raise Unsupported(f"op must be one of {', '.join(self._ops)}")
        quote = find_quote(str(item.get("quote", "")), self._said)
        if quote is None:
            raise Unsupported("its quote is not in what the user just wrote")
        fields = {name: item[name] for name in _FIELDS.get(str(op), ()) if item.get(name)}
        edit = self._tidied(Edit.model_validate({"op": op, **fields}), quote)
        target = self._target(item.get("ref"))
        if target is None and op == "add":
            edit.title = supported_title(edit.title, quote, self._said, self._request, self._spent)
            target = self._twin_of(edit.title)
        elif target is None and op != "overrun":
            raise Unsupported("it needs a ref")

        if isinstance(target, Card):
            kept = self._on_card(edit, target, quote)
        else:
            kept = target is None or self._on_subject(edit, target, quote)
        if kept and not any(_repeats(edit, earlier) for earlier in self.edits):
            self.edits.append(edit)
            self._spent.update(quote.clauses)

    def _target(self, ref: object) -> Target | None:
        if ref is None:
            return None
        name = str(ref).strip()
        found = self._shortlist.subjects.get(name) or self._cards.get(f"c{name.lower().removeprefix('c')}")
        if found is None:
            raise Unsupported(f"{name[:20]!r} is not a ref that you were given")
        return found

    def _twin_of(self, title: str) -> Target | None:
        """What a "new" task already is. A dismissed card comes last: a live one may have its title."""
        cards = sorted(self._cards.values(), key=lambda card: card.status == "dismissed")
        known: list[Target] = [*cards, *self._request.subjects]
        wanted = identity(title)
        return next((it for it in known if identity(it.title) == wanted), None)

    def _tidied(self, edit: Edit, quote: Quote) -> Edit:
        """Without the details that the model made up, and with its estimate marked as one."""
        if edit.date and edit.date < self._request.today:
            raise Unsupported(f"the date {edit.date} is in the past")
        if edit.op == "snooze" and edit.date is None:
            edit.date = self._request.date + dt.timedelta(days=1)
        if edit.minutes and not self._states(edit.minutes, quote):
            edit.guessed = edit.op != "done" and edit.minutes <= DAY_MINUTES
            edit.minutes = edit.minutes if edit.guessed else None
        if not (has("number", self._said) or has("hour", self._said)):
            edit.start = None
        if not has("repeat", self._said):
            edit.repeat = None
        if edit.op == "overrun" and not edit.minutes:
            raise Unsupported("an overrun needs minutes")
        edit.title = one_line(edit.title or "", TITLE_WIDTH) or None
        edit.reason = one_line(edit.reason, REASON_WIDTH)
        return edit

    def _states(self, minutes: int, quote: Quote) -> bool:
        """A length often follows in a clause of its own: "call the bank, 20 minutes"."""
        near = [clause for clause in (*quote.clauses, quote.following) if has("number", clause)]
        figure = re.compile(rf"(?<![\d:]){minutes}(?![\d:])")
        return any(figure.search(it) or rules.read_task(it, self._request).minutes == minutes for it in near)

    def _on_subject(self, edit: Edit, subject: Subject, quote: Quote) -> bool:
        edit.ref, edit.title = subject.ref, None
        if edit.op == "change":
            edit.op = "add"
        if edit.op not in ("add", "drop", "snooze", *PROGRESS_OPS):
            raise Unsupported("that task has no card; add it instead")
        if edit.guessed and (subject.minutes or subject.kind == "template"):
            edit.minutes, edit.guessed = None, False
        eligible = subject.ref in {self._shortlist.subjects[ref].ref for ref in self._shortlist.eligible}

        if edit.op != "add":
            if any(closeness(it, subject) and not has("keep", it) for it in quote.clauses):
                return True
            choices = self.skips if has("removal", quote.context) else None
        else:
            asking = asking_clauses(quote)
            if any(closeness(it, subject) for it in asking):
                return True
            # No word list ties "flying to Oslo" to a packing list, or every title to its translation.
            unspent = [it for it in asking if it not in self._spent]
            if unspent and subject.kind == "template":
                return True
            if eligible and any(
                in_other_script(subject.title, it) and task_in(it, self._request) for it in unspent
            ):
                return True
            choices = self.picks if asking and edit.date in (None, self._request.date) else None
        if choices is None or not eligible:
            raise Unsupported("its quote does not ask for that task")
        # The model may choose or pass over this task anyway; it may only not claim that the user said so.
        choices.append(Pick(ref=subject.ref, reason=edit.reason, slot=edit.slot))
        return False

    def _on_card(self, edit: Edit, card: Card, quote: Quote) -> bool:
        edit.ref = card.id
        if edit.op == "add" or (edit.op == "change" and card.status == "dismissed"):
            edit.op, edit.title = "add" if card.status == "dismissed" else "change", None
            if edit.guessed:
                edit.minutes, edit.guessed = None, False
        elif edit.title == card.title or edit.op != "change":
            edit.title = None
        if card.status == "dismissed":
            return self._on_dismissed(edit, card, quote)
        if not self._points_at(card, quote, removal=edit.op in ("drop", "snooze")):
            raise Unsupported(f"its quote does not ask that of {card.id}")
        if card.status == "accepted" and edit.op not in PROGRESS_OPS:
            self._leave_accepted(edit, card)
            return False
        if edit.op == "accept":
            _require_acceptance(quote)
        if edit.title and share(edit.title, f"{self._said} {card.title}") <= 0.5:
            raise Unsupported("a new title must be in the user's words")
        return True

    def _on_dismissed(self, edit: Edit, card: Card, quote: Quote) -> bool:
        if edit.op == "drop":
            return False
        wanted = [it for it in quote.clauses if not refuses(it) and without_mood(it) == it]
        just_dropped = card.id in self._last_touched and not self._named_by(quote.context)
        if not any(_names(it, card) or (just_dropped and has("back", it)) for it in wanted):
            raise Unsupported(f"{card.id} was dismissed, and the user did not ask for it back")
        if edit.op == "accept":
            _require_acceptance(quote)
        return True

    def _leave_accepted(self, edit: Edit, card: Card) -> None:
        if edit.op != "accept" and not any(card.id in notice.card_ids for notice in self.notices):
            values = {"title": one_line(card.title, 80), "number": card.id.removeprefix("c")}
            message = text(self._request.language, "accepted_unchanged", **values)
            self.notices.append(
                Notice(
                    code="accepted_card_unchanged", message=message, task_id=card.task_id, card_ids=(card.id,)
                )
            )

    def _points_at(self, card: Card, quote: Quote, *, removal: bool) -> bool:
        """A card that is named, or that a description may fit: "the boring ones" is for the model."""
        if naming := [clause for clause in quote.clauses if _names(clause, card)]:
            return not (removal and all(has("keep", clause) for clause in naming))
        if not terms(without_mood(quote.context)) and has("mood", quote.context):
            return False
        if has("many", quote.context):
            return True
        if removal and not has("removal", quote.context):
            return False
        others = self._named_by(quote.context)
        rest = terms(quote.context).difference(*(terms(other.title) for other in others))
        return not others or any(not term.isdigit() for term in rest)

    def _named_by(self, phrase: str) -> list[Card]:
        return [card for card in self._cards.values() if _names(phrase, card)]


def _names(phrase: str, card: Card) -> bool:
    return card.id in numbered(phrase) or closeness(phrase, card) > 0


def _require_acceptance(quote: Quote) -> None:
    if not any(has("accept", clause) and not has("refusal", clause) for clause in quote.clauses):
        raise Unsupported("the user did not say to accept it")


def _repeats(edit: Edit, earlier: Edit) -> bool:
    if edit.op == earlier.op == "add" and edit.date == earlier.date and edit.start == earlier.start:
        return (edit.ref, identity(edit.title or "")) == (earlier.ref, identity(earlier.title or ""))
    return edit == earlier
