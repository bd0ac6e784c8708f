"""Rules that hold between the tasks of any one source, applied once it is read."""

from collections import defaultdict
from itertools import pairwise

from daydraft.domain.models.tasks import Task
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource


def apply_rules(parsed: ParsedSource) -> None:
    if parsed.format != "native":
        _follow_wholes(parsed)
        _join_occurrences(parsed)
    if tag := parsed.options.bare_tag.casefold():
        for item, task in _tasks(parsed):
            if not any(
                f"{own.casefold()}/".startswith(f"{tag}/") for own in (*task.tags, task.project or "")
            ):
                _drop(parsed, item, "no_tag", tag=parsed.options.tag)
    parsed.items = [item for item in parsed.items if not (item.cancelled and item.kind == "task")]
    parsed.file = ""


def _tasks(parsed: ParsedSource) -> list[tuple[ParsedItem, Task]]:
    return [
        (item, item.record) for item in parsed.items if isinstance(item.record, Task) and not item.cancelled
    ]


def _drop(parsed: ParsedSource, item: ParsedItem, reason: str, **values: object) -> None:
    parsed.file = item.file
    parsed.cancel(item, None, reason, **values)


def _follow_wholes(parsed: ParsedSource) -> None:
    """A part of a closed task is closed, and a part of one that is put off waits with it."""
    by_ref = {item.ref: item.record for item in parsed.items if item.ref and isinstance(item.record, Task)}
    left_out = {id(item.record) for item in parsed.items if item.cancelled}
    done: set[int] = set()
    for _, task in _tasks(parsed):
        chain = [task]
        while id(chain[-1]) not in done and (whole := by_ref.get(chain[-1].parent or "")):
            done.add(id(chain[-1]))
            chain.append(whole)
        for part, whole in reversed(list(pairwise(chain))):
            if not part.is_open or part is whole:
                continue
            if not whole.is_open:
                part.status, part.completed_on = whole.status, whole.completed_on
            part.not_before = max(filter(None, (part.not_before, whole.not_before)), default=None)
            if not (part.planned_for or part.due or part.repeat):
                part.planned_for = whole.planned_for
            if id(whole) in left_out:
                part.due = part.due or whole.due


def _join_occurrences(parsed: ParsedSource) -> None:
    """Finishing a repeating line leaves it ticked and adds the next: together they are one task."""
    if parsed.format in ("taskwarrior", "ics"):
        return
    routines: dict[tuple[str, str | None], list[tuple[ParsedItem, Task]]] = defaultdict(list)
    for item, task in _tasks(parsed):
        if task.repeat:
            routines[task.title, task.project].append((item, task))
    for group in routines.values():
        going = [task for _, task in group if task.is_open]
        past = [(item, task) for item, task in group if going and not task.is_open]
        for item, _ in past:
            _drop(parsed, item, "past_occurrence")
        if latest := max(filter(None, (task.completed_on for _, task in past)), default=None):
            for task in going:
                task.completed_on = latest
