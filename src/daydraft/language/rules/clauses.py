"""Joins the pieces of a text that belong together, so that each clause says one thing."""

from daydraft.domain.text.topics import is_activity, topic_named
from daydraft.language.rules.intents.calendar import lists_days_away
from daydraft.language.rules.intents.commands import parse_command
from daydraft.language.rules.intents.limits import limits
from daydraft.language.rules.intents.tasks import is_mood, parse_task
from daydraft.language.rules.match.resolve import topic_of
from daydraft.language.rules.state import ParseState, is_nameless
from daydraft.language.rules.text.clauses import Clause, split_clauses
from daydraft.language.rules.text.phrase import Phrase

_MAX_LISTED = 200


def clauses(text: Phrase, state: ParseState, most: int) -> tuple[list[Clause], Phrase]:
    """The first `most` pieces, with those that belong together joined again, and the text beyond them."""
    joined: list[Clause] = []
    parts = split_clauses(text)
    parts, beyond = parts[:most], text[parts[most].start :] if parts[most:] else Phrase()
    names = [_is_name(part.words, state) for part in parts]
    waiting = False
    for at, part in enumerate(parts):
        near = joined and part.separator != "stop" and part.end - joined[-1].start < _MAX_LISTED
        last = joined[-1] if near else None
        ahead = names[at] and _starts_list(parts, names, at, state, first=last is None)
        if last and (waiting or (not ahead and _continues(last, part, names[at], state))):
            last.end = part.end
        else:
            joined.append(part)
        waiting = ahead or _needs_next(joined[-1], parts[at + 1 : at + 2], state)
    return joined, beyond


def _is_name(words: Phrase, state: ParseState) -> bool:
    """Whether the words only name known things, as the items of a list do."""
    if not state.targets or words.times or words.find("already"):
        return False
    command = parse_command(words, state)
    return not command and not is_nameless(command.words) and bool(state.find(command.words).targets)


def _starts_list(parts: list[Clause], names: list[bool], at: int, state: ParseState, *, first: bool) -> bool:
    """Whether a name starts a list whose command comes at its end: "2, 3 and 4 can wait"."""
    end = next((n for n in range(at + 1, min(at + 12, len(parts))) if not names[n]), None)
    if end is None or any(part.separator in ("stop", "separator_then") for part in parts[at + 1 : end + 1]):
        return False
    final = parts[end].words
    if final.starts("command_verb") or not (parts[end].separator == "separator_and" or final.find("every")):
        return False
    command = parse_command(final, state)
    named = is_nameless(command.words) or state.find(command.words).targets
    if not (command or final.find("already")) or not named:
        return False
    return first or parts[at].separator != "separator_and" or names[at - 1]


def _needs_next(clause: Clause, following: list[Clause], state: ParseState) -> bool:
    """Whether the words wait for the next piece: "tomorrow, ...", "remind me, ...", "instead of X, ..."."""
    if not following or following[0].separator not in ("separator_comma", "separator_and"):
        return False
    words, after = clause.words, following[0].words
    if words.find("unfinished") and not words.find("finished_after_all"):
        return True
    if following[0].separator == "separator_and":
        task = parse_task(words, state.request)
        return bool(task.words.find("needs_next") and after.starts("verb") and not task.when)
    task = parse_task(words, state.request)
    if task.words or words.equals("small_talk") or limits(words, state.request.settings.day_start):
        return False
    spaced = clause.whole.plain[clause.end] == " " and not task.when.minutes and not state.revising
    leads = clause.separator in ("stop", "separator_then") or spaced
    return bool(task.lead and not task.when) or (leads and not (task.lead and clause.start))


def _continues(last: Clause, part: Clause, is_name: bool, state: ParseState) -> bool:
    before, words = last.words, part.words
    if part.separator == "separator_and" and part.whole.find("on_leave") and lists_days_away(before, words):
        return True
    # A time may be cut by its own comma: "at 10, tonight".
    only_time = words.times and not words.without("any_time") and not any(t.minutes for t in words.times)
    if only_time and before.cells[-1] in before.times:
        return part.separator == "separator_comma" and not parse_command(before, state).cues & {
            "skip",
            "negated",
        }
    if words.find("excepting") or (words.find("the_others") and before.find("unfinished")):
        return True
    if part.separator == "separator_then":
        return is_name and bool(part.whole[last.end : part.start].find("listed_too"))
    led = parse_command(before, state)
    if led.cues - {"first"} or (state.revising and led):
        listed = (
            part.separator == "separator_and" or before.starts("command_verb") or words.find("listed_too")
        )
        doing = words.find("own_command") and not part.whole[last.end : part.start + 1].find("listed_too")
        named = is_name or topic_named(topic_of(words))
        if named and (led.cues & {"skip", "drop"} or state.find(led.words).targets):
            return bool(listed and not doing and not words.starts("command_verb"))
    is_edit = bool(led.cues) and not is_nameless(led.words) and state.find(led.words).sure
    return (not is_edit or part.separator == "separator_and") and _same_task(before, part, state, led=is_edit)


def _same_task(before: Phrase, part: Clause, state: ParseState, *, led: bool) -> bool:
    """Tells "buy eggs, milk and bread", which is one task, from "gym, groceries and call Mum".

    `led`: the words before are a command about a card.
    """
    first, second = parse_task(before, state.request), parse_task(part.words, state.request)
    head, words = first.words.as_words(), second.words.as_words()
    by_and = part.separator == "separator_and"
    if not words or not head or second.lead not in (None, "intends") or is_mood(words):
        return False
    command = parse_command(part.words, state)
    is_edit = command and (command.cues or command.priority or led) and state.find(command.words).targets
    if "skip" in command.cues or is_edit:
        return False
    if limits(part.words, state.request.settings.day_start) or (first.when and second.when):
        return False
    listing = bool(head.find("listing"))
    if words.find("starts_with_verb") and not (listing and words.equals("also_a_thing")):
        return by_and and bool(words.find("needs_previous")) and bool(words.without("filler"))
    if second.lead or words.find("subject") or (second.when and not by_and):
        return False
    if second.priority and part.words.find("statement"):
        return False
    if by_and and not (head.starts("verb") or is_activity(head.text) or head.find("statement") or first.when):
        return True
    if words.find("statement") or (words.starts("errand") and not (first.lead == "reminder" and by_and)):
        return False
    if by_and:
        return listing or bool(head.starts("verb")) or not is_activity(words.text)
    short = len(words.plain.split(" and ")[0].split()) <= 3
    return (listing or first.explicit) and short and not words.find("has_verb")
