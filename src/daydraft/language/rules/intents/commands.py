"""Parses a clause as a command: its cues ("drop", "shorter"), its times, and the names that are left."""

import re
from dataclasses import dataclass, field

from daydraft.domain.models.values import Priority
from daydraft.language.rules import patterns
from daydraft.language.rules.intents.tasks import extract_priority
from daydraft.language.rules.match.targets import Match
from daydraft.language.rules.state import ParseState, is_nameless
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.when import SLOTS, When, extract_when, time_of

# In this order, since a cue takes its words away from those after it: "cut in half" is not "cut".
_SIZE_CUES = ("half", "double", "longer", "shorter")
_PLACE_CUES = ("first", "last", "later", "earlier")
_CUES = ("cap", "negated", "restore", *_SIZE_CUES, *_PLACE_CUES, "accept", "keep", "drop", "skip")
RESIZE = {"half": 0.5, "double": 2.0, "shorter": 2 / 3, "longer": 1.5}


@dataclass
class Command:
    words: Phrase
    """What is left once the cues and times are taken: the targets."""
    when: When
    cues: set[str] = field(default_factory=set)
    priority: Priority | None = None
    scope: Match | None = None
    """The cards of the slot that the clause picks its targets from."""

    def __bool__(self) -> bool:
        return bool(self.cues or self.when or self.priority)


def parse_command(clause: Phrase, state: ParseState) -> Command:
    scope, words = _extract_scope(clause.without("asides"), state)
    bare = _bare_minutes(words, state)
    when, words = extract_when(words.cut([bare.span()]) if bare else words, state.request)
    if bare:
        when.minutes, when.total = int(bare["minutes"]), not words[: bare.start()].plain.endswith("by")
    words = words.strip_all("opener", "closer")
    command = Command(words, when, scope=scope)
    # In "cancel the gym membership", "cancel" may be a word of the title and no cue.
    named = [] if is_nameless(words) else state.find(words).targets
    titled = [target for target in named if target.is_named_in(words.as_words().plain)]
    priority, rest = extract_priority(words)
    if priority and not any(extract_priority(Phrase.literal(target.title))[0] for target in titled):
        command.priority, words = priority, rest
    if any(expr.minutes and Phrase.literal(expr.text).find("longer") for expr in clause.times):
        command.cues.add("longer")
    for cue in _CUES:
        found = words.find(cue)
        if not found or not _may_apply(cue, command, words[slice(*found.span())], words):
            continue
        if any(t.has_words(found[0]) and (when or not t.live or cue != "drop") for t in titled):
            continue
        command.cues.add(cue)
        if cue == "skip" and words.find("double_negative"):
            command.cues.add("negated")
        if found.groupdict().get("keep"):
            words = words.cut([(found.start(), found.start("keep")), (found.end("keep"), found.end())])
        else:
            words = words.without(cue)
    command.words = words
    return command


def _bare_minutes(words: Phrase, state: ParseState) -> re.Match[str] | None:
    """A round number beside a card's name can only be minutes: "swim 30"."""
    found = next(reversed([*words.find_all("round_number")]), None) if state.revising else None
    if not found or words.times or state.find(words).sure:
        return None
    name = words.cut([found.span()])
    return found if state.find(name).sure or name.find("shorter") or name.find("longer") else None


def _may_apply(cue: str, command: Command, said: Phrase, words: Phrase) -> bool:
    if cue in ("longer", "shorter") and said.equals("needs_amount"):
        return bool(command.when.minutes or command.cues & RESIZE.keys())
    if cue == "cap":
        return bool(command.when.minutes)
    return cue != "restore" or not (command.when.minutes or words.starts("shifts"))


def _extract_scope(clause: Phrase, state: ParseState) -> tuple[Match | None, Phrase]:
    found = clause.find("in_slot") if state.revising else None
    if not found:
        return None, clause
    expr = clause.group(found, "at").times[0]
    cards = [(target, target.card) for target in state.editable if target.card]
    if expr.hour:
        targets = [target for target, card in cards if card.start == time_of(expr.hour)]
    else:
        targets = [target for target, card in cards if card.slot == SLOTS[expr.part or ""]]
    sure = len(targets) == 1 or (bool(targets) and "one" not in patterns.groups(found))
    return Match(targets, sure), clause.cut([found.span()])
