"""Studio can run a turn's last node again days later, with writes worked out from tasks as they once were."""

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.snapshot import Snapshot
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.writes import TaskWrite
from daydraft.store import Records


def check_fresh(records: Records, snapshot: Snapshot, writes: list[TaskWrite]) -> None:
    """Each task must be as the turn saw it, or as the turn would leave it."""
    for task_id, plan_id in dict.fromkeys((write.task_id, write.plan_id) for write in writes):
        seen = left = snapshot.task(task_id, plan_id)
        for write in writes:
            if (write.task_id, write.plan_id) == (task_id, plan_id):
                left = write.applied_to(left)
        stored = records.task(task_id, plan_id)
        if not (_same(stored, seen) or _same(stored, left)):
            raise DaydraftError(
                "conflict", f"The task {task_id} has changed since this turn read it. Send the turn again."
            )


def _same(stored: Task | None, known: Task | None) -> bool:
    if stored is None or known is None:
        return stored is known
    # A snapshot leaves out the notes of tasks that had no card when it was taken.
    return stored == known.model_copy(update={"notes": known.notes or stored.notes})
