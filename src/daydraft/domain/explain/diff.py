"""What a turn changed, found by comparing the draft before and after."""

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.cards import Change
from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.reading import Wishes
from daydraft.domain.ranking.wishes import in_words

_SHOWN = {"title", "source", "minutes", "priority", "slot", "start", "date", "due", "repeat", "spent", "note"}
_BY_STATUS = {"accepted": "accepted", "dismissed": "dismissed", "editable": "reopened"}
_BY_PROGRESS = {"doing": "started", "done": "done", "blocked": "blocked", "todo": "updated"}


def between(before: Draft | None, editor: DraftEditor) -> list[Change]:
    draft = editor.draft
    old = {card.id: card for card in before.cards} if before else {}
    changes = [change for card in draft.cards if (change := _of_card(old.pop(card.id, None), card, editor))]
    changes += [_change("removed", card, editor) for card in old.values()]
    before = before or draft.model_copy(update={"wishes": Wishes(), "excluded": {}})
    was, now = (in_words(side.wishes, draft.language) for side in (before, draft))
    notes = [editor.say("change.wish", wish=wish) for wish in now if wish not in was]
    notes += [editor.say("change.wish_lifted", wish=wish) for wish in was if wish not in now]
    ends = {(item.title, item.start): item.end for item in before.locked}
    notes += [
        editor.say("change.ends", title=item.title, time=f"{item.end:%H:%M}")
        for item in draft.locked
        if item.end and ends.get((item.title, item.start), item.end) != item.end
    ]
    notes += [
        editor.say("change.excluded", title=editor.candidates[key].title)
        for key in draft.excluded
        if key not in before.excluded and key in editor.candidates
    ]
    if draft.review != before.review:
        notes.append(editor.say("change.closed" if draft.review else "change.reopened_day"))
    changes += [Change(card_id=None, kind="saved", message=report) for report in editor.reports]
    return changes + [Change(card_id=None, kind="day", message=note) for note in notes]


def _of_card(old: DraftCard | None, card: DraftCard, editor: DraftEditor) -> Change | None:
    if old is None:
        kind = _BY_PROGRESS[card.progress] if card.progress != "todo" else card.status
        return _change("added" if kind == "editable" else kind, card, editor)
    if old == card:
        return None
    was, now = (side.model_dump(mode="json", include=_SHOWN) for side in (old, card))
    fields = {name: (was[name], value) for name, value in now.items() if was[name] != value}
    if (old.progress, card.progress, card.status) == ("done", "todo", "accepted"):
        message = editor.say("change.unticked", number=card.id[1:], title=card.title)
        return Change(card_id=card.id, kind="updated", title=card.title, fields=fields, message=message)
    if old.progress != card.progress and card.status == "accepted":
        return _change(_BY_PROGRESS[card.progress], card, editor, fields)
    if old.status != card.status:
        return _change(_BY_STATUS[card.status], card, editor, fields)
    if "sort_key" in card.edited and old.sort_key != card.sort_key:
        fields["order"] = (None, "first" if card.sort_key < old.sort_key else "last")
    return _change("updated", card, editor, fields) if fields else None


def _change(
    kind: str, card: DraftCard, editor: DraftEditor, fields: dict[str, tuple[object, object]] | None = None
) -> Change:
    details = [
        _detail(name, value, card, editor) for name, (_, value) in (fields or {}).items() if kind == "updated"
    ]
    details = [detail for detail in details if detail] or ([card.note] if card.note else [])
    message = editor.say(f"change.{kind}", number=card.id[1:], title=card.title)
    if details:
        message = editor.say("change.with", change=message, details=editor.say("change.comma").join(details))
    return Change.model_validate(
        {"card_id": card.id, "kind": kind, "title": card.title, "fields": fields or {}, "message": message}
    )


def _detail(name: str, value: object, card: DraftCard, editor: DraftEditor) -> str:
    match name:
        case "minutes":
            return editor.format_duration(card.minutes)
        case "slot" | "priority" | "order":
            return editor.say(f"{name}.{value}")
        case "date":
            return editor.format_date(card.date)
        case "due" if card.due:
            return editor.say("fact.due", when=editor.format_date(card.due))
        case "start" | "note":
            return str(value or "")
    return ""
