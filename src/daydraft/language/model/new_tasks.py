"""Whether the user's words ask for a task that a model wants to add."""

import datetime as dt
from collections.abc import Collection
from functools import lru_cache

from daydraft.domain.models.reading import BriefRequest, ReaderInput, Reading, RevisionRequest, Wishes
from daydraft.language import rules
from daydraft.language.model.evidence import (
    Quote,
    in_other_script,
    refuses,
    same_topic,
    share,
    terms,
    without_mood,
)
from daydraft.language.model.items import Unsupported


def asking_clauses(quote: Quote) -> list[str]:
    """The clauses of a quote that could ask for something to be done."""
    return [
        clause
        for clause in quote.clauses
        if not refuses(rest := without_mood(clause)) and (rest == clause or terms(rest))
    ]


def supported_title(
    title: str | None,
    quote: Quote,
    said: str,
    request: BriefRequest | RevisionRequest,
    spent: Collection[str],
) -> str:
    """The model's title if it is the user's words tidied, else their own. `spent` clauses are taken."""
    if not title:
        raise Unsupported("add needs a ref or a title")
    asking = [it for it in asking_clauses(quote) if not _only_feelings(without_mood(it), said, request)]
    if not asking:
        raise Unsupported("its quote is a mood, a limit or a refusal, not a task")
    named = [clause for clause in asking if share(title, without_mood(clause))]
    if named and share(title, said) > 0.5:
        return title
    if any(in_other_script(title, it) and same_topic(title, without_mood(it)) for it in asking):
        return title
    for clause in named or [it for it in asking if it not in spent]:
        if own := task_in(clause, request):
            return own
    if named and share(title, said) == 0.5:
        return title
    raise Unsupported("its title must be in the words of its quote")


def task_in(clause: str, request: BriefRequest | RevisionRequest) -> str | None:
    """The new task that the rules read in a clause."""
    if isinstance(request, RevisionRequest):
        reading = rules.read_revision(request.model_copy(update={"instruction": clause}))
    else:
        reading = rules.read_brief(request.model_copy(update={"brief": clause}))
    return next((edit.title for edit in reading.edits if edit.op == "add" and not edit.ref), None)


def _only_feelings(clause: str, said: str, request: ReaderInput) -> bool:
    """The rules overrule a model only where they are sure. What they cannot read, the model judges."""
    alone = _read(clause, request.now, request.today)
    return _is_feeling(alone) or (not alone.edits and _is_feeling(_read(said, request.now, request.today)))


def _is_feeling(reading: Reading) -> bool:
    return not (reading.edits or reading.notices) and reading.wishes == Wishes(energy=reading.wishes.energy)


@lru_cache(maxsize=256)
def _read(words: str, now: dt.datetime, today: dt.date) -> Reading:
    return rules.read_brief(BriefRequest(now=now, today=today, date=today, brief=words))
