"""Reads edits that name two things: rename, replace, put before, keep only."""

from daydraft.domain.text.topics import is_activity
from daydraft.language.rules.intents.task_or_remark import add_task, reads_as_task
from daydraft.language.rules.intents.tasks import as_title, parse_task
from daydraft.language.rules.match.resolve import resolve
from daydraft.language.rules.patterns import groups
from daydraft.language.rules.state import ParseState
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.when import extract_when


def read_rename(clause: Phrase, state: ParseState) -> bool:
    found = clause.find("rename") if state.revising else None
    if not found or not (title := as_title(clause.group(found, "new"))):
        return False
    old = state.find(clause.group(found, "old"))
    if old.sure and len(old.targets) == 1:
        state.change(old.targets, title=title)
    elif old.targets:
        state.hesitate(old.targets)
    return bool(old.targets)


def read_replacement(clause: Phrase, state: ParseState) -> bool:
    found = clause.find("replace")
    if not found:
        return False
    old = state.find(extract_when(clause.group(found, "old"), state.request)[1])
    new = clause.group(found, "new")
    task = parse_task(new, state.request)
    anything = bool(new.find("something_else"))
    verdict, active = reads_as_task(task), task.words.find("starts_with_verb") or is_activity(task.title)
    plausible = verdict and active if "loose" in groups(found) else verdict is not False
    others = resolve(task.words, state.targets, loose=state.revising).targets if task.words else []
    if not old.targets or not (anything or plausible):
        return False
    if not old.sure:
        state.hesitate(old.targets)
    elif any(target.live for target in others) and not anything and not clause.find("in_place_of"):
        # Between two cards, "swap" may mean their order, their slots or dropping one.
        state.hesitate([])
    elif anything:
        state.add_edit("drop", old.targets)
        state.reading.fill = True
    else:
        state.add_edit("drop", old.targets)
        if (card := old.targets[0].card) and not (task.when.slot or task.when.start or task.when.date):
            task.when.start, task.when.slot = card.start, None if card.start else card.slot
        add_task(task, state)
    return True


def read_reordering(clause: Phrase, state: ParseState) -> bool:
    found = clause.find("reorder") if state.revising else None
    if not found:
        return False
    moved, anchor = (state.find(clause.group(found, name)) for name in ("moved", "anchor"))
    shown = [target for target in state.targets if target.live and target not in moved.targets]
    if not (moved.sure and anchor.sure and anchor.targets[0] in shown and all(t.live for t in moved.targets)):
        return False
    ahead = shown[: shown.index(anchor.targets[0]) + ("after" in groups(found))]
    movable = [target for target in ahead if target.editable]
    state.add_edit("first", [*movable, *moved.targets][::-1])
    state.focus = moved.targets
    return True


def read_keep_only(clause: Phrase, state: ParseState) -> bool:
    words = clause.without("today_only")
    found = words.find("keep_only") if state.revising and not words.times else None
    if not found or not words.group(found, "kept").without("filler"):
        return False
    kept = state.find(words.group(found, "kept"))
    if not kept.sure:
        return False
    state.add_edit("drop", [target for target in state.editable if target not in kept.targets])
    state.change(kept.targets)
    return True
