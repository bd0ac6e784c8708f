"""Reads what happened: a card was started, finished or blocked, or something ran over."""

from daydraft.domain.models.reading import Edit
from daydraft.domain.time import clock
from daydraft.language.rules.grammar import HAN
from daydraft.language.rules.items import Found
from daydraft.language.rules.nearby import only_mentioned
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless
from daydraft.language.rules.targets import resolve
from daydraft.language.rules.tasks import as_title
from daydraft.language.rules.when import meetings_named, time_of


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
        cues = dict.fromkeys(
            ["already", "done", "past"]
            if words.find("reported_done") and not (clause.marks and HAN.search(words.plain))
            else ["already"],
            "done",
        )
    planning = any(mark.kind != "LENGTH" and mark.date != scene.situation.today for mark in clause.marks)
    for cue, op in cues.items():
        if not words.find(cue) or words.find("unreal") or (planning and cue in ("started", "past")):
            continue
        if cue == "past" and (minutes or words.find("drop") or words.find("skip") or words.find("move")):
            continue
        rest = words if cue == "past" else words.without(cue, "done", "took")
        found = _subject(rest, scene)
        if not found.items and cue != "past" and not is_nameless(name := rest.without("other_verb")):
            found = scene.find(name)
        if not found.items and cue != "started" and (cue != "past" or _tells_own_deed(words)):
            # In the past tense, any verb will do: "sent the invoice" finishes "Invoice Delgado".
            told = only_mentioned(rest.without("earlier_on", "a_doer"), scene.items, "did", "loose")
            found = Found(told, bool(told))
        if found.sure and not (cue == "past" and is_nameless(rest)):
            _record(op, found, minutes if op == "done" else None, scene)
            return True
        if found.items:
            scene.puzzled("ambiguous", clause, found.items)
            return True
    return False


def _tells_own_deed(words: Phrase) -> bool:
    """Not so "school called" or "plans changed"."""
    return bool(words.find("reported_done") or not words.find("noun_first"))


def read_delegation(clause: Phrase, scene: Scene) -> bool:
    """What somebody else does today needs no card."""
    if any(mark.minutes or mark.date not in (None, scene.situation.date) for mark in clause.marks):
        return False
    words = clause.without("any_time")
    found = None if words.find("negative") else words.find("delegated") or words.find("handed_over")
    items = only_mentioned(words.cut([found.span()]), scene.items, "loose") if found else []
    if items:
        scene.do("drop", items)
    return bool(items)


def _record(op: str, found: Found, minutes: int | None, scene: Scene) -> None:
    refs = {item.ref for item in found.items}
    if earlier := [edit for edit in scene.reading.edits if edit.op == op and edit.ref in refs]:
        earlier[-1].minutes = minutes or earlier[-1].minutes
    elif scene.mode == "observation":
        scene.do(op, found.items, minutes=minutes if len(refs) == 1 else None)
    else:
        # While drafting, what is done already just needs no card.
        for item in found.items:
            accepted = item.card and item.card.status == "accepted"
            scene.do("done" if accepted else "drop", [item])
            if item.ref and not accepted:
                scene.tell("still_open", title=item.title)


def _subject(words: Phrase, scene: Scene) -> Found:
    """With no name, it is the card under way."""
    doing = [item for item in scene.items if item.card and item.card.progress == "doing"]
    if is_nameless(words) and scene.focus is None:
        return Found(doing, len(doing) == 1) if doing or not words.find("pronoun") else scene.find(words)
    if words.find("every") and not words.without("filler"):
        return Found()
    return scene.find(words)


def _overrun(words: Phrase, minutes: int | None, clause: Phrase, scene: Scene) -> bool:
    name = words.without("overrun", "overrun_filler")
    if clause.marks and scene.unmeasured and not name.without("longer", "filler"):
        name, scene.unmeasured = scene.unmeasured[0], None
    elif not clause.opened().find("overrun"):
        return False
    found = (
        resolve(name, scene.items, loose=True) if name.without("filler") else Found(scene.focus or [], True)
    )
    timed = [item for item in scene.situation.locked if item.start]
    named = meetings_named(name, scene.situation)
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
    name = head.without("blocked", "any_time")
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
