"""Reads a brief, an instruction or an observation, clause by clause."""

import datetime as dt
from dataclasses import replace

from daydraft.domain.models.operations import AnyOperation, Edit
from daydraft.domain.models.reading import ReaderInput, Reading, Wishes
from daydraft.domain.models.values import MAX_TEXT
from daydraft.language.rules.asking.doubts import doubtful
from daydraft.language.rules.asking.unread import ask_or_quote
from daydraft.language.rules.clauses import clauses
from daydraft.language.rules.intents import calendar, edits, limits, progress, requests, swaps
from daydraft.language.rules.intents.task_or_remark import add_task, is_an_occasion, is_certain, is_task
from daydraft.language.rules.intents.tasks import TaskClause, is_mood, parse_task
from daydraft.language.rules.match.mentions import find_mentions, likely_targets, similar_cards
from daydraft.language.rules.match.targets import Target
from daydraft.language.rules.state import Mode, ParseState, Unread, is_nameless
from daydraft.language.rules.text.clauses import Clause, split_clauses
from daydraft.language.rules.text.phrase import Phrase

# The first that accounts for all of a clause's words applies it. What none does is a task or a remark.
_INTENTS = (
    requests.read_day_command,
    swaps.read_rename,
    progress.read_time_spent,
    progress.read_progress,
    progress.read_delegation,
    calendar.read_away,
    calendar.read_pin,
    edits.read_deadline,
    limits.read_wish,
    calendar.read_meeting,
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
_LIMITS = {"max_minutes", "max_cards", "start_at", "stop_at"}


class Reader:
    def __init__(
        self, text: str, request: ReaderInput, mode: Mode, held: dict[int, Unread] | None = None
    ) -> None:
        """`held`: the clauses that a first reading put in doubt, by their numbers."""
        self._text, self._held = text, held or {}
        self._state = state = ParseState(request, mode)
        titles = [target.title for target in state.targets]
        whole = Phrase.read(text, state.request.today, titles, card_numbers=state.revising)
        sentences = split_clauses(whole, ("stop",))[:_MAX_CLAUSES]
        rules = [(one.start, one.end) for one in sentences if requests.read_lasting_rule(one.words, state)]
        self._whole = state.whole = whole.cut(rules)
        state.has_mood = is_mood(self._whole)
        self._new_tasks: list[tuple[Unread, TaskClause]] = []
        self._causes: set[int] = set()
        """Clauses that come just before a limit on the day, and may only be its cause."""
        self._moods: list[Unread] = []
        """Clauses that tell of the user's energy and little else."""
        self._day: dt.date | None = None
        self._applied: list[Unread] = []

    def read(self) -> Reading:
        self._apply_clauses()
        ask_or_quote(self._whole, self._state, self._reread)
        if not self._held and (held := doubtful(self._applied, self._state)):
            # Later clauses build on earlier ones, so an edit cannot simply be taken out.
            return Reader(self._text, self._state.request, self._state.mode, held).read()
        reading = self._state.reading
        if self._state.revising and not (self._state.understood or reading.edits or reading.notices):
            self._state.report("not_understood", self._whole[:])
        return reading

    def _reread(self, clause: Phrase, without: list[Target]) -> list[AnyOperation]:
        again, gone = Reader(clause.text, self._state.request, self._state.mode), {t.ref for t in without}
        again._state.targets = [target for target in again._state.targets if target.ref not in gone]
        again._apply_clauses()
        return again._state.reading.edits

    def _apply_clauses(self) -> None:
        state, reading = self._state, self._state.reading
        parts, beyond = clauses(self._whole, state, _MAX_CLAUSES)
        state.clause_count = len(parts)
        told = [part.words for part in parts if not part.words.find("imperative")]
        state.is_a_list = not any(words.find(name) for words in told for name in ("statement", "skip"))
        conditional, made = False, list[Edit]()
        for number, (part, following) in enumerate(zip(parts, [*parts[1:], None], strict=False)):
            words = part.words.strip_all("bullet", "opener", "closer")
            if not words or words.equals("small_talk") or part.words.equals("small_talk"):
                continue
            if words.equals("retract") and made:
                state.retract(made)
                continue
            if (meant := words.find("correction")) and self._correct(made, words[meant.end() :]):
                continue
            # The rules cannot tell whether a condition holds, so they leave the edits that depend on it.
            condition = state.revising and bool(words.find("condition")) and not words.find("optional")
            conditional = condition or (conditional and part.separator != "stop")
            earlier = {id(edit): edit for edit in reading.edits}
            before, avoided = [edit.model_copy() for edit in reading.edits], reading.wishes.avoid
            limits_before = reading.wishes.model_dump(include=_LIMITS)
            joint = self._whole[part.end : following.start] if following else Phrase()
            unread, state.doubt = Unread(number, part, words, before_so=bool(joint.find("therefore"))), None
            if number in self._held:
                refs = {target.ref for target in self._held[number].about}
                state.focus = [target for target in state.targets if target.ref in refs]
                state.unread.append(replace(self._held[number], about=state.focus))
            elif conditional or not self._read_clause(unread, following):
                self._note_remark(unread)
            elif state.doubt is not None:
                state.unread.append(replace(unread, rivals=state.doubt))
            elif reading.edits != before or reading.wishes.avoid != avoided:
                changed = [e.model_copy() for e in reading.card_edits if e.ref and e not in before]
                known = [target for target in state.focus or [] if target.ref]
                self._applied += [replace(unread, about=known, edits=changed)] * bool(known)
            limited = reading.wishes.model_dump(include=_LIMITS) != limits_before
            unread_limit = state.unread[-1:] == [unread] and words.find("limiting") and words.times
            if part.separator != "stop" and (limited or unread_limit):
                self._causes.add(number - 1)
            made = [edit for edit in reading.card_edits if id(edit) not in earlier]
            for edit in made:
                edit.quote = edit.quote or part.words.text[:MAX_TEXT]
            self._carry_day(part, made)
        self._hold_back_uncertain_tasks()
        self._apply_energy()
        if state.unmeasured:
            state.report("how_long", state.unmeasured[1])
        if beyond:
            state.report("too_long", beyond)

    def _correct(self, made: list[Edit], name: Phrase) -> bool:
        """In "drop 3, sorry, I mean 4" the command before goes to another card."""
        state = self._state
        found = state.find(name) if len(made) == 1 and made[0].ref and not is_nameless(name) else None
        if not found or not found.sure or found.targets[1:] or not found.targets[0].live:
            return False
        state.retract(made)
        made[0].ref, state.focus = found.targets[0].ref, found.targets
        state.reading.edits += made
        return True

    def _apply_energy(self) -> None:
        """A feeling lightens the day, unless it is told in passing: as a worry, or beside a task's name."""
        state, reading = self._state, self._state.reading
        moods, others = self._moods, [unread.words for unread in state.unread if not is_mood(unread.words)]
        if not (reading.edits or likely_targets([self._whole], state.targets)):
            moods = [*moods, *(u for u in state.unread if limits.own_energy(u.words) and not u.new_task)]
        if others:
            beside_a_task = likely_targets(others, state.targets)
            moods = [mood for mood in moods if not (beside_a_task or mood.words.find("worry"))]
        # "Drop the gym, I'm tired" gives a reason, and asks for nothing more.
        if state.revising and reading.edits:
            moods = []
        elif moods and not reading.wishes.energy:
            state.wish(energy=limits.own_energy(moods[-1].words))
        state.unread = [unread for unread in (*state.unread, *self._moods) if unread not in moods]

    def _hold_back_uncertain_tasks(self) -> None:
        state = self._state
        led = {u.number for u, task in self._new_tasks if task.lead and u.clause.separator != "separator_and"}
        # What is held back in the first round is a remark to the others in the second.
        for _ in range(2):
            state.has_remarks = bool(state.unread)
            for unread, task in self._new_tasks:
                is_cause = unread.number in self._causes and bool(task.lead)
                # "Her birthday on Saturday, I need to order flowers."
                is_occasion = unread.number + 1 in led and is_an_occasion(task)
                is_reason = unread.before_so or is_cause or is_occasion
                if unread.new_task and not is_certain(task, unread.words, state, is_reason=is_reason):
                    state.retract([unread.new_task])
                    state.unread += [unread] * (unread not in state.unread)
        if any(unread.new_task for unread in state.unread):
            known = any(target.ref for target in state.kept)
            state.understood = bool(state.reading.edits or known) or state.reading.wishes != Wishes()

    def _read_clause(self, clause: Unread, following: Clause | None) -> bool:
        state, words = self._state, clause.words
        if requests.read_question(clause.clause.words, state) or requests.read_question(words, state):
            return True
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
        if not is_task(task, words, state):
            return False
        if new := add_task(task, state):
            self._new_tasks.append((replace(clause, new_task=new), task))
        return True

    def _note_remark(self, unread: Unread) -> None:
        """A clause that asks for nothing may still tell the user's energy, or name what "it" means next."""
        state, words = self._state, unread.clause.words
        energy, cards = limits.own_energy(unread.words), similar_cards(words, state.targets)
        is_plain = energy and limits.is_only_energy(unread.words) and not cards
        (self._moods if is_plain else state.unread).append(unread)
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
