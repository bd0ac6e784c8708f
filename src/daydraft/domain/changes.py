"""What a turn changed, found by comparing the draft before and after."""

from daydraft.domain.cards import Change
from daydraft.domain.desk import Desk
from daydraft.domain.draft import Draft, DraftCard
from daydraft.domain.reading import Wishes
from daydraft.domain.wishes import in_words

_SHOWN = {"title", "source", "minutes", "priority", "slot", "start", "date", "due", "repeat", "spent", "note"}
_BY_STATUS = {"accepted": "accepted", "dismissed": "dismissed", "editable": "reopened"}
_BY_PROGRESS = {"doing": "started", "done": "done", "blocked": "blocked", "todo": "updated"}


def between(before: Draft | None, desk: Desk) -> list[Change]:
    draft = desk.draft
    old = {card.id: card for card in before.cards} if before else {}
    changes = [change for card in draft.cards if (change := _of_card(old.pop(card.id, None), card, desk))]
    changes += [_change("removed", card, desk) for card in old.values()]
    before = before or draft.model_copy(update={"wishes": Wishes(), "excluded": {}})
    was, now = (in_words(side.wishes, draft.language) for side in (before, draft))
    notes = [desk.say("change.wish", wish=wish) for wish in now if wish not in was]
    notes += [desk.say("change.wish_lifted", wish=wish) for wish in was if wish not in now]
    ends = {(item.title, item.start): item.end for item in before.locked}
    notes += [
        desk.say("change.ends", title=item.title, time=f"{item.end:%H:%M}")
        for item in draft.locked
        if item.end and ends.get((item.title, item.start), item.end) != item.end
    ]
    notes += [
        desk.say("change.excluded", title=desk.candidates[key].title)
        for key in draft.excluded
        if key not in before.excluded and key in desk.candidates
    ]
    if draft.review != before.review:
        notes.append(desk.say("change.closed" if draft.review else "change.reopened_day"))
    return changes + [Change(card_id=None, kind="day", message=note) for note in notes]


def _of_card(old: DraftCard | None, card: DraftCard, desk: Desk) -> Change | None:
    if old is None:
        kind = _BY_PROGRESS[card.progress] if card.progress != "todo" else card.status
        return _change("added" if kind == "editable" else kind, card, desk)
    if old == card:
        return None
    was, now = (side.model_dump(mode="json", include=_SHOWN) for side in (old, card))
    fields = {name: (was[name], value) for name, value in now.items() if was[name] != value}
    if old.progress != card.progress and card.status == "accepted":
        return _change(_BY_PROGRESS[card.progress], card, desk, fields)
    if old.status != card.status:
        return _change(_BY_STATUS[card.status], card, desk, fields)
    if "pressure" in card.edited and old.pressure != card.pressure:
        fields["order"] = (None, "first" if card.pressure < old.pressure else "last")
    return _change("updated", card, desk, fields) if fields else None


def _change(
    kind: str, card: DraftCard, desk: Desk, fields: dict[str, tuple[object, object]] | None = None
) -> Change:
    details = [
        _detail(name, value, card, desk) for name, (_, value) in (fields or {}).items() if kind == "updated"
    ]
    details = [detail for detail in details if detail] or ([card.note] if card.note else [])
    message = desk.say(f"change.{kind}", number=card.id[1:], title=card.title)
    if details:
        message = desk.say("change.with", change=message, details=desk.say("change.comma").join(details))
    return Change.model_validate(
        {"card_id": card.id, "kind": kind, "title": card.title, "fields": fields or {}, "message": message}
    )


def _detail(name: str, value: object, card: DraftCard, desk: Desk) -> str:
    match name:
        case "minutes":
            return desk.span(card.minutes)
        case "slot" | "priority" | "order":
            return desk.say(f"{name}.{value}")
        case "date":
            return desk.when(card.date)
        case "due" if card.due:
            return desk.say("fact.due", when=desk.when(card.due))
        case "start" | "note":
            return str(value or "")
    return ""
