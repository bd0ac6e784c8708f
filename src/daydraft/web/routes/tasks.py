"""Tasks, and what to do with those long overdue."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, ConfigDict, Field

from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import MAX_TASKS, Date, Id, Text
from daydraft.domain.pool.eligibility import OverdueChoice
from daydraft.services import TaskFields
from daydraft.web.dependencies import LibraryDep, get_by_id

router = APIRouter()


class _Body(TaskFields):
    def stated(self) -> TaskFields:
        own = self.model_fields_set & TaskFields.model_fields.keys()
        return TaskFields.model_validate(self.model_dump(include=own))


class NewTask(_Body):
    text: Text = Field("", description='Plain words: "call the bank friday 20 min". Fields win over them.')
    request_id: Id | None = Field(None, description="A repeat of this request adds nothing more.")


class TaskEdit(_Body):
    expected: TaskFields | None = Field(
        None, description="The values that the user saw. Changing one that has moved on is a conflict."
    )


class TaskList(BaseModel):
    total: int = Field(description="How many match, whatever the limit.")
    tasks: list[Task]


class Settlement(BaseModel):
    model_config = ConfigDict(extra="forbid")

    choice: OverdueChoice
    task_ids: list[Id] = Field(default_factory=list, description="Default: every long-overdue task.")
    date: Date | None = Field(None, description="reschedule: the new deadline.")


def _task(library: LibraryDep, task_id: Id) -> Task:
    with library.reading() as records:
        return get_by_id(records.tasks_by_id([task_id]).values(), task_id)


OwnTask = Annotated[Task, Depends(_task)]


@router.get("/tasks")
def list_tasks(
    library: LibraryDep,
    search: Text = "",
    closed: Annotated[bool, Query(description="Also list closed tasks, after the open ones.")] = False,
    offset: Annotated[int, Query(ge=0, le=MAX_TASKS)] = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_TASKS)] = 100,
) -> TaskList:
    """The soonest date first."""
    found = library.tasks.all(search, closed=closed)
    return TaskList(total=len(found), tasks=found[offset : offset + limit])


@router.post("/tasks", status_code=201)
def add_task(library: LibraryDep, task: NewTask) -> Task:
    return library.tasks.add(task.text, task.stated(), task.request_id)


@router.post("/tasks/{task_id:path}/done")
def finish_task(library: LibraryDep, task: OwnTask) -> Task:
    """Complete a task. A repeating one moves on to its next date."""
    return library.tasks.finish([task.id])[0]


@router.get("/tasks/{task_id:path}")
def get_task(task: OwnTask) -> Task:
    return task


@router.patch("/tasks/{task_id:path}")
def edit_task(library: LibraryDep, task: OwnTask, fields: TaskEdit) -> Task:
    return library.tasks.edit(task.id, fields.stated(), fields.expected)


@router.delete("/tasks/{task_id:path}", status_code=204)
def remove_task(library: LibraryDep, task: OwnTask) -> None:
    library.tasks.remove([task.id])


@router.get("/overdue")
def list_overdue(library: LibraryDep) -> list[Task]:
    """Tasks overdue for so long that they no longer get a card."""
    return library.tasks.overdue()


@router.post("/overdue")
def settle_overdue(library: LibraryDep, settlement: Settlement) -> list[Task]:
    """Keep them without the deadline, give them up, or give them a new deadline."""
    return library.tasks.settle(settlement.choice, settlement.task_ids, settlement.date)
