"""Handling a whole store's worth of objects at once."""

from collections.abc import Sequence

from daydraft.domain.models.tasks import Task

_WORTH_KEEPING = 1_000


class ParsedTasks:
    """The last long list of tasks by their stored text, since a turn finds nearly all of them unchanged.

    A changed row has another text, so nothing goes stale. The tasks are shared: callers must not change them.
    """

    def __init__(self) -> None:
        self._last: dict[str, Task] = {}

    def of(self, rows: Sequence[str]) -> list[Task]:
        known = self._last
        tasks = [known.get(row) or Task.model_validate_json(row) for row in rows]
        if len(rows) >= _WORTH_KEEPING:
            self._last = dict(zip(rows, tasks, strict=True))
        return tasks
