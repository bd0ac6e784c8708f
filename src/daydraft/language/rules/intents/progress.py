"""Reads what happened: a card was started, finished or blocked, or something ran over."""

import datetime as dt

from daydraft.domain.models.operations import Edit
from daydraft.domain.models.questions import choice
from daydraft.domain.text.names import matching_titles
from daydraft.domain.time import clock
from daydraft.language.rules.intents.tasks import as_title
from daydraft.language.rules.match.mentions import sole_mention
from daydraft.language.rules.match.resolve import resolve
from daydraft.language.rules.match.targets import Match, Target
from daydraft.language.rules.state import ParseState, is_nameless
from daydraft.language.rules.text.characters import HAN
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.when import meetings_named, time_of


def read_time_spent(clause: Phrase, state: ParseState) -> bool:
    """Reads "worked on the report for an hour", which logs the time and leaves the task open."""
    lengths = [expr.minutes for expr in clause.times if expr.minutes]
    found = clause.find("time_spent") if len(lengths) == 1 else None
    if not found or any(clause.find(name) for name in ("whole_done", "overrun", "not_a_fact")):
        return False
    name = clause.without("worked", "any_time", "yesterday")
    targets = state.find(name, loose=True).targets or sole_mention(name, state.targets, "did", "loose")
    if len(targets) == 1:
        date = state.request.today - dt.timedelta(days=1) if clause.find("yesterday") else None
        state.add_edit("log", targets, minutes=lengths[0], date=date)
    else:
        state.hesitate(targets)
    return True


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
        if cue == "past" and (
            minutes or any(words.find(name) for name in ("drop", "skip", "move", "started"))
        ):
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
            # A bare past tense finishes nothing beside "just started".
            if cue == "past" and (state.whole.find("started") or state.whole.find("partly")):
                return False
            _record(op, found, minutes if op == "done" else None, clause, state)
            return True
        if found.targets:
            state.hesitate(found.targets)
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


def _record(op: str, found: Match, minutes: int | None, clause: Phrase, state: ParseState) -> None:
    refs = {target.ref for target in found.targets}
    ops = ("done", "finish") if op == "done" else (op,)
    if earlier := [edit for edit in state.reading.card_edits if edit.op in ops and edit.ref in refs]:
        earlier[-1].minutes = minutes or earlier[-1].minutes
        return
    for target in found.targets:
        card = target.card
        # "Finished the report" is the whole task, where "did the report" may be the day's share.
        whole = op == "done" and clause.find("whole_done") and (not card or card.minutes_left)
        if state.mode == "observation" or (card and card.status == "accepted"):
            state.add_edit("finish" if whole else op, [target], minutes=minutes if len(refs) == 1 else None)
        else:
            _drop_and_offer_to_finish(target, clause, state)
    state.focus = found.targets


def _drop_and_offer_to_finish(target: Target, clause: Phrase, state: ParseState) -> None:
    """While drafting, what is done needs no card. The task is closed only once the user confirms."""
    state.add_edit("drop", [target])
    if target.ref and (not target.card or target.card.task_id):
        finish = choice(state.say("option.finish", title=target.title), Edit(op="finish", ref=target.ref))
        text = state.say("question.still_open", title=target.title)
        state.ask("still_open", text, clause, [finish, choice(state.say("option.keep_open"))])


def _subject(words: Phrase, state: ParseState) -> Match:
    """With no name, it is the card under way."""
    doing = [target for target in state.targets if target.card and target.card.progress == "doing"]
    if is_nameless(words) and state.focus is None:
        return Match(doing, len(doing) == 1) if doing or not words.find("pronoun") else state.find(words)
    if words.find("every") and not words.without("filler"):
        return Match()
    found = state.find(words)
    if state.mode == "observation" and found.sure and len(found.targets) == 1 and found.targets[0].live:
        # A card does not hide a task that has none and that the name fits as well.
        tasks = [target for target in state.targets if not (target.card or target.is_template)]
        fitting = matching_titles(words.without("filler").text, [*found.targets, *tasks])
        if rivals := [target for target in fitting if target.title != found.targets[0].title]:
            return Match([*found.targets, *rivals], False)
    return found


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
        state.hesitate(cards)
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
        state.hesitate(found.targets)
    return bool(found.targets) or is_nameless(name)
