"""Reads what happened: a card was started, finished or blocked, or something ran over."""

from daydraft.domain import clock, topics
from daydraft.domain.reading import Edit
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless
from daydraft.language.rules.targets import Found, mentioned, resolve
from daydraft.language.rules.tasks import as_title
from daydraft.language.rules.when import time_of


def read_happening(clause: Phrase, scene: Scene) -> bool:
    minutes = next((mark.minutes for mark in clause.marks if mark.minutes), None)
    words = clause.without("any_time")
    if words.find("not_yet") and not words.find("overrun"):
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
        if not found.items and (
            cue in ("already", "done") or (cue == "past" and not words.find("noun_first"))
        ):
            found = _told_of(rest, scene)
        if found.sure and not (cue == "past" and is_nameless(rest)):
            _record(op, found, minutes if op == "done" else None, scene)
            return True
        if found.items:
            scene.puzzled("ambiguous", clause, found.items)
            return True
    return False


def _told_of(words: Phrase, scene: Scene) -> Found:
    """In the past tense, any verb will do: "sent the invoice" finishes "Invoice Delgado"."""
    items, rest = mentioned(words.without("earlier_on").without("a_doer"), scene.items)
    bare = not rest.without("did").without("loose").without("filler")
    return Found(items, True) if len(items) == 1 and bare else Found()


def read_delegation(clause: Phrase, scene: Scene) -> bool:
    """What somebody else does today needs no card."""
    clause = (
        clause[1:] if clause.starts("today_only") and clause.marks[0].date == scene.situation.date else clause
    )
    found = clause.find("delegated") or clause.find("handed_over")
    if not found or any(
        mark.minutes or mark.date not in (None, scene.situation.date) for mark in clause.marks
    ):
        return False
    items, rest = mentioned(clause.cut([found.span()]).without("any_time"), scene.items)
    if len(items) != 1 or rest.without("filler").without("loose") or clause.find("negative"):
        return False
    scene.do("drop", items)
    return True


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
    name = words.without("overrun").without("overrun_filler")
    if minutes and scene.unmeasured and not name.without("longer").without("filler"):
        name, scene.unmeasured = scene.unmeasured[0], None
    elif not clause.opened().find("overrun"):
        return False
    found = (
        resolve(name, scene.items, loose=True) if name.without("filler") else Found(scene.focus or [], True)
    )
    said = topics.words(name.text)
    timed = [item for item in scene.situation.locked if item.start]
    named = [item for item in timed if said and said <= topics.words(item.title)]
    meeting = bool(named or name.without("filler").equals("any_meeting"))
    if meeting and not minutes and (hour := next((mark.hour for mark in clause.marks if mark.hour), None)):
        until = clock.at(scene.situation.date, time_of(hour), scene.situation.settings)
        ends = [item.end for item in named or timed if item.end and item.end < until]
        minutes = clock.minutes_between(max(ends), until) if ends else None
    # With meetings on the day, "the meeting" is one of them, and no card about a meeting.
    cards = [item for item in found.items if item.live and not (meeting and scene.situation.locked)]
    if not minutes:
        scene.unmeasured = (name, clause)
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
