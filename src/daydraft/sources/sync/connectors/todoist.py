"""Todoist, through its official client.

The client has no call for the sync endpoint, so that one request is made here. It is the only way to ask
what has changed, to give a repeat a new date and keep its rule, and to send a command that is applied once.
"""

import datetime as dt
import json
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json
from daydraft.domain.time import recurrence
from daydraft.domain.time.clock import local
from daydraft.sources.formats.todoist import read_item
from daydraft.sources.importing import Source
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.parsing.titles import without_links
from daydraft.sources.sync import feeds
from daydraft.sources.sync.connectors.base import Connector, RefusedError, StaleError, TaskChange, Write
from daydraft.sources.sync.link_model import stamp_prefix, timing

if TYPE_CHECKING:
    import httpx
    from todoist_api_python.api import TodoistAPI

_API = "https://api.todoist.com/api/v1"
_KEPT = ("content", "description", "project_id", "parent_id", "labels", "priority", "due", "deadline")
_ALSO_KEPT = ("duration", "checked", "completed_at", "added_at")
_FINISHED_LOOKBACK = dt.timedelta(days=89)
"""The API answers for three months at most."""


class Todoist(Connector):
    format = "todoist"
    is_local = False
    secret_variable = "TODOIST_API_TOKEN"
    extra = ("todoist_api_python.api", "todoist")
    rest_seconds = 20
    _last_answer: "httpx.Response"

    @classmethod
    def normalised(cls, target: str) -> str:
        """An address after the colon stands in for Todoist's, for tests."""
        address = target.partition(":")[2]
        if address and not feeds.is_loopback(address):
            raise DaydraftError("invalid_input", "Link Todoist as `todoist:`, with nothing after the colon.")
        return f"todoist:{address}"

    def read(self) -> Source | None:
        link, stamp = self.link, stamp_prefix(self.settings)
        token = link.state.get("token", "*")
        self._api  # noqa: B018 (loading it is not the server's time)
        with timing(link, self.rest_seconds):
            answer = self._sync(sync_token=token, resource_types='["items","projects"]')
        if "sync_token" not in answer or (answer.get("full_sync") and "items" not in answer):
            raise DaydraftError("invalid_input", "Todoist's answer was not whole.")
        if link.stamp == stamp and not any(answer.get(key) for key in ("full_sync", "items", "projects")):
            return None
        items, projects = (self.mirror.setdefault(key, {}) for key in ("items", "projects"))
        arrived = {item["id"]: item for item in answer.get("items", ())}
        if answer.get("full_sync"):
            self._look_for(
                [id_ for id_, item in items.items() if id_ not in arrived and not item.get("checked")]
            )
        for project in answer.get("projects", ()):
            is_closed = project.get("is_deleted") or project.get("is_archived")
            projects[project["id"]] = (
                None if is_closed else "" if project.get("inbox_project") else project["name"]
            )
        for id_, item in arrived.items():
            items[id_] = {key: item[key] for key in (*_KEPT, *_ALSO_KEPT) if item.get(key)}
            if item.get("is_deleted"):
                del items[id_]
        link.stamp, link.state = stamp, {"token": answer["sync_token"]}
        return self.source(self._parse)

    def update(self, change: TaskChange) -> Write | None:
        id_, fields = change.origin.uid, dict(change.fields)
        if (item := self.mirror["items"].get(id_)) is None:
            raise RefusedError("gone")
        status, due = fields.pop("status", None), item.get("due") or {}
        if change.repeat == "unfinish":
            # Undo restores a fixed time, but not a planned day that was read back with the next date.
            day = self.local_day(change.task.start) or change.task.planned_for
            fields["planned_for"] = day or recurrence.own_date(change.task, self.settings)
        edits: Json = {}
        if "due" in fields:
            edits["deadline"] = fields["due"] and {"date": str(fields["due"])}
        if "planned_for" in fields and (fields["planned_for"] or not due.get("is_recurring")):
            edits["due"] = fields["planned_for"] and self._due(due, fields["planned_for"])
        closes = status == "completed" or change.repeat == "finish"

        def send() -> None:
            if status == "todo":
                self._call("uncomplete_task", id_)
            if edits:
                self._command(change.token, "item_update", id=id_, **edits)
            if closes and due.get("is_recurring"):
                self._command(change.token, "item_close", id=id_)
            elif closes:
                self._call("complete_task", id_)

        before, after = ([f"{key}: {_date_of(side.get(key))}" for key in edits] for side in (item, edits))
        after += ["closed"] * closes + ["reopened"] * (status == "todo")
        return Write(send, f"Todoist {id_}", before, after) if after else None

    def add(self, task: Task, token: str) -> Write:
        projects = {name.casefold(): id_ for id_, name in self.mirror["projects"].items() if name}
        values = {
            "description": task.notes[:16_000],
            "project_id": projects.get((task.project or "").casefold()),
            "labels": self.tags_of(task),
            "priority": {"high": 4, "low": 2}.get(task.priority),
            "due": task.planned_for and {"date": str(task.planned_for)},
            "deadline": task.due and {"date": str(self.local_day(task.due))},
        }
        given = {"content": task.title[:500]} | {key: value for key, value in values.items() if value}
        shown = [
            f"{key}: {_date_of(value) if isinstance(value, dict) else value}" for key, value in given.items()
        ]
        send = partial(self._command, token, "item_add", **given)
        return Write(send, "Todoist", after=shown, title=without_links(task.title[:500]))

    def remove(self, change: TaskChange) -> Write:
        def send() -> None:
            self._call("delete_task", change.origin.uid)

        if any(item.get("parent_id") == change.origin.uid for item in self.mirror["items"].values()):
            # Its sub-tasks, which the user has added there, would go with it.
            raise RefusedError("changed")
        return Write(send, f"Todoist {change.origin.uid}", before=[f"content: {change.task.title}"])

    def close(self) -> None:
        if "_http" in vars(self):
            self._http.close()

    def _parse(self, parsed: ParsedSource) -> None:
        projects = self.mirror["projects"]
        for number, (id_, item) in enumerate(self.mirror["items"].items(), 1):
            if (project := projects.get(item.get("project_id"), "")) is not None:
                read_item(number, item | {"id": id_}, project, parsed)

    def _look_for(self, missing: list[str]) -> None:
        """A full answer lists only open tasks. One that it lacks may be finished, deleted, or left out."""
        items, now = self.mirror["items"], dt.datetime.now(dt.UTC)
        with self._failures():
            pages = self._api.get_completed_tasks_by_completion_date(
                since=now - _FINISHED_LOOKBACK, until=now, limit=200
            )
            finished = {task.id: task for page in (pages if missing else ()) for task in page}
        for id_ in missing:
            try:
                task = finished.get(id_) or self._call("get_task", id_)
            except StaleError:
                task = None
            except RefusedError as refusal:
                raise DaydraftError("invalid_input", f"Todoist answered with {refusal.detail}.") from None
            # The client's model leaves this field out.
            if task is None or (id_ not in finished and self._last_answer.json().get("is_deleted")):
                del items[id_]
            elif task.completed_at:
                items[id_] |= {"checked": True, "completed_at": task.completed_at.isoformat()}

    def _due(self, old: Json, day: dt.date) -> Json:
        """The time of day stays. So does a repeat's rule, which a date alone would erase."""
        date = str(day)
        if "T" in old.get("date", ""):
            was = dt.datetime.fromisoformat(old["date"])
            moment = dt.datetime.combine(day, local(was, self.settings).timetz())
            date = f"{moment.astimezone(dt.UTC):%FT%TZ}" if was.tzinfo else f"{moment:%FT%T}"
        kept = ("timezone", "string", "lang", "is_recurring") if old.get("is_recurring") else ("timezone",)
        return {"date": date, **{key: old[key] for key in kept if old.get(key)}}

    def _command(self, token: str, kind: str, **arguments: object) -> str | None:
        """Todoist does not run a command again whose id it has seen. Returns a new task's id."""
        is_new = kind == "item_add"
        id_ = str(uuid.uuid5(uuid.UUID(token), kind if is_new else f"{kind} {arguments}"))
        command = {"type": kind, "uuid": id_, "args": arguments} | ({"temp_id": token} if is_new else {})
        answer = self._sync(commands=json.dumps([command]))
        status = answer.get("sync_status", {}).get(id_)
        if isinstance(status, dict) and status.get("http_code", 400) < 429:
            raise RefusedError("refused", str(status.get("error", ""))[:200])
        if status != "ok":
            raise DaydraftError("invalid_input", "Todoist did not confirm the change.")
        added: str | None = answer.get("temp_id_mapping", {}).get(token)
        return added

    def _sync(self, **form: str) -> Json:
        with self._failures():
            answer = self._http.post(
                f"{_API}/sync", data=form, headers={"Authorization": f"Bearer {self.secret}"}
            )
            return dict(answer.raise_for_status().json())

    def _call(self, method: str, *arguments: object) -> Any:
        with self._failures(of_a_task=True):
            return getattr(self._api, method)(*arguments)

    @contextmanager
    def _failures(self, of_a_task: bool = False) -> Iterator[None]:
        import httpx

        if time.time() < self.link.retry_at:
            raise DaydraftError("invalid_input", "Todoist's rate limit is reached; it will be asked again.")
        try:
            yield
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            if of_a_task and status in (400, 403, 404):
                raise StaleError if status == 404 else RefusedError("refused", f"HTTP {status}") from None
            if status == 429:
                named = re.search(r'"retry_after": ?(\d+)', error.response.text)
                wait = named[1] if named else error.response.headers.get("Retry-After", "")
                self.link.retry_at = time.time() + min(int(wait) if wait.isdecimal() else 60, 900)
            key = {401: "wrong_token", 429: "too_many_requests"}.get(status, "bad_status")
            raise DaydraftError.of("invalid_input", key, name="Todoist", status=status) from None
        except (httpx.HTTPError, TypeError, ValueError) as error:
            raise DaydraftError.of(
                "invalid_input", "unreachable", name="Todoist", cause=type(error).__name__
            ) from None

    @cached_property
    def _api(self) -> "TodoistAPI":
        self.require_extra()
        from todoist_api_python.api import TodoistAPI

        return TodoistAPI(self.secret, client=self._http)

    @cached_property
    def _http(self) -> "httpx.Client":
        import httpx

        address = self.link.target.partition(":")[2]

        def redirect(request: httpx.Request) -> None:
            request.url = httpx.URL(address).copy_with(raw_path=request.url.raw_path)

        hooks: dict[str, list[Any]] = {
            "request": [redirect] if address else [],
            "response": [partial(setattr, self, "_last_answer")],
        }
        return httpx.Client(timeout=30, event_hooks=hooks, trust_env=not address)


def _date_of(value: Json | None) -> str:
    return " ".join(filter(None, ((value or {}).get(key) for key in ("date", "string")))) or "none"
