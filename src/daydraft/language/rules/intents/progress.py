"""Reads what happened: a card was started, finished or blocked, or something ran over."""

from daydraft.domain.models.cards import Notice
from daydraft.domain.models.operations import Edit
from daydraft.domain.time import clock
from daydraft.language.rules.intents.tasks import as_title
from daydraft.language.rules.match.mentions import sole_mention
from daydraft.language.rules.match.resolve import resolve
from daydraft.language.rules.match.targets import Match
from daydraft.language.rules.state import ParseState, is_nameless
from daydraft.language.rules.text import say
from daydraft.language.rules.text.characters import HAN
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.when import meetings_named, time_of


def read_progress(clause: Phrase, state: ParseState) -> bool:
    minutes = next((expr.minutes for expr in clause.times if expr.minutes), None)
    words = clause.without("any_time")
    if words.find("not_yet") and not words.find("overrun"):
        found = _subject(words.without("not_yet"), state)
        if found.sure:
            state.change(found.targets)
        return found.sure
    if state.mode == "observation":
        if _overrun(words, minutes, clause, state) or _blocked(clause, state):
            return True
        cues = {"partly": "start", "done": "done", "took": "done", "started": "start", "past": "done"}
    else:
        reported = words.find("reported_done") and not (clause.times and HAN.search(words.plain))
        cues = dict.fromkeys(["already", "done", "past"] if reported else ["already"], "done")
    planning = any(expr.kind != "LENGTH" and expr.date != state.request.today for expr in clause.times)
    for cue, op in cues.items():
        if not words.find(cue) or words.find("not_a_fact") or (planning and cue in ("started", "past")):
            continue
        if cue == "past" and (minutes or words.find("drop") or words.find("skip") or words.find("move")):
            continue
        rest = words if cue == "past" else words.without(cue, "done", "took")
        found = _subject(rest, state)
        # "School called" and "plans changed" tell of nothing that the user did.
        own_deed = cue != "past" or words.find("reported_done") or not words.find("noun_first")
        if not found.targets and cue != "started" and own_deed:
            # In the past tense, any verb will do: "sent the invoice" finishes "Invoice Delgado".
            told = sole_mention(rest.without("earlier_on", "doer"), state.targets, "did", "loose")
            found = Match(told, bool(told))
        if found.sure and not (cue == "past" and is_nameless(rest)):
            _record(op, found, minutes if op == "done" else None, state)
            return True
        if found.targets:
            state.report("ambiguous", clause, found.targets)
            return True
    return False


def read_delegation(clause: Phrase, state: ParseState) -> bool:
    """What somebody else does today needs no card."""
    if any(expr.minutes or expr.date not in (None, state.request.date) for expr in clause.times):
        return False
    words = clause.without("any_time")
    found = None if words.find("negative") else words.find("delegated") or words.find("handed_over")
    targets = sole_mention(words.cut([found.span()]), state.targets, "loose") if found else []
    if targets:
        state.add_edit("drop", targets)
    return bool(targets)


def _record(op: str, found: Match, minutes: int | None, state: ParseState) -> None:
    refs = {target.ref for target in found.targets}
    if earlier := [edit for edit in state.reading.card_edits if edit.op == op and edit.ref in refs]:
        earlier[-1].minutes = minutes or earlier[-1].minutes
    elif state.mode == "observation":
        state.add_edit(op, found.targets, minutes=minutes if len(refs) == 1 else None)
    else:
        # While drafting, what is done already just needs no card.
        for target in found.targets:
            accepted = target.card and target.card.status == "accepted"
            state.add_edit("done" if accepted else "drop", [target])
            if target.ref and not accepted:
                message = say(state.request.language, "notice.still_open", title=target.title)
                state.reading.notices.append(Notice(code="still_open", message=message))


def _subject(words: Phrase, state: ParseState) -> Match:
    """With no name, it is the card under way."""
    doing = [target for target in state.targets if target.card and target.card.progress == "doing"]
    if is_nameless(words) and state.focus is None:
        return Match(doing, len(doing) == 1) if doing or not words.find("pronoun") else state.find(words)
    return Match() if words.find("every") and not words.without("filler") else state.find(words)


def _overrun(words: Phrase, minutes: int | None, clause: Phrase, state: ParseState) -> bool:
    name = words.without("overrun", "overrun_filler")
    if clause.times and state.unmeasured and not name.without("longer", "filler"):
        name, state.unmeasured = state.unmeasured[0], None
    elif not clause.as_words().find("overrun"):
        return False
    subject = name.without("filler")
    found = resolve(name, state.targets, loose=True) if subject else Match(state.focus or [], True)
    timed = [meeting for meeting in state.request.locked if meeting.start]
    named = meetings_named(name, state.request)
    meeting = bool(named or subject.equals("any_meeting"))
    if meeting and not minutes and (hour := next((expr.hour for expr in clause.times if expr.hour), None)):
        until = clock.at(state.request.date, time_of(hour), state.request.settings)
        ends = [one.end for one in named or timed if one.end and one.end < until]
        minutes = clock.minutes_between(max(ends), until) if ends else None
    # With meetings on the day, "the meeting" is one of them, and no card about a meeting.
    cards = [target for target in found.targets if target.live and not (meeting and state.request.locked)]
    if not minutes:
        state.unmeasured = (name, clause)
    elif len(cards) == 1 and found.sure:
        state.add_edit("overrun", cards, minutes=minutes)
    elif cards:
        state.report("ambiguous", clause, cards)
    else:
        state.reading.edits.append(Edit(op="overrun", title=as_title(subject) or None, minutes=minutes))
    return True


def _blocked(clause: Phrase, state: ParseState) -> bool:
    last = state.reading.edits[-1] if state.reading.edits else None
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
    found = _subject(name, state)
    if found.sure:
        state.add_edit("block", found.targets, reason=reason)
    elif found.targets or is_nameless(name):
        state.report("ambiguous" if found.targets else "which", clause, found.targets)
    return bool(found.targets) or is_nameless(name)
