"""What a text can refer to, and what has been read from it so far."""

from typing import Any, Literal

from daydraft.domain.models.cards import Notice
from daydraft.domain.models.reading import Edit, ReaderInput, Reading, RevisionRequest
from daydraft.domain.text.topics import topic_named
from daydraft.language.rules.grammar import say
from daydraft.language.rules.items import Found, Item
from daydraft.language.rules.nearby import only_mentioned
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.targets import resolve

Mode = Literal["brief", "revision", "observation"]
_PROMINENT = 15
_MAX_NOTICES = 5
_MAX_CHOICES = 5
_MAX_QUOTE = 80


class Scene:
    def __init__(self, situation: ReaderInput, mode: Mode) -> None:
        self.situation = situation
        self.mode = mode
        self.reading = Reading()
        cards = situation.cards if isinstance(situation, RevisionRequest) else []
        touched = situation.last_touched if isinstance(situation, RevisionRequest) else []
        self.items = [Item(c.id, c.title, c.tags, c.project, c.minutes, c) for c in cards]
        self.items += [
            Item(
                s.ref,
                s.title,
                s.tags,
                s.project,
                s.minutes,
                prominent=rank < _PROMINENT,
                is_template=s.kind == "template",
            )
            for rank, s in enumerate(situation.subjects)
        ]
        self.touched = [item for item in self.items if item.card and item.ref in touched]
        self.focus: list[Item] | None = None
        """What the last clause was about: None before any, and empty after one that was not understood."""
        self.kept: list[Item] = []
        self.unmeasured: tuple[Phrase, Phrase] | None = None
        """What ran over and the clause that said so, until a later clause says by how much."""
        self._resolved: dict[tuple[Phrase, bool], Found] = {}
        self.spoken_of: list[Item] = []
        """All that the text has added, raised or changed so far."""
        self.clauses = 1
        self.is_a_list = False
        """No clause is a sentence or an order, so a bare name is one more item."""
        self.tells_lengths = False
        self.understood = False
        """Something was understood that leaves no trace in the reading, such as "keep the gym"."""

    @property
    def revising(self) -> bool:
        return self.mode != "brief"

    def find(self, words: Phrase, *, loose: bool = False) -> Found:
        """As `resolve`, but "it", or no name at all, is what was last spoken of."""
        if self.spoken_of and words.find("apiece") and not words.without("filler"):
            return Found(self.spoken_of, True)
        if is_nameless(words):
            items = self.touched if self.focus is None else self.focus
            return Found(items, len(items) == 1 or bool(items and (self.focus or words.find("them"))))
        key = (words, loose or self.revising)
        if key not in self._resolved:
            self._resolved[key] = self._resolve(*key)
        found = self._resolved[key]
        # "Mum is out till five, so call her then": of several calls, it is the one just spoken of.
        if not found.sure and self.focus and words.find("pronoun") and set(self.focus) <= set(found.items):
            return Found(self.focus, True)
        if words.find("rest"):
            spoken_of = {edit.ref for edit in self.reading.edits} | {item.ref for item in self.kept}
            return Found([item for item in found.items if item.ref not in spoken_of], found.sure)
        return found

    def _resolve(self, words: Phrase, loose: bool) -> Found:
        found = resolve(words, self.items, loose=loose)
        if found.items or not self.revising:
            return found
        items = only_mentioned(words, self.items)
        return Found(items, bool(items))

    def knows(self, topic: str) -> bool:
        """Whether it is a kind of task, or a tag or project that several of the user's tasks have."""
        return bool(topic_named(topic)) or sum(item.is_labelled(topic) for item in self.items) > 1

    def add(self, title: str, **fields: Any) -> None:
        item = Item(None, title, edit=Edit(op="add", title=title))
        self.reading.edits += [item.edit] if item.edit else []
        self.change([item], **fields)

    def change(self, items: list[Item], **fields: Any) -> None:
        """Set fields. Something without a live card gets one by it."""
        if (
            not self.revising
            and fields.get("date") == self.situation.today
            and fields.get("slot") != "evening"
        ):
            # In a brief, "today" is the day being planned, even when that is planned the night before.
            del fields["date"]
        for item in items:
            # "Not today, tomorrow" is one move.
            self.reading.edits = [e for e in self.reading.edits if not (e.op == "drop" and e.ref == item.ref)]
            if item.edit is None and (fields or not item.live):
                item.edit = Edit(op="change" if item.live else "add", ref=item.ref)
                self.reading.edits.append(item.edit)
            for name, value in fields.items():
                setattr(item.edit, name, value)
        self.spoken_of += [item for item in items if item not in self.spoken_of]
        self.focus, self.understood = items, True

    def do(self, op: Any, items: list[Item], **fields: Any) -> None:
        for item in items:
            if item.ref:
                self.reading.edits.append(Edit(op=op, ref=item.ref, **fields))
            elif op == "drop" and item.edit:
                self.take_back([item.edit])
        self.focus, self.understood = items, True

    def take_back(self, edits: list[Edit]) -> None:
        self.reading.edits = [edit for edit in self.reading.edits if all(edit is not gone for gone in edits)]
        for item in self.items:
            item.edit = None if item.edit in edits else item.edit

    def wish(self, **fields: Any) -> None:
        wishes = self.reading.wishes
        for name, value in fields.items():
            held = getattr(wishes, name)
            if isinstance(value, tuple):
                value = (*held, *(one for one in value if one not in held))
            setattr(wishes, name, held | value if isinstance(value, dict) else value)
        self.understood = True

    def tell(self, code: str, **values: str) -> None:
        message = say(self.situation.language, f"notice.{code}", **values)
        self.reading.notices.append(Notice(code=code, message=message))

    def puzzled(self, why: str, clause: Phrase, choices: list[Item] | None = None) -> None:
        """Say what could not be read. `why` is a line of `notice` in the text files."""
        language, choices = self.situation.language, (choices or [])[:_MAX_CHOICES]
        names = [
            say(language, "notice.card", number=item.card.id[1:], title=item.title)
            if item.card
            else item.title
            for item in choices
        ]
        text = clause.text if len(clause.text) <= _MAX_QUOTE else clause.text[:_MAX_QUOTE] + "…"
        notice = Notice(
            code="ambiguous" if choices else "not_understood",
            message=say(language, f"notice.{why}", text=text, choices=say(language, "separator").join(names)),
            card_ids=tuple(item.card.id for item in choices if item.card),
        )
        if len(self.reading.notices) < _MAX_NOTICES and notice not in self.reading.notices:
            self.reading.notices.append(notice)
        self.focus = []


def is_nameless(words: Phrase) -> bool:
    """Whether the words name nothing by themselves: "it", "make that", or none at all."""
    if words.without("filler"):
        return False
    return bool(words.find("pronoun")) or not (words.find("every") or words.find("the_something"))


def refers_back(words: Phrase) -> bool:
    """Whether the words hold a verb and yet name nothing new: "catch up on it", "pick him up"."""
    return bool(words.find("only_refers") or words.find("refers_to_person"))
