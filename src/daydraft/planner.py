"""The Python API: one turn at a time, under the draft's lock."""

import datetime as dt
import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from pydantic import ValidationError

from daydraft.domain.cards import Notice
from daydraft.domain.clock import date_of
from daydraft.domain.context import Settings
from daydraft.domain.errors import DaydraftError, from_validation
from daydraft.domain.living import LivingPlan
from daydraft.domain.messages import language_of
from daydraft.graph.planner import builder
from daydraft.language.model import ModelClient, connect
from daydraft.nodes.services import Services
from daydraft.sources import links
from daydraft.state.ids import session_for, thread_of
from daydraft.state.result import Result, TurnError
from daydraft.state.settings import clock_from, default_user
from daydraft.state.turn import Turn
from daydraft.store import Store
from daydraft.store.checkpoints import open_checkpointer
from daydraft.store.journal import Journal
from daydraft.store.locks import draft_lock


class Planner:
    """Runs turns against one database. It may be shared between threads.

    Arguments left out come from `DAYDRAFT_DB`, `DAYDRAFT_USER`, `DAYDRAFT_MODEL` and `DAYDRAFT_NOW`.
    An empty `model` means none, whatever the environment says.
    """

    def __init__(
        self,
        db: str | Path | None = None,
        user: str | None = None,
        model: str | ModelClient | None = None,
        now: dt.datetime | str | None = None,
    ) -> None:
        self.user = user or default_user()
        self._fixed_clock = clock_from(now)
        model = os.environ.get("DAYDRAFT_MODEL", "") if model is None else model
        client = (connect(model) if model else None) if isinstance(model, str) else model
        self.store = Store(db)
        self._resources = ExitStack()
        self._resources.callback(self.store.close)
        saver = self._resources.enter_context(open_checkpointer(self.store))
        self._graph = builder.compile(saver, name="planner")
        self._services = Services(store=self.store, model=client, owns_checkpoints=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def now(self) -> dt.datetime:
        return self._fixed_clock or dt.datetime.now(dt.UTC)

    def turn(self, turn: Turn | Mapping[str, Any], on_node: Callable[[str], None] | None = None) -> Result:
        """Run one turn. A bad turn comes back with `error` set. `on_node` hears of each finished node."""
        try:
            checked = turn if isinstance(turn, Turn) else Turn.model_validate(turn)
        except ValidationError as error:
            return self._refusal(turn, from_validation(error))
        try:
            return self._run(checked, on_node)
        except DaydraftError as error:
            return self._refusal(dict(checked), error)

    def current_session(self, date: dt.date | None = None, user: str | None = None) -> str | None:
        """The id of the draft of that day, by default today, that was changed last."""
        return self._current(user or self.user, date, self.now())

    def checklist_versions(self, session_id: str, user: str | None = None) -> list[LivingPlan]:
        """Every version of a draft's living plan, oldest first."""
        user = user or self.user
        with self.store.reading(user) as records:
            return records.models(f"checklist:{thread_of(user, session_id)}", LivingPlan)

    def _current(self, user: str, date: dt.date | None, now: dt.datetime) -> str | None:
        with self.store.reading(user) as records:
            return Journal(records).current_session(date or date_of(now, records.profile(Settings)))

    def _run(self, turn: Turn, on_node: Callable[[str], None] | None) -> Result:
        user, now = turn.user_id or self.user, turn.now or self.now()
        request_id = turn.request_id or str(uuid.uuid4())
        session = turn.planner_session_id or (
            session_for(user, request_id) if turn.action == "plan" else self._current(user, turn.date, now)
        )
        if session is None:
            raise DaydraftError(
                "session_not_found", "There is no draft for that day yet. Plan the day first."
            )
        thread = thread_of(user, session)
        config: RunnableConfig = {
            "configurable": {"thread_id": thread, "__daydraft_services": self._services},
            "metadata": {"request_id": request_id, "planner_session_id": session},
        }
        given = turn.model_dump(mode="json", exclude_unset=True)
        given |= {
            "user_id": user,
            "now": now.isoformat(),
            "request_id": request_id,
            "planner_session_id": session,
        }
        with draft_lock(self.store, thread):
            with self.store.reading(user) as records:
                row = Journal(records).draft(thread)
            if (row is None and turn.action != "plan") or (row and row.user_id != user):
                raise DaydraftError("session_not_found", "There is no such draft. Plan the day first.")
            if row and row.pending:
                # A process died between committing a turn and checkpointing it.
                self._graph.update_state(config, row.pending, as_node="emit_cards")
            notices: list[Notice] = []
            if turn.action == "plan" and turn.context is None and not (row and row.inline):
                language = turn.language or language_of(turn.text) or "en"
                notices = links.refresh(self.store, user, now=now, language=language)
            result = Result.model_validate(self._invoke(given, config, on_node))
            if (row and row.pending) or not (result.error or turn.action in ("show", "today", "why")):
                with self.store.writing(user) as records:
                    Journal(records).settle(thread)
        result.warnings += notices
        return result

    def _invoke(
        self, given: dict[str, Any], config: RunnableConfig, on_node: Callable[[str], None] | None
    ) -> Any:
        answer = None
        for update in self._graph.stream(given, config, stream_mode="updates", durability="exit"):
            for node, written in update.items():
                answer = written
                if on_node:
                    on_node(node)
        return answer

    def _refusal(self, turn: object, error: DaydraftError) -> Result:
        """The error, with the draft as it stands if the turn named one."""
        fields = turn if isinstance(turn, Mapping) else {}
        names = ("planner_session_id", "request_id", "user_id")
        ids = {
            n: value[:255] for n in names if isinstance(value := fields.get(n), str) and value.isprintable()
        }
        result = Result(planner_session_id=ids.get("planner_session_id"))
        if result.planner_session_id and error.code in ("invalid_input", "too_large"):
            with suppress(DaydraftError):
                result = self._run(Turn(action="show", **ids), None)
        result.request_id = ids.get("request_id") or str(uuid.uuid4())
        result.error = TurnError(code=error.code, message=error.message)
        return result
