"""Decides which clauses, though they read as edits of known tasks, are held back for a question."""

from daydraft.language.rules.intents.commands import parse_command
from daydraft.language.rules.intents.task_or_remark import is_told
from daydraft.language.rules.intents.tasks import extract_priority
from daydraft.language.rules.match.mentions import likely_targets, unaccounted
from daydraft.language.rules.state import ParseState, Unread, is_nameless


def doubtful(applied: list[Unread], state: ParseState) -> dict[int, Unread]:
    """By their numbers. A clause that stands alone is taken at its word."""
    held = {}
    for one in applied if state.clause_count > 1 else []:
        later = [other for other in applied if other.number > one.number and {*other.about} & {*one.about}]
        is_overtaken = any(state.asked_about.get(target, -1) > one.number for target in one.about)
        is_unclear = _is_inferred(one, state) or _may_mean_another(one, applied, state)
        if is_overtaken or is_unclear or _is_hearsay(one) or _is_a_reason(one, later):
            held[one.number] = one
    return held


def _does(one: Unread, *ops: str) -> bool:
    return any(edit.op in ops for edit in one.edits)


def _is_hearsay(one: Unread) -> bool:
    """What somebody said, or how long a thing once took, is no request. It may be why a task is blocked."""
    words = one.clause.words
    is_bygone = words.times and words.find("bygone") and _does(one, "add", "change", "snooze", "log")
    return bool(is_bygone or words.find("reported")) and not _does(one, "block")


def _is_a_reason(one: Unread, later: list[Unread]) -> bool:
    """In "the trip is tomorrow, that form is urgent" and "no rush, do it Friday", the first half is why."""
    words = one.words
    is_put_off = any(edit.date for other in later for edit in other.edits)
    if extract_priority(words)[0] == "low" and (is_put_off or one.clause.words.find("anyway")):
        return True
    moves = bool(words.times) and any(edit.date or edit.start or edit.slot for edit in one.edits)
    asks = words.starts("command_verb") or words.without("any_time").find("imperative")
    return moves and not (asks or words.find("wanting")) and (one.before_so or bool(later and is_told(words)))


def _may_mean_another(one: Unread, applied: list[Unread], state: ParseState) -> bool:
    """Whether it names no task, and the remarks before it speak of more than one."""
    if any(other.number < one.number for other in applied):
        return False
    remarks = [unread.words for unread in state.unread if unread.number < one.number]
    spoken_of = {target for words in remarks for target in likely_targets([words], state.targets)[:1]}
    return bool(spoken_of - {*one.about}) and is_nameless(parse_command(one.words, state).words)


def _is_inferred(one: Unread, state: ParseState) -> bool:
    """No word says what is done to the task: only a past tense, or a bare negation."""
    words = one.words
    if _does(one, "done", "finish"):
        says_so = any(words.find(cue) for cue in ("done", "already", "took"))
        return not says_so and bool(unaccounted(words, one.about).without("any_time", "filler"))
    command = parse_command(words, state)
    is_bare = words.starts("negated_verb") and is_nameless(command.words) and not words.times
    # During the day, "can't" as often means "stuck" as "not today".
    is_stuck = state.mode == "observation" and words.find("unable")
    is_refusal = command.cues == {"skip"} and not _does(one, "change", "snooze", "block")
    return is_refusal and bool(is_stuck or is_bare)
