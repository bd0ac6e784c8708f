"""Reads what happened: a card was started, finished or blocked, or something ran over."""

from daydraft.domain import topics
from daydraft.domain.reading import Edit
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless
from daydraft.language.rules.targets import Found, resolve
from daydraft.language.rules.tasks import as_title


def read_happening(clause: Phrase, scene: Scene) -> bool:
    minutes = next((mark.minutes for mark in clause.marks if mark.minutes), None)
    words = clause.without("any_time")
    if words.find("not_yet"):
        found = _subject(words.without("not_yet"), scene)
        if found.sure:
            scene.change(found.items)
        return found.sure
    if scene.mode == "observation":
        if _overrun(words, minutes, clause, scene) or _blocked(clause, scene):
            return True
        cues = {"partly": "start", "done": "done", "took": "done", "started": "start", "past": "done"}
    else:
        cues = {"already": "done"}
    planning = any(mark.kind != "LENGTH" and mark.date != scene.situation.today for mark in clause.marks)
    for cue, op in cues.items():
        if not words.find(cue) or words.find("unreal") or (planning and cue in ("started", "past")):
            continue
        if cue == "past" and (minutes or words.find("drop") or words.find("skip") or words.find("move")):
            continue
        rest = words if cue == "past" else words.without(cue).without("done").without("took")
        found = _subject(rest, scene)
        if not found.items and cue != "past" and not is_nameless(name := rest.without("other_verb")):
            found = scene.find(name)
        if found.sure and not (cue == "past" and is_nameless(rest)):
            _record(op, found, minutes if op == "done" else None, scene)
            return True
        if found.items:
            scene.puzzled("ambiguous", clause, found.items)
            return True
    return False


def _record(op: str, found: Found, minutes: int | None, scene: Scene) -> None:
    refs = {item.ref for item in found.items}
    if earlier := [edit for edit in scene.reading.edits if edit.op == op and edit.ref in refs]:
        earlier[-1].minutes = minutes or earlier[-1].minutes
    elif scene.mode == "observation":
        scene.do(op, found.items, minutes=minutes if len(refs) == 1 else None)
    else:
        # While drafting, what is done already just needs no card.
        for item in found.items:
            scene.do("done" if item.card and item.card.status == "accepted" else "drop", [item])


def _subject(words: Phrase, scene: Scene) -> Found:
    """With no name, it is the card under way."""
    doing = [item for item in scene.items if item.card and item.card.progress == "doing"]
    if is_nameless(words) and scene.focus is None:
        return Found(doing, len(doing) == 1) if doing or not words.find("pronoun") else scene.find(words)
    if words.find("every") and not words.without("filler"):
        return Found()
    return scene.find(words)


def _overrun(words: Phrase, minutes: int | None, clause: Phrase, scene: Scene) -> bool:
    if not clause.opened().find("overrun"):
        return False
    name = words.without("overrun").without("overrun_filler")
    found = (
        resolve(name, scene.items, loose=True) if name.without("filler") else Found(scene.focus or [], True)
    )
    said = topics.words(name.text)
    meeting = name.without("filler").equals("any_meeting") or any(
        said and said <= topics.words(item.title) for item in scene.situation.locked if item.start
    )
    # With meetings on the day, "the meeting" is one of them, and no card about a meeting.
    cards = [item for item in found.items if item.live and not (meeting and scene.situation.locked)]
    if not minutes:
        scene.puzzled("how_long", clause)
    elif len(cards) == 1 and found.sure:
        scene.do("overrun", cards, minutes=minutes)
    elif cards:
        scene.puzzled("ambiguous", clause, cards)
    else:
        scene.reading.edits.append(
            Edit(op="overrun", title=as_title(name.without("filler")) or None, minutes=minutes)
        )
    return True


def _blocked(clause: Phrase, scene: Scene) -> bool:
    last = scene.reading.edits[-1] if scene.reading.edits else None
    cause = clause.find("blocker")
    head = clause[: cause.start()] if cause else clause
    stuck = bool(head.find("blocked"))
    other_news = any(clause.find(cue) for cue in ("drop", "done", "started", "add", "edit_like"))
    explains = not head.without("filler") if cause else not other_news
    if last and last.op == "block" and not last.reason and not stuck and explains:
        last.reason = clause.text
        return True
    if not stuck and not (cause and clause[cause.start() :].starts("waiting")):
        return False
    reason = clause[cause.start() :].text if cause else ""
    name = head.without("blocked").without("any_time")
    found = _subject(name, scene)
    if not found.items and is_nameless(name) and (tail := clause.find("blocker_of")):
        found, reason = scene.find(clause.group(tail, "name")), clause[: tail.start()].text
    if found.sure:
        scene.do("block", found.items, reason=reason)
    elif found.items or is_nameless(name):
        scene.puzzled("ambiguous" if found.items else "which", clause, found.items)
    else:
        return False
    return True
