"""Keys name a thing across drafts and sources, whatever card it is on."""

import datetime as dt
import hashlib

from daydraft.domain.text.topics import identity


def digest(*parts: object, length: int = 10) -> str:
    return hashlib.sha256("\x1f".join(map(str, parts)).encode()).hexdigest()[:length]


def task_key(task_id: str, plan_id: str | None = None) -> str:
    return _bounded(f"task:{task_id}" if plan_id is None else f"step:{plan_id}/{task_id}")


def title_key(title: str) -> str:
    """For what is not stored as a task: a template's item, or something new from the brief."""
    return _bounded(f"title:{identity(title)}")


def new_task_id(date: dt.date, title: str) -> str:
    """The id that something new gets when it is accepted for a day."""
    return f"n{digest(date, title_key(title), length=7)}"


def template_key(template_id: str) -> str:
    return _bounded(f"template:{template_id}")


def goal_key(plan_id: str) -> str:
    return _bounded(f"goal:{plan_id}")


def is_stored(key: str) -> bool:
    return key.startswith(("task:", "step:"))


def _bounded(key: str) -> str:
    return (
        key if len(key) <= 120 and key.isprintable() else f"{key.partition(':')[0]}:#{digest(key, length=20)}"
    )
