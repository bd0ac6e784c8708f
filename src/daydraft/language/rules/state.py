"""What a text can refer to, and what has been read from it so far."""

from dataclasses import dataclass, field
from typing import Any, Literal

from daydraft.domain.models.cards import Notice
from daydraft.domain.models.operations import AnyOperation, Edit
from daydraft.domain.models.questions import Choice, OpenQuestion
from daydraft.domain.models.reading import ReaderInput, Reading, RevisionRequest
from daydraft.domain.models.values import MAX_TEXT
from daydraft.domain.text.topics import topic_named
from daydraft.language.rules.match.mentions import sole_mention
from daydraft.language.rules.match.resolve import resolve
from daydraft.language.rules.match.targets import Match, Target
from daydraft.language.rules.text import say
from daydraft.language.rules.text.clauses import Clause
from daydraft.language.rules.text.phrase import Phrase

Mode = Literal["brief", "revision", "observation"]
_PROMINENT = 15
_MAX_QUOTE = 120


@dataclass
class Unread:
    """A clause that was not applied. `words` is the clause without its opening and closing words."""

    number: int
    clause: Clause
    words: Phrase
    new_task: Edit | None = None
    """The card that it would have made, had the reader been sure."""
    rivals: list[Target] = field(default_factory=list)
    """The targets that its name fits equally well."""
    about: list[Target] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    """The known targets that it was read as editing, and how, until it was doubted."""
    before_so: bool = False
    """The next clause follows from it."""


class ParseState:
    """Shared by the intents, which look targets up in it and record their edits in its `reading`."""

    def __init__(self, request: ReaderInput, mode: Mode) -> None:
        self.request = request
        self.mode = mode
        self.revising = mode != "brief"
        self.reading = Reading()
        cards = request.cards if isinstance(request, RevisionRequest) else []
        touched = request.last_touched if isinstance(request, RevisionRequest) else []
        self.targets = [Target(c.id, c.title, c.tags, c.project, c.minutes, c) for c in cards]
        for rank, s in enumerate(request.subjects):
            target = Target(s.ref, s.title, s.tags, s.project, s.minutes, prominent=rank < _PROMINENT)
            target.is_template = s.kind == "template"
            self.targets.append(target)
        self.editable = [target for target in self.targets if target.editable]
        self.touched = [target for target in self.targets if target.card and target.ref in touched]
        self.focus: list[Target] | None = None
        """What the last clause was about: None before any, and empty after one that was not understood."""
        self.kept: list[Target] = []
        self.unread: list[Unread] = []
        self.asked_about: dict[Target, int] = {}
        """For each target that a question is about, the number of the last clause that raised one."""
        self.doubt: list[Target] | None = None
        """Set by an intent that read the clause but for which target it means."""
        self.unmeasured: tuple[Phrase, Phrase] | None = None
        """What ran over and the clause that said so, until a later clause says by how much."""
        self._resolved: dict[tuple[Phrase, bool], Match] = {}
        self.mentioned: list[Target] = []
        """All that the text has added, raised or changed so far."""
        self.clause_count = 1
        self.is_a_list = False
        """No clause is a sentence or a command, so a bare name is one more item."""
        self.has_remarks = False
        """Some clause was neither an edit nor a task."""
        self.whole = Phrase()
        self.has_mood = False
        """The text tells how the user feels, so a stray noun in it is no task."""
        self.understood = False
        """Something was understood that leaves no trace in the reading, such as "keep the gym"."""

    def find(self, words: Phrase, *, loose: bool = False) -> Match:
        """As `resolve`, but "it", or no name at all, is what was last spoken of."""
        if self.mentioned and words.find("each_one") and not words.without("filler"):
            return Match(self.mentioned, True)
        if is_nameless(words):
            targets = self.touched if self.focus is None else self.focus
            return Match(targets, len(targets) == 1 or bool(targets and (self.focus or words.find("them"))))
        key = (words, loose or self.revising)
        if key not in self._resolved:
            found = resolve(words, self.targets, loose=key[1])
            named = sole_mention(words, self.targets) if self.revising and not found.targets else []
            self._resolved[key] = Match(named, True) if named else found
        found = self._resolved[key]
        if words.find("rest"):
            mentioned = {edit.ref for edit in self.reading.card_edits} | {target.ref for target in self.kept}
            return Match([target for target in found.targets if target.ref not in mentioned], found.sure)
        return found

    def has_topic(self, topic: str) -> bool:
        """Whether it is a kind of task, or any task is about it."""
        return bool(topic_named(topic)) or any(target.is_about(topic) for target in self.targets)

    def is_topic(self, topic: str) -> bool:
        """Whether it is a kind of task, or a tag or project that several of the user's tasks have."""
        return bool(topic_named(topic)) or sum(target.is_labelled(topic) for target in self.targets) > 1

    def add(self, title: str, **fields: Any) -> None:
        self.reading.edits.append(Edit(op="add", title=title))
        self.change([Target(None, title, edit=self.reading.card_edits[-1])], **fields)

    def change(self, targets: list[Target], **fields: Any) -> None:
        """Set fields. A target without a live card gets one."""
        if not self.revising and fields.get("date") == self.request.today and fields.get("slot") != "evening":
            # In a brief, "today" is the day being planned, even when that is planned the night before.
            del fields["date"]
        for target in targets:
            # "Not today, tomorrow" is one move.
            self.retract([e for e in self.reading.edits if e.op == "drop" and e.ref == target.ref])
            if target.edit is None and (fields or not target.live):
                target.edit = Edit(op="change" if target.live else "add", ref=target.ref)
                self.reading.edits.append(target.edit)
            for name, value in fields.items():
                setattr(target.edit, name, value)
        self.mentioned += [target for target in targets if target not in self.mentioned]
        self.focus, self.understood = targets, True

    def add_edit(self, op: Any, targets: list[Target], **fields: Any) -> None:
        for target in targets:
            if target.ref:
                self.reading.edits.append(Edit(op=op, ref=target.ref, **fields))
            elif op == "drop" and target.edit:
                self.retract([target.edit])
        self.focus, self.understood = targets, True

    def emit(self, operation: AnyOperation, clause: Phrase) -> None:
        """Record an operation that is about no card of this text. The quote is for when it is refused."""
        operation.quote = clause.text[:MAX_TEXT]
        self.reading.edits.append(operation)
        self.focus, self.understood = [], True

    def retract(self, edits: list[Edit]) -> None:
        self.reading.edits = [edit for edit in self.reading.edits if all(edit is not gone for gone in edits)]
        for target in self.targets:
            target.edit = None if target.edit in edits else target.edit

    def wish(self, **fields: Any) -> None:
        wishes = self.reading.wishes
        for name, value in fields.items():
            held = getattr(wishes, name)
            if isinstance(value, tuple):
                value = (*held, *(one for one in value if one not in held))
            setattr(wishes, name, held | value if isinstance(value, dict) else value)
        self.understood = True

    def ask(
        self, code: str, text: str, clause: Phrase, choices: list[Choice], warning: Notice | None = None
    ) -> None:
        """Ask a question. It is also a warning, for clients that show no options."""
        self.reading.questions.append(
            OpenQuestion(code=code, text=text, quote=clause.text[:400], choices=choices)
        )
        self.reading.notices.append(warning or Notice(code=code, message=text))

    def say(self, key: str, /, **values: object) -> str:
        return say(self.request.language, key, **values)

    def hesitate(self, rivals: list[Target]) -> None:
        """Leave the clause to a question: it could mean any of these targets."""
        self.doubt, self.focus = rivals, []

    def report(self, why: str, clause: Phrase) -> None:
        """Say what could not be read. `why` is a line of `notice` in the text files."""
        message = self.say(f"notice.{why}", text=shortened(clause.text))
        self.reading.notices.append(Notice(code="not_understood", message=message))


def shortened(text: str) -> str:
    return text if len(text) <= _MAX_QUOTE else text[:_MAX_QUOTE] + "…"


def is_nameless(words: Phrase) -> bool:
    """Whether the words name nothing by themselves: "it", "make that", or none at all."""
    if words.without("filler"):
        return False
    return bool(words.find("pronoun")) or not (words.find("every") or words.find("the_something"))


def refers_back(words: Phrase) -> bool:
    """Whether the words hold a verb and yet name nothing new: "catch up on it", "pick him up"."""
    return bool(words.find("only_refers") or words.find("refers_to_person"))
