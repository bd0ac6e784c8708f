"""Decides whether a clause that no other intent accounts for is a task or a remark, and adds the tasks."""

import re

from daydraft.domain.text import topics
from daydraft.language.rules.intents.limits import energy_of
from daydraft.language.rules.intents.tasks import TaskClause, fields_of, is_mood
from daydraft.language.rules.match.mentions import similar_cards
from daydraft.language.rules.match.resolve import resolve
from daydraft.language.rules.match.targets import Target
from daydraft.language.rules.state import ParseState, refers_back
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.numbers import as_digits


def is_task(task: TaskClause, clause: Phrase, state: ParseState) -> bool:
    """Its own wording must read as a task, and nothing around it may say otherwise."""
    if not task.words or task.words.equals("pronoun"):
        return False
    if task.explicit:
        return True
    if energy_of(clause) and not task.words.find("starts_with_verb"):
        return False
    verdict = reads_as_task(task)
    if verdict is None:
        verdict = not state.has_mood and (not state.revising or bool(task.when or task.lead))
    about_the_last = state.focus is not None and refers_back(task.words)
    return verdict and not (about_the_last or _is_aside(task, state) or _is_failed_edit(task, state))


def reads_as_task(task: TaskClause) -> bool | None:
    """By its wording alone. None where only the surroundings can tell: a bare name, or news of an event."""
    words, when = task.words.as_words(), task.when
    if not words or task.explicit:
        return bool(words)
    has_verb_first = words.find("starts_with_verb")
    if not words.without("filler") and not words.equals("verb"):
        return False
    if not has_verb_first and not words.without("day_talk", "filler"):
        return False
    mood, remark = is_mood(words), bool(words.find("statement"))
    if has_verb_first and task.lead == "must":
        return not (mood and remark)
    if has_verb_first:
        return not (words.find("narration") or (mood and (remark or task.lead == "intends")))
    timed = bool(when.start or when.due or when.minutes or when.repeat)
    event = bool(words.find("event"))
    doing = topics.is_activity(words.text) or bool(words.find("has_verb"))
    if mood:
        return not remark and not task.lead and (timed or event) and not words.starts("feeling")
    if task.lead == "has_event":
        planned = event or bool(when.start) or (doing and bool(when))
        return planned and not words.find("narration") and (bool(when.start) or None)
    if task.lead:
        return not words.find("state_verb") and (
            doing or (not remark and (task.lead != "intends" or bool(when)))
        )
    if words.find("negative") or words.find("condition"):
        return False
    if words.find("obligation"):
        return bool(when) or doing or None
    if remark:
        return (event or timed) and not words.find("personal") and (bool(when.start and event) or None)
    short = len(words.plain.split()) <= 4 and len(words.plain) <= 30
    return timed or bool(short and (words.starts("verb") or (doing and not words.find("narration")))) or None


def _is_aside(task: TaskClause, state: ParseState) -> bool:
    """Among other clauses, words with no verb or lead-in of a task need some other sign of being one."""
    when, words = task.when, task.words.as_words()
    if state.clause_count == 1 or task.lead or task.priority or task.tags:
        return False
    if words.find("starts_with_verb") or words.find("obligation"):
        return False
    later = when.is_not_on(state.request.date)
    if words.find("statement"):
        return not (when.start or when.due or (later and words.find("event"))) or bool(
            words.find("past_opening")
        )
    if when.start or when.due or when.minutes or when.repeat:
        return False
    known = topics.is_activity(words.text) or words.find("event") or words.find("has_verb")
    if not words.equals("short_name"):
        return not (known and (when.slot or later))
    return not (known or state.is_a_list or ((when.slot or later) and words.plain.isascii()))


def _is_failed_edit(task: TaskClause, state: ParseState) -> bool:
    """Words about the draft must not become a card just because they could not be read as an edit."""
    if not state.revising:
        return False
    words = task.words.as_words()
    named = words.without("filler").plain[1:] or (task.lead and words.equals("verb"))
    remark = words.find("statement") and not (task.lead or task.when or words.find("starts_with_verb"))
    if words.find("edit_like") or remark or not named:
        return True
    own_verb = words.find("starts_with_verb") and (task.lead or task.when.start or not words.starts("filler"))
    if cards := similar_cards(words, state.targets):
        return not own_verb or not all(_differs(words, card) for card in cards)
    return not (own_verb or task.lead or task.when or words.find("has_verb") or words.starts("verb"))


def _differs(words: Phrase, card: Target) -> bool:
    """Whether words that resemble a card are another task: they have another number or another object."""
    numbers = [set(re.findall(r"\d+", as_digits(plain)[0])) for plain in (words.plain, card.plain)]
    rest = words.cut([verb.span()] if (verb := words.find("verb")) else []).without("filler")
    other_object = not card.is_named_in(words.plain) and topics.words(rest.text) - topics.words(card.title)
    return bool(other_object or (all(numbers) and numbers[0] != numbers[1]))


def add_task(task: TaskClause, state: ParseState) -> None:
    """Add a card for the task, or for the existing task that it names."""
    fields = fields_of(task.when, state.request)
    fields |= {name: value for name in ("priority", "tags") if (value := getattr(task, name))}
    identity = topics.identity(task.title)
    same = [target for target in state.targets if topics.identity(target.title) == identity]
    found = resolve(task.words, state.targets, loose=False)
    if same or found.sure:
        state.change(same[:1] or found.targets, **fields)
    elif found.targets:
        state.report("ambiguous", task.words, found.targets)
    else:
        state.add(task.title, **fields)
