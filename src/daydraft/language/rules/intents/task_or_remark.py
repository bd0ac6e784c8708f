"""Decides whether a clause that no other intent accounts for is a task, a remark, or a matter for a question.

`is_task` lets a clause through as a new task. Once the whole text is read, `is_certain` says whether it
gets its card at once. What fails either, yet `might_be_a_task`, is offered in a question.
"""

import re

from daydraft.domain.models.operations import Edit
from daydraft.domain.text import topics
from daydraft.language.rules.intents.limits import energy_of
from daydraft.language.rules.intents.tasks import TaskClause, fields_of, is_mood
from daydraft.language.rules.match.mentions import is_the_visit, likely_targets, similar_cards, unaccounted
from daydraft.language.rules.match.resolve import resolve
from daydraft.language.rules.match.targets import Match, Target
from daydraft.language.rules.state import ParseState, refers_back
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.numbers import as_digits

_LONGEST_CHINESE_NAME = 5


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


def is_certain(task: TaskClause, clause: Phrase, state: ParseState, *, is_reason: bool) -> bool:
    """`is_reason`: the clause leads up to another, with "so" or as the cause of a limit on the day."""
    words = task.words.as_words()
    if task.explicit:
        # "I forgot it's bin night" and "that reminds me" only look like requests.
        is_news = not words.find("starts_with_verb") and (
            is_reason or (is_told(words) and not task.is_reminder)
        )
        return state.clause_count == 1 or bool(
            words.without("filler") and not (is_news or words.find("stands_in"))
        )
    if _may_be_known(words, state):
        return False
    if state.clause_count == 1:
        return _is_certain_alone(task, state)
    # In a revision, words beside an edit or a remark are seldom a task unless they say so.
    beside_others = state.has_remarks or any(edit.op != "add" for edit in state.reading.edits)
    has_a_sign = task.is_obligation or task.when or topics.is_activity(words.text)
    if state.revising and beside_others and not has_a_sign:
        return False
    if words.plain.isascii():
        return _is_certain_in_english(task, clause, state) and not (is_reason and not task.is_obligation)
    return _is_certain_in_chinese(task, state) and not is_reason


def is_an_occasion(task: TaskClause) -> bool:
    """Whether it names something that happens, rather than something to do."""
    is_event = task.when.start or task.when.date or not task.words.find("starts_with_verb")
    return task.lead in (None, "has_event") and bool(is_event)


def _is_certain_alone(task: TaskClause, state: ParseState) -> bool:
    words = task.words.as_words()
    if task.lead or not words.plain.isascii():
        return task.is_obligation or bool(task.lead and words.plain.isascii()) or not is_told(words)
    named = words.find("starts_with_verb") or words.equals("short_name") or task.when.start
    # An English statement by itself may announce an appointment: "dinner is set for Friday".
    is_remark = is_told(words) and (words.find("hearsay") or words.find("remark_opening"))
    return not is_remark and bool(named or not state.revising)


def _is_certain_in_english(task: TaskClause, clause: Phrase, state: ParseState) -> bool:
    """A verb with its object is a task anywhere. A bare name is one only in a brief that is a list."""
    words = task.words.as_words()
    if words.find("under_way") and not (task.lead or task.when.start):
        return False
    if task.is_obligation or (words.find("starts_with_verb") and not is_told(words)):
        # Among remarks, "wish me luck" and "go gentle" start with a verb too.
        is_led = task.lead and (task.lead != "needs_thing" or task.when)
        acts = is_led or words.find("own_action") or words.find("definite") or task.when
        is_other = task.lead == "must" or not likely_targets([words], state.targets)
        is_other = is_other or bool(task.when and words.find("own_action"))
        has_object = words.without("verb", "filler", "number") and not words.find("stands_in")
        return not state.has_remarks or bool(acts and is_other and has_object)
    if state.has_remarks or is_told(words) or is_mood(words) or (not task.lead and clause.find("statement")):
        return False
    return bool(task.when.start) or (task.lead != "has_event" and state.mode != "observation")


def _is_certain_in_chinese(task: TaskClause, state: ParseState) -> bool:
    """Many Chinese nouns begin with a verb, and a known task is often named once and then left unsaid."""
    words = task.words.as_words()
    acts, when = bool(words.find("starts_with_verb")), task.when
    # Beside an edit it may be the edit's reason, which no conjunction marks.
    beside_an_edit = any(edit.op != "add" for edit in state.reading.edits)
    if is_told(words) or (beside_an_edit and (task.lead or not when or when.repeat)):
        return False
    if state.is_a_list and not state.has_remarks:
        is_name = len(words.plain) <= _LONGEST_CHINESE_NAME and (when or topics.is_activity(words.text))
        is_event = when.start and words.find("event")
        is_long = words.plain[2 * _LONGEST_CHINESE_NAME :]
        if (not acts or is_long or state.revising) and likely_targets([words], state.targets):
            return False
        return bool(is_event or (task.lead != "has_event" and (acts or task.lead or is_name)))
    others = [unread.words for unread in state.unread if not unread.new_task]
    if not acts or not words.without("verb", "filler") or likely_targets(others, state.targets):
        return False
    is_errand = (when or words.find("verb_with_object")) and not words.find("negative")
    is_errand = is_errand and not likely_targets([words], state.targets, loosely=True)
    return task.is_obligation or bool(is_errand and not likely_targets([state.whole], state.targets))


def is_told(words: Phrase) -> bool:
    """Whether the words read as a statement. A Chinese one may begin with a verb, an English one not."""
    if words.find("contracted_is"):
        return True
    if words.find("imperative") or (words.plain.isascii() and words.find("starts_with_verb")):
        return False
    return any(words.find(name) for name in ("statement", "hearsay", "negated_verb"))


def might_be_a_task(task: TaskClause, state: ParseState, *, was_taken: bool) -> bool:
    """`was_taken`: it passed `is_task`, and was then held back."""
    words, alone = task.words.as_words(), state.clause_count == 1
    if not words.without("filler", "number"):
        return task.lead in ("must", "add") and not alone
    if words.find("question") and not task.lead:
        return False
    if task.lead or words.find("obligation") or words.find("need_inside"):
        return not is_mood(words)
    if not words.plain.isascii() and words.find("verb_with_object") and not words.find("personal"):
        return True
    if is_told(words) or is_mood(words):
        scheduled = task.when.start or task.when.due or task.when.minutes or words.find("starts_with_verb")
        return bool(was_taken and (alone or scheduled)) or bool(
            (task.when.start or task.when.date) and words.find("event")
        )
    if words.find("edit_like") and not alone:
        return False
    return was_taken or bool(
        words.find("starts_with_verb") or (alone and (task.when or words.equals("short_name")))
    )


def _may_be_known(words: Phrase, state: ParseState) -> bool:
    """Whether the words may be a task that exists, put differently: they add little to its title."""
    verb = words.starts("verb") or (words.find("starts_with_verb") and words.find("verb"))
    named = words.cut([verb.span()] if verb else []).without("filler")
    for target in likely_targets([named], state.targets):
        # "Email the dentist" is not "Call the dentist", though "grab the hotel" may be "Book the hotel".
        two_verbs = verb and not target.has_words(verb[0]) and Phrase.literal(target.plain).starts("verb")
        if _other_number(words, target) or (two_verbs and words.find("own_action") and not state.has_remarks):
            continue
        rest = unaccounted(named, [target]).without("filler", "loose")
        others = len(topics.words(rest.text)) if rest.plain.isascii() else (len(rest.plain) + 1) // 2
        # A Chinese clause that starts with a task's name is about that task, whatever follows.
        leads = (
            not words.plain.isascii()
            and words.plain[:2] in target.plain
            and words.plain[2:]
            and words.plain[:2] in target.keywords
            and not target.plain.startswith(words.plain[:2])
        )
        if leads or others <= (not verb and state.clause_count > 1):
            return True
    return False


def reads_as_task(task: TaskClause) -> bool | None:
    """By its wording alone. None where only the surroundings can tell: a bare name, or news of an event."""
    words, when = task.words.as_words(), task.when
    if not words or task.explicit:
        return bool(words)
    has_verb_first = words.find("starts_with_verb")
    if words.equals("only_numbers") or (not words.without("filler") and not words.equals("verb")):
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
    rest = words.cut([verb.span()] if (verb := words.find("verb")) else []).without("filler")
    other_object = not card.is_named_in(words.plain) and topics.words(rest.text) - topics.words(card.title)
    return bool(other_object) or _other_number(words, card)


def _other_number(words: Phrase, target: Target) -> bool:
    ours, theirs = (set(re.findall(r"\d+", as_digits(plain)[0])) for plain in (words.plain, target.plain))
    return bool(ours and theirs and ours != theirs)


def add_task(task: TaskClause, state: ParseState) -> Edit | None:
    """Add a card for the task, or for the existing task that it names. Return the edit if the task is new."""
    fields = fields_of(task.when, state.request)
    fields |= {name: value for name in ("priority", "tags") if (value := getattr(task, name))}
    identity = topics.identity(task.title)
    same = [target for target in state.targets if topics.identity(target.title) == identity]
    found = resolve(task.words, state.targets, loose=False)
    if task.when.start and any(is_the_visit(task.words, target) for target in found.targets):
        found = Match()
    if same or found.sure:
        state.change(same[:1] or found.targets, **fields)
    elif found.targets:
        state.hesitate(found.targets)
    else:
        state.add(task.title, **fields)
        return state.reading.card_edits[-1]
    return None
