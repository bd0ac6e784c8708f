"""Reads a brief, an instruction or an observation, clause by clause."""

import datetime as dt

from daydraft.domain.models.operations import Edit
from daydraft.domain.models.reading import ReaderInput, Reading
from daydraft.language.rules.clauses import Clause, clauses
from daydraft.language.rules.intents import edits, limits, progress, swaps
from daydraft.language.rules.intents.commands import parse_command
from daydraft.language.rules.intents.task_or_remark import add_task, is_task
from daydraft.language.rules.intents.tasks import is_mood, parse_task
from daydraft.language.rules.match.mentions import find_mentions, similar_cards
from daydraft.language.rules.state import Mode, ParseState
from daydraft.language.rules.text.phrase import Phrase

# The first that accounts for all of a clause's words applies it. What none does is a task or a remark.
_INTENTS = (
    swaps.read_rename,
    progress.read_progress,
    progress.read_delegation,
    limits.read_wish,
    swaps.read_keep_only,
    limits.read_only,
    edits.read_topic_slot,
    edits.read_command,
    limits.read_emphasis,
    swaps.read_replacement,
    swaps.read_reordering,
    edits.read_mention,
)
_MAX_CLAUSES = 100


class Reader:
    def __init__(self, text: str, request: ReaderInput, mode: Mode) -> None:
        self._state = state = ParseState(request, mode)
        titles = [target.title for target in state.targets]
        self._whole = Phrase.read(text, state.request.today, titles, card_numbers=state.revising)
        state.has_mood = is_mood(self._whole)
        self._unread: list[Phrase] = []
        self._energy: str | None = None
        self._day: dt.date | None = None

    def read(self) -> Reading:
        state, reading = self._state, self._state.reading
        parts, beyond = clauses(self._whole, state, _MAX_CLAUSES)
        state.clause_count = len(parts)
        state.is_a_list = not any(part.words.find(name) for part in parts for name in ("statement", "skip"))
        conditional, made = False, list[Edit]()
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            words = part.words.strip_all("bullet", "opener", "closer")
            if not words or words.equals("small_talk") or part.words.equals("small_talk"):
                continue
            if words.equals("retract") and made:
                state.retract(made)
                continue
            # The rules cannot tell whether a condition holds, so they leave the edits that depend on it.
            condition = state.revising and bool(words.find("condition")) and not words.find("optional")
            conditional = condition or (conditional and part.separator != "stop")
            earlier = {id(edit): edit for edit in reading.edits}
            if conditional or not self._read_clause(words, following):
                self._note_remark(part.words)
            made = [edit for edit in reading.card_edits if id(edit) not in earlier]
            self._carry_day(part, made)
        # "Drop the gym, I'm tired" gives a reason, and asks for nothing more.
        if self._energy and not reading.wishes.energy and not (state.revising and reading.edits):
            state.wish(energy=self._energy)
        if state.unmeasured:
            state.report("how_long", state.unmeasured[1])
        if beyond:
            state.report("too_long", beyond)
        self._report_unread()
        return reading

    def _read_clause(self, words: Phrase, following: Clause | None) -> bool:
        state = self._state
        if words.find("more"):
            state.reading.fill = state.understood = True
            return True
        task = parse_task(words, state.request)
        question = words.find("question") and not task.lead and not words.find("starts_with_verb")
        if question or (state.revising and words.find("unsure")):
            return False
        if task.explicit and not task.words:
            # "I have a flight at 5, remind me an hour before" is about the clause before.
            return bool(state.focus)
        if not task.is_reminder and any(intent(words, state) for intent in _INTENTS):
            return True
        after = following and parse_task(following.words, state.request)
        if after and after.lead == "reminder" and not after.words:
            task.lead = "reminder"
        if wanted := is_task(task, words, state):
            add_task(task, state)
        return wanted

    def _note_remark(self, words: Phrase) -> None:
        """A clause that asks for nothing may still tell the user's energy, or name what "it" means next."""
        state = self._state
        energy, cards = limits.energy_of(words), similar_cards(words, state.targets)
        self._energy = energy or self._energy
        if cards or not energy:
            self._unread.append(words)
        cards = cards if len(cards) == 1 else find_mentions(words, state.targets)[0]
        if len(cards) == 1 and (words.find("statement") or not words.find("edit_like")):
            state.focus = cards
        elif state.focus or not is_mood(words):
            state.focus = []

    def _carry_day(self, part: Clause, made: list[Edit]) -> None:
        """In "tomorrow the bank, then the post office" the day holds for both."""
        if part.separator == "stop":
            self._day = None
        for edit in (edit for edit in made if edit.op == "add"):
            if edit.date or edit.due or any(expr.date for expr in part.words.times):
                self._day = (
                    edit.date if part.words.strip_all("opener", "reminder").starts("leading_day") else None
                )
            elif self._day:
                edit.date = self._day

    def _report_unread(self) -> None:
        """A remark beside something understood is a reason, and needs no warning; a failed edit does."""
        state = self._state
        did = state.understood or bool(state.reading.edits)
        edited = {edit.ref for edit in state.reading.card_edits}
        for words in self._unread:
            cards, command = similar_cards(words, state.targets), parse_command(words, state)
            edit_like, question = bool(words.find("edit_like")), bool(words.find("question"))
            news = state.mode == "observation" and not {card.ref for card in cards} & edited
            reason = did and bool(words.find("statement")) and not edit_like and not question
            if did and not words.without("any_time", "day_talk", "filler") and not command.cues:
                continue
            if not state.revising:
                if not (state.has_mood or (reason and not command.when) or "skip" in command.cues):
                    state.report("not_understood", words)
            elif (is_mood(words) or reason) and not (cards and (command or edit_like or news or not did)):
                continue
            elif cards and not question:
                state.report("nearly", words, cards)
            else:
                unknown = edit_like and not cards and not state.find(command.words).targets
                state.report("no_card" if unknown else "not_understood", words)
        only_mood = state.has_mood and not similar_cards(self._whole, state.targets)
        if state.revising and not (did or state.reading.notices or only_mood):
            state.report("not_understood", self._whole[:])
