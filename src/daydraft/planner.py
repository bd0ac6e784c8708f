"""The Python API: one turn at a time, under the draft's lock."""

import copy
import datetime as dt
import logging
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from pydantic import ValidationError

from daydraft.config import Config
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.errors import DaydraftError, from_validation
from daydraft.domain.models.living_plan import LivingPlan
from daydraft.domain.models.operations import AnyOperation
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Json
from daydraft.domain.time.clock import date_of
from daydraft.graph.planner import graph
from daydraft.language.model import ModelClient, connect
from daydraft.nodes.services import Services
from daydraft.services import Library
from daydraft.sources.sync import links
from daydraft.sources.sync.refresh import follow
from daydraft.state.actions import ACTIONS
from daydraft.state.ids import session_for, thread_of, usable_id
from daydraft.state.memory import fold
from daydraft.state.result import Result, TurnError
from daydraft.state.turn import Turn, usable_clock
from daydraft.store import Records, Store, changelog, checkpoints, last_answer
from daydraft.store.checkpoints import TurnCheckpointer
from daydraft.store.erase import erase_user
from daydraft.store.faults import damaged
from daydraft.store.journal import DraftRow, Journal, expire_drafts
from daydraft.tracing.uploader import traced

_MODEL_ACTIONS = [name for name, spec in ACTIONS.items() if spec.may_call_model]
_log = logging.getLogger("daydraft")


class Planner:
    """Runs turns against one database. It may be shared between threads.

    Arguments left out come from `DAYDRAFT_DB`, `DAYDRAFT_USER`, `DAYDRAFT_MODEL` and `DAYDRAFT_NOW`.
    An empty `model` means none, whatever the environment says.

    `store`, `user`, `now`, `config`, `calls_model` and a `model` that is no name are internal.
    """

    def __init__(
        self,
        db: str | Path | None = None,
        user: str | None = None,
        model: str | ModelClient | None = None,
        now: dt.datetime | str | None = None,
        *,
        config: Config | None = None,
    ) -> None:
        config = config or Config.from_env()
        self.config = config = replace(
            config,
            db=str(db or config.db),
            user=user or config.user,
            now=now or config.now,
            model=replace(config.model, name=model) if isinstance(model, str) else config.model,
        )
        self.user = config.user
        if not usable_id(self.user):
            raise DaydraftError("invalid_input", "A user's name is one line of at most 255 characters.")
        self._fixed_clock = config.fixed_clock()
        client = connect(config.model) if model is None or isinstance(model, str) else model
        self.store = Store(config.db, config.connect_timeout)
        self._links = follow(self.store, config)
        try:
            checkpoints.create_tables(self.store)
        except BaseException:
            self.close()
            raise
        self._services = Services(store=self.store, model=client)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._links.close()
        self.store.close()

    def now(self) -> dt.datetime:
        return self._fixed_clock or dt.datetime.now(dt.UTC)

    def turn(self, turn: Turn | Mapping[str, Any], on_node: Callable[[str], None] | None = None) -> Result:
        """Run one turn. A bad turn comes back with `error` set. `on_node` hears of each finished node."""
        try:
            checked = turn if isinstance(turn, Turn) else Turn.model_validate(turn)
        except ValidationError as error:
            return self._refusal(turn, from_validation(error))
        # The ids are settled first, so that even a failure tells the caller what to retry with.
        user, request_id = checked.user_id or self.user, checked.request_id or str(uuid.uuid4())
        filled: Json = {"user_id": user, "request_id": request_id, "now": checked.now or self.now()}
        try:
            with traced(self.config.tracing):
                if checked.action == "undo":
                    return self._undo(checked.model_copy(update=filled), user, request_id, on_node)
                answered = self._draft_after_answer(checked, user, filled["now"])
                session = answered or checked.planner_session_id or self._session_for(checked, **filled)
                filled["planner_session_id"] = session
                return self._run(checked.model_copy(update=filled), user, session, on_node)
        except DaydraftError as error:
            return self._refusal(dict(checked) | filled, error)

    def apply(self, operations: Sequence[AnyOperation], user: str | None = None) -> Result:
        """Run an `apply` turn on today's draft, which is planned first if there is none. Internal."""
        if self.current_session(user=user) is None and (planned := self.turn({"user_id": user})).error:
            return planned
        return self.turn(Turn(action="apply", operations=list(operations), user_id=user))

    def refresh_links(self, user: str | None = None) -> None:
        """Read changed links into the store, as every turn does first. Internal."""
        self._refresh_links(Turn(action="show"), user or self.user)

    def current_session(self, date: dt.date | None = None, user: str | None = None) -> str | None:
        """The id of the draft of that day, by default today, that was changed last."""
        with self.store.reading(user or self.user) as records:
            return _current(records, date, self.now())

    def checklist_versions(self, session_id: str, user: str | None = None) -> list[LivingPlan]:
        """Every version of a draft's living plan, oldest first."""
        user = user or self.user
        with self.store.reading(user) as records:
            return Journal(records).checklists(thread_of(user, session_id))

    def erase_user(self, user: str) -> None:
        """Delete everything that is stored about this user. It cannot be undone."""
        links.forget_secrets(links.load(self.store, user))
        erase_user(self.store, user, self.config.data_dir)

    def calls_model(self, action: object) -> bool:
        """Whether a turn with this action may call the model."""
        return self._services.model is not None and action in (None, "", *_MODEL_ACTIONS)

    def without_model(self) -> Self:
        """This planner, on the same connections, with the rules as its reader. Internal."""
        other = copy.copy(self)
        other._services = replace(self._services, model=None)
        return other

    def _session_for(self, turn: Turn, user_id: str, request_id: str, now: dt.datetime) -> str:
        if turn.action == "plan":
            return session_for(user_id, request_id)
        with self.store.reading(user_id) as records:
            # A retry belongs to the draft that took it, even if another has become current since.
            session = turn.request_id and Journal(records).session_that_applied(request_id, turn.date)
            session = session or _current(records, turn.date, now)
        if session is None and not ACTIONS[turn.action].needs_draft:
            return session_for(user_id, request_id)
        if session is None:
            raise DaydraftError.of("session_not_found", "no_draft")
        return session

    def _draft_after_answer(self, turn: Turn, user: str, now: dt.datetime) -> str | None:
        """Words that follow an answer on a day with no draft get the draft that the answer was about."""
        if (
            turn.action not in ("revise", "replan")
            or not (turn.text and self._services.model)
            or turn.context
        ):
            return None
        with self.store.reading(user) as records:
            day = turn.date or date_of(now, records.profile(Settings))
            answer = last_answer.load(records, day)
            if answer is None or turn.planner_session_id not in (None, answer.session_id):
                return None
            if _current(records, day, now):
                return None
        plan = Turn(user_id=user, request_id=str(uuid.uuid4()), now=now, date=day, language=turn.language)
        planned = self._run(plan, user, answer.session_id, by_rules=True)
        return None if planned.error else answer.session_id

    def _undo(self, turn: Turn, user: str, request_id: str, on_node: Callable[[str], None] | None) -> Result:
        """Take back the user's latest change. A turn is undone in its draft, and anything else in the store.

        A turn that names a draft or a day leaves other drafts alone, and what came before the draft opened.
        """
        with self.store.reading(user) as records:
            journal = Journal(records)
            session = turn.planner_session_id or journal.session_that_applied(request_id, turn.date)
            is_named = bool(session or turn.date)
            session = session or _current(records, turn.date, turn.now or self.now())
            thread = thread_of(user, session) if session and is_named else None
            entry, earlier = changelog.latest(records, thread), changelog.of_request(records, request_id)
            row = journal.draft(thread or (entry and entry.thread_id) or "")
        is_retry = earlier is not None and earlier.thread_id is None and earlier.action is None
        if is_named and (row is None or row.user_id != user):
            raise DaydraftError.of("session_not_found", "no_such_draft")
        if earlier and is_retry:
            result = self._show(turn, user, session)
            result.reply, result.repeated = earlier.subject, True
            return result
        is_turn = entry is not None and entry.action == changelog.TURN
        if row and row.serial and (is_turn or row.inline or earlier):
            return self._run(turn, user, row.session_id, on_node)
        if entry is None and session:
            # A draft of format 1 may have steps that the log does not know.
            return self._run(turn, user, session, on_node)
        history = Library(self.store, user, turn.now).history
        if entry is None:
            raise DaydraftError("session_not_found", history.nothing_to_undo())
        if session and turn.expected_revision is not None:
            checked = self._run(turn.model_copy(update={"action": "show"}), user, session)
            if checked.error:
                return checked
        said = history.undo(entry, thread, request_id, turn.language)
        result = self._show(turn, user, session)
        if entry.action == changelog.OPEN:
            result.warnings.insert(0, Notice(code="nothing_to_undo", message=said))
        else:
            result.reply = said
        return result

    def _show(self, turn: Turn, user: str, session: str | None) -> Result:
        show = turn.model_copy(update={"action": "show", "expected_revision": None})
        return self._run(show, user, session) if session else Result(request_id=turn.request_id)

    def _run(
        self,
        turn: Turn,
        user: str,
        session: str,
        on_node: Callable[[str], None] | None = None,
        *,
        by_rules: bool = False,
    ) -> Result:
        turn, thread = turn.model_copy(update={"planner_session_id": session}), thread_of(user, session)
        with nullcontext() if ACTIONS[turn.action].read_only else self.store.locked(thread):
            row, checkpointer = self._load(turn, user, thread)
            notices = [] if row and row.inline else self._refresh_links(turn, user)
            model = None if by_rules else self._services.model
            services = replace(self._services, checkpointer=checkpointer, model=model)
            result = _invoke(turn, services, on_node)
            if result.error and result.error.code == "conflict" and not self.calls_model(turn.action):
                # A task changed under the turn. Running it again costs nothing, and sees the change.
                result = _invoke(turn, services, on_node)
        is_down = result.error and result.error.code == "store_unavailable"
        if row and not (row.inline or result.can_undo or is_down):
            with self.store.reading(user) as records:
                result.can_undo = changelog.latest(records, thread) is not None
        if row is None and not result.error:
            self._expire_drafts()
        result.warnings += notices
        return result

    def _load(self, turn: Turn, user: str, thread: str) -> tuple[DraftRow | None, TurnCheckpointer]:
        with self.store.reading(user) as records:
            row = Journal(records).draft(thread)
            checkpointer = TurnCheckpointer(records.connection, thread)
            # A checkpoint with no draft is another graph's.
            if row.user_id != user if row else (checkpointer.stored or ACTIONS[turn.action].needs_draft):
                raise DaydraftError.of("session_not_found", "no_such_draft")
            memory = checkpointer.values.get("memory", {})
            if row and row.serial != memory.get("serial", 0):
                # Format 1 wrote the checkpoint after the turn, and a crash could come between.
                if not (pending := records.document("pending", thread)):
                    raise damaged("this draft")
                checkpointer.values |= pending | {"memory": fold(memory, pending["memory"])}
            memory = checkpointer.values.get("memory", {})
            if turn.action == "undo" and len(memory.get("undo", ())) == 1:
                # The draft keeps only its last few steps, so that its checkpoint stays small.
                steps = [*Journal(records).earlier_undo_steps(thread), *memory["undo"]]
                checkpointer.values["memory"] = memory | {"undo": steps}
        return row, checkpointer

    def _expire_drafts(self) -> None:
        try:
            with self.store.transaction(lock="expiry") as connection:
                for thread in expire_drafts(connection):
                    checkpoints.forget(connection, thread)
        except DaydraftError as error:
            _log.warning("A turn was saved, but old drafts could not be removed. %s", error)

    def _refresh_links(self, turn: Turn, user: str) -> list[Notice]:
        if turn.context is not None or not links.load(self.store, user):
            return []
        language = turn.language or Library(self.store, user).language(turn.text)
        return self._links.run(
            user, now=turn.now or self.now(), language=language, ask_all=turn.action == "plan"
        )

    def _refusal(self, turn: object, error: DaydraftError) -> Result:
        """The error, with the draft as it stands if the turn named one."""
        fields = turn if isinstance(turn, Mapping) else {}
        ids = {name: fields.get(name) for name in ("planner_session_id", "user_id")}
        result = Result(planner_session_id=usable_id(ids["planner_session_id"]))
        if result.planner_session_id and error.code in ("invalid_input", "too_large", "conflict"):
            with suppress(ValidationError):
                show = {"action": "show", "now": usable_clock(fields.get("now")), **ids}
                result = self.turn(Turn.model_validate(show))
        result.request_id = usable_id(fields.get("request_id")) or str(uuid.uuid4())
        result.error = TurnError.of(error, fields.get("language") or self._language_of(fields, error))
        return result

    def _language_of(self, fields: Mapping[str, Any], error: DaydraftError) -> str | None:
        """Chinese for a user who writes it. Otherwise None, so that a field is named by its path."""
        if error.code != "store_unavailable" and not fields.get("context"):
            with suppress(DaydraftError):
                if Library(self.store, usable_id(fields.get("user_id")) or self.user).language() == "zh":
                    return "zh"
        return None


def _current(records: Records, date: dt.date | None, now: dt.datetime) -> str | None:
    return Journal(records).current_session(date or date_of(now, records.profile(Settings)))


def _invoke(turn: Turn, services: Services, on_node: Callable[[str], None] | None) -> Result:
    assert services.checkpointer
    own: Any = copy.copy(graph)
    own.checkpointer = services.checkpointer
    config: RunnableConfig = {
        "configurable": {"thread_id": services.checkpointer.thread_id},
        "metadata": {"request_id": turn.request_id, "planner_session_id": turn.planner_session_id},
    }
    given, answer = turn.model_dump(mode="json", exclude_unset=True), None
    for update in own.stream(given, config, context=services, stream_mode="updates", durability="exit"):
        for node, written in update.items():
            answer = written
            if on_node:
                on_node(node)
    return Result.model_validate(answer)
