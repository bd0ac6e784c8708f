"""What the user has deleted, so that an older export does not bring it back.

Only a checksum of the id and the title is kept. Another store may have given the same id to something else.
"""

from collections.abc import Iterable
from functools import cached_property

from daydraft.domain.models.keys import digest
from daydraft.domain.models.tasks import LongTermPlan, Task, Template
from daydraft.store import Records

_KIND = "deleted"


def remember(records: Records, kind: str, deleted: Iterable[Task | Template | LongTermPlan]) -> None:
    """`kind` is task, template, plan, or for a plan's step `step_of(plan_id)`."""
    records.put_documents(_KIND, {_key(kind, one.id, one.title): {} for one in deleted})


def step_of(plan_id: str) -> str:
    return f"step of {plan_id}"


class Deletions:
    def __init__(self, records: Records) -> None:
        self._records = records

    @cached_property
    def _keys(self) -> set[str]:
        """Every merge is given the deletions, but only an export's asks for them."""
        return set(self._records.document_ids(_KIND))

    def has(self, kind: str, id_: str, title: str) -> bool:
        return bool(self._keys) and _key(kind, id_, title) in self._keys


def _key(kind: str, id_: str, title: str) -> str:
    return digest(kind, id_, title, length=16)
