"""The rule reader: understands plain English and Chinese with no model, and says what it cannot read."""

from daydraft.domain.models.reading import BriefRequest, Reading, RevisionRequest
from daydraft.language.rules.fields import read_blocker, read_date, read_minutes, read_repeat, read_task
from daydraft.language.rules.manual import ManualReading, Sentence, read_manual
from daydraft.language.rules.reader import Reader

__all__ = [
    "ManualReading",
    "Sentence",
    "read_blocker",
    "read_brief",
    "read_date",
    "read_manual",
    "read_minutes",
    "read_observation",
    "read_repeat",
    "read_revision",
    "read_task",
]


def read_brief(request: BriefRequest) -> Reading:
    return Reader(request.brief, request, "brief").read()


def read_revision(request: RevisionRequest) -> Reading:
    return Reader(request.instruction, request, "revision").read()


def read_observation(request: RevisionRequest) -> Reading:
    """What happened during the day, as well as all that `read_revision` reads."""
    return Reader(request.instruction, request, "observation").read()
