"""Reads a brief, an instruction or an observation, clause by clause."""

import datetime as dt

from daydraft.domain.models.reading import Edit, ReaderInput, Reading
from daydraft.language.rules.additions import read_addition
from daydraft.language.rules.clauses import Clause, clauses
from daydraft.language.rules.cues import parse_order
from daydraft.language.rules.mentions import read_mention, read_topic_slot
from daydraft.language.rules.nearby import mentioned, near
from daydraft.language.rules.observations import read_delegation, read_happening
from daydraft.language.rules.orders import read_order
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Mode, Scene, is_nameless
from daydraft.language.rules.swaps import read_keep_only, read_rename, read_reordering, read_replacement
from daydraft.language.rules.tasks import Wanted, fields_of, is_mood, is_task, take_apart
from daydraft.language.rules.wishes import energy_of, read_emphasis, read_only, read_wish

# The first that can account for a clause has it. What none can may be a task.
_STEPS = (
    read_rename,
    read_happening,
    read_delegation,
    read_wish,
    read_keep_only,
    read_only,
    read_topic_slot,
    read_order,
    read_emphasis,
    read_replacement,
    read_reordering,
    read_mention,
)
_MAX_CLAUSES = 100
_LONGEST_ORDER = 12


def read(text: str, situation: ReaderInput, mode: Mode) -> Reading:
    return _Reader(text, Scene(situation, mode)).read()


def _unswapped(text: str) -> str:
    """Mends a first word such as "mvoe"."""
    word = text.partition(" ")[0][:_LONGEST_ORDER]
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1))
    meant = next((swap for swap in swaps if Phrase.literal(swap).equals("misspelt")), word)
    return meant + text[len(word) :]


class _Reader:
    def __init__(self, text: str, scene: Scene) -> None:
        self._scene = scene
        titles = [item.title for item in scene.items]
        self._whole = Phrase.read(
            _unswapped(text) if scene.revising else text,
            scene.situation.today,
            titles,
            "card_number" if scene.revising else "",
        )
        scene.tells_lengths = any(mark.minutes for mark in self._whole.marks)
        self._moody = is_mood(self._whole)
        self._unread: list[Phrase] = []
        self._energy: str | None = None
        self._day: dt.date | None = None
        self._heading = False
        self._adding = False

    def read(self) -> Reading:
        scene, reading = self._scene, self._scene.reading
        parts, beyond = clauses(self._whole, scene, _MAX_CLAUSES)
        scene.clauses = len(parts)
        scene.is_a_list = not any(part.words.find(name) for part in parts for name in ("statement", "skip"))
        conditional, made = False, list[Edit]()
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            words = part.words.peel("bullet", "opener", "closer")
            if not words or words.equals("shrug") or part.words.equals("shrug"):
                continue
            if words.equals("retract") and made:
                scene.take_back(made)
                continue
            # The rules cannot tell whether a condition holds, so they leave the edits that hang on it.
            conditional = (conditional and part.joint != "stop") or self._is_condition(words)
            if (meant := words.find("i_mean")) and self._correct(made, words[meant.end() :]):
                continue
            if following and words.find("contrast") and following.words.find("corrects"):
                continue
            earlier = {id(edit): edit for edit in reading.edits}
            understood = not conditional and self._clause(words, part, following)
            made = [edit for edit in reading.edits if id(edit) not in earlier]
            if not understood:
                self._remark(part.words)
            self._carry_day(part, made)
        # "Drop the gym, I'm tired" gives a reason, and asks for nothing more.
        if self._energy and not reading.wishes.energy and not (scene.revising and reading.edits):
            scene.wish(energy=self._energy)
        if scene.unmeasured:
            scene.puzzled("how_long", scene.unmeasured[1])
        if beyond:
            scene.puzzled("too_long", beyond)
        self._report()
        return reading

    def _correct(self, made: list[Edit], name: Phrase) -> bool:
        """In "drop 3, sorry, I mean 4" the order before goes to another card."""
        found = self._scene.find(name)
        if len(made) != 1 or not made[0].ref or is_nameless(name) or not found.sure or found.items[1:]:
            return False
        if not found.items[0].live:
            return False
        self._scene.take_back(made)
        made[0].ref = found.items[0].ref
        self._scene.reading.edits += made
        self._scene.focus = found.items
        return True

    def _is_condition(self, words: Phrase) -> bool:
        return self._scene.revising and bool(words.find("condition")) and not words.find("optional")

    def _clause(self, words: Phrase, part: Clause, following: Clause | None) -> bool:
        scene = self._scene
        adding, self._adding = self._adding, False
        if self._energy and not scene.spoken_of and words.find("limiting"):
            # "Ellie is sick, only two hours" is about the day, though it names a card.
            scene.focus = []
        if part.words.find("just_this") and read_only(part.words.peel("closer"), scene):
            return True
        if words.find("more"):
            return read_wish(words, scene)
        wanted = take_apart(words, scene.situation)
        if words.find("question") and not wanted.lead and not words.find("starts_with_verb"):
            return False
        if scene.revising and words.find("unsure"):
            return False
        if part.asks and scene.revising and not words.marks and words == part.words:
            return False
        if wanted.asked and not wanted.words:
            # "I have a flight at 5, remind me an hour before" is about the clause before.
            return bool(scene.focus)
        if wanted.lead == "add" and scene.focus and wanted.words and is_nameless(wanted.words):
            scene.change(scene.focus, **fields_of(wanted.when, scene.situation))
            return True
        if wanted.lead in ("reminder", "reminder_after"):
            return read_addition(wanted, scene, moody=self._moody)
        if any(step(words, scene) for step in _STEPS):
            return True
        after = following and take_apart(following.words, scene.situation)
        if after and after.lead == "reminder" and not after.words:
            wanted.lead = "reminder"
        elif (energy_of(words) and not wanted.words.find("starts_with_verb")) or (
            following and self._is_a_reason(wanted, self._whole[part.end : following.start])
        ):
            return False
        elif adding and part.joint in ("joint_and", "joint_comma") and not words.find("edit_like"):
            wanted.lead = wanted.lead if is_task(wanted) is False else "add"
        self._adding = wanted.lead == "add"
        return read_addition(wanted, scene, moody=self._moody)

    def _is_a_reason(self, wanted: Wanted, joint: Phrase) -> bool:
        """In "Noah has a playdate, so no pickup" the first half asks for nothing."""
        when = wanted.when
        scheduled = when.start or when.due or when.is_not_on(self._scene.situation.date)
        return bool(joint.find("a_reason")) and not (
            scheduled or wanted.lead or wanted.words.find("starts_with_verb")
        )

    def _remark(self, words: Phrase) -> None:
        """A clause that asks for nothing may still tell the user's energy, or name what "it" means next."""
        scene = self._scene
        energy, cards = energy_of(words), near(words, scene.items)
        self._energy = energy or self._energy
        if cards or not energy:
            self._unread.append(words)
        cards = cards if len(cards) == 1 else mentioned(words, scene.items)[0]
        if len(cards) == 1 and (words.find("statement") or not words.find("edit_like")):
            scene.focus = cards
        elif scene.focus or not is_mood(words):
            scene.focus = []

    def _carry_day(self, part: Clause, made: list[Edit]) -> None:
        """In "tomorrow the bank, then the post office" the day holds for both."""
        if part.joint == "stop":
            self._day = None
        for edit in (edit for edit in made if edit.op == "add"):
            if edit.date or edit.due or any(mark.date for mark in part.words.marks):
                self._day = edit.date if part.words.peel("opener", "reminder").starts("a_day") else None
                self._heading = bool(part.words.find("heading"))
            elif self._day and (part.joint != "joint_comma" or edit.slot or edit.start or self._heading):
                edit.date = self._day

    def _report(self) -> None:
        """A remark beside something understood is a reason, and needs no warning; a failed edit does."""
        scene = self._scene
        did = scene.understood or bool(scene.reading.edits)
        for words in self._unread:
            cards, order = near(words, scene.items), parse_order(words, scene)
            edit_like, question = bool(words.find("edit_like")), bool(words.find("question"))
            news = scene.mode == "observation" and not {item.ref for item in cards} & {
                edit.ref for edit in scene.reading.edits
            }
            reason = did and bool(words.find("statement")) and not edit_like and not question
            if did and not words.without("any_time", "day_talk", "filler") and not order.cues:
                continue
            if not scene.revising:
                if not (self._moody or (reason and not order.when) or "skip" in order.cues):
                    scene.puzzled("not_understood", words)
            elif (is_mood(words) or reason) and not (cards and (order or edit_like or news or not did)):
                continue
            elif cards and not question:
                scene.puzzled("nearly", words, cards)
            else:
                unknown = edit_like and not cards and not scene.find(order.words).items
                scene.puzzled("no_card" if unknown else "not_understood", words)
        only_mood = self._moody and not near(self._whole, scene.items)
        if scene.revising and not (did or scene.reading.notices or only_mood):
            scene.puzzled("not_understood", self._whole[:])
