"""Ranks the candidates, and says which of them the planner may suggest."""

from functools import cache, cached_property
from typing import get_args

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.values import Language, Slot
from daydraft.domain.ranking.signals import RankingContext, points
from daydraft.domain.ranking.wishes import topic_of
from daydraft.domain.text.messages import say
from daydraft.domain.time import hours


@cache
def _parking_tags() -> set[str]:
    """Tags with which other tools mark what cannot, or need not, be done yet."""
    return {tag for language in get_args(Language) for tag in say.entry(language, "out.parking_tags")}


class Ranking:
    def __init__(self, editor: DraftEditor) -> None:
        self.editor = editor
        self.context = RankingContext(editor)
        self.wishes = self.context.wishes

    @cached_property
    def _unwanted(self) -> dict[str, str]:
        return {key: why for key, c in self.editor.candidates.items() if (why := self._against(c))}

    @cached_property
    def score(self) -> dict[str, float]:
        return {key: sum(points(c, self.context).values()) for key, c in self.editor.candidates.items()}

    @cached_property
    def order(self) -> list[Candidate]:
        score = self.score
        return sorted(self.editor.candidates.values(), key=lambda candidate: -score[candidate.key])

    def unwanted(self, candidate: Candidate) -> str | None:
        """The wish or preference that keeps it out today, in the user's language."""
        return self._unwanted.get(candidate.key)

    def competes(self, candidate: Candidate) -> bool:
        return candidate.hold is None and candidate.key not in self._unwanted

    def only_if_needed(self, candidate: Candidate) -> bool:
        """It was planned for a later day, or is off the only topic: a deadline alone brings it in."""
        later = candidate.date is not None and candidate.date > self.editor.draft.date
        off_topic = bool(self.wishes.only) and not topic_of(candidate, self.wishes.only)
        return (later and not candidate.routine) or off_topic

    def preferred_slot(self, candidate: Candidate) -> tuple[Slot, str] | None:
        """The slot that the user likes for it, and the topic that says so."""
        topic = topic_of(candidate, reversed(self.wishes.slots))
        return (self.wishes.slots[topic], topic) if topic else None

    def slot_of(self, candidate: Candidate) -> Slot | None:
        draft = self.editor.draft
        if candidate.start is not None:
            return hours.slot_at(draft.at(candidate.start), draft.date, draft.settings)
        preferred = self.preferred_slot(candidate)
        return candidate.slot or (preferred[0] if preferred else None)

    def _against(self, candidate: Candidate) -> str | None:
        editor, draft = self.editor, self.editor.draft
        if candidate.key in draft.excluded:
            return draft.excluded[candidate.key] or editor.say("out.excluded")
        labels = {label.casefold() for label in (*candidate.tags, candidate.project) if label}
        for tag in editor.snapshot.preferences.avoid_tags:
            name = tag.strip().lstrip("#@+").casefold()
            # With a tag's sign it means the tag alone. A plain word is a topic too.
            if {name, tag.casefold()} & labels or (
                name == tag.strip().casefold() and topic_of(candidate, [name])
            ):
                return editor.say("out.avoid_tag", topic=tag)
        if (parked := labels & _parking_tags()) and candidate.source == "backlog":
            return editor.say("out.parked", topic=min(parked))
        if topic := topic_of(candidate, self.wishes.avoid):
            quote = self.wishes.quotes.get(topic)
            return editor.say("out.manual", quote=quote) if quote else editor.say("out.avoid", topic=topic)
        stop, slot = draft.wishes.stop_at, candidate.slot
        if stop is not None and (candidate.start is not None or slot == "evening"):
            evening = hours.slot_span(draft.date, "evening", draft.settings)[0]
            if (evening if candidate.start is None else draft.at(candidate.start)) >= draft.at(stop):
                return editor.say("out.after_stop", time=f"{stop:%H:%M}")
        return None
