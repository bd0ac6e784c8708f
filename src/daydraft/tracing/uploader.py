"""Sending traces to LangSmith without ever making a turn wait for it.

The SDK's own background threads are joined at exit, so a service that hangs holds a command for minutes.
Here a trace is gathered in memory, and one daemon thread uploads it whole once its turn has ended.
"""

import atexit
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langsmith import Client, get_tracing_context, tracing_context
from langsmith.utils import LangSmithRetry

from daydraft.config import TracingConfig
from daydraft.domain.models.values import Json
from daydraft.tracing import redaction

EXIT_WAIT_SECONDS = 2.0
MAX_QUEUED_TRACES = 200
_BATCH_SIZE = 8
_THREAD = "daydraft-traces"
_CONTEXTS = ("context", "given_context", "inline_context")

log = logging.getLogger("daydraft.tracing")


@cache
def uploader_for(config: TracingConfig) -> "TraceUploader | None":
    """Return the one uploader for these settings, or None if they do not ask for tracing."""
    try:
        return TraceUploader(config) if config.enabled else None
    except Exception as error:
        log.warning("Nothing is traced: the LangSmith settings cannot be used (%s).", type(error).__name__)
        return None


@contextmanager
def traced(config: TracingConfig) -> Iterator[None]:
    """A graph that runs inside is a trace of its own, even when a host's graph or trace is calling."""
    outer = get_tracing_context()
    client = None if outer["enabled"] is False else uploader_for(config)
    # Inherited, a host's config would bring its tracer, which does not redact, and its checkpoint namespace.
    inherited = var_child_runnable_config.set(None)
    try:
        name = outer["project_name"] or config.project
        with tracing_context(enabled=client is not None, client=client, parent=False, project_name=name):
            yield
    finally:
        var_child_runnable_config.reset(inherited)


class TraceUploader(Client):
    def __init__(self, config: TracingConfig) -> None:
        super().__init__(
            api_url=config.url,
            api_key=config.key,
            auto_batch_tracing=False,
            # The runtime information repeats LANGSMITH_* variables, and runs git to find a revision.
            omit_traced_runtime_info=True,
            retry_config=LangSmithRetry(total=0, raise_on_status=False),
            anonymizer=partial(redaction.without_secrets, secrets=config.secrets),
            tracing_error_callback=self._warn_once,
        )
        self._redact = config.redact
        self._open_traces: dict[Any, dict[Any, Json]] = {}
        self._queue: list[list[Json]] = []
        self._changed = threading.Condition()
        self._failing, self._failures = False, 0
        threading.Thread(target=self._upload_loop, name=_THREAD, daemon=True).start()
        atexit.register(self.flush, EXIT_WAIT_SECONDS)

    def create_run(self, name: str, inputs: Json, run_type: Any, **run: Any) -> None:
        with self._changed:
            runs = self._open_traces.setdefault(run["trace_id"], {})
            runs[run["id"]] = _fields(run) | {"name": name, "inputs": inputs or {}, "run_type": run_type}
            if len(self._open_traces) > MAX_QUEUED_TRACES:
                del self._open_traces[next(iter(self._open_traces))]

    def update_run(self, run_id: Any, **run: Any) -> None:
        with self._changed:
            runs = self._open_traces.get(run["trace_id"], {})
            runs.get(run_id, {}).update(_fields(run))
            if run_id != next(iter(runs), None):
                return
            del self._open_traces[run["trace_id"]]
        # Repairing a checkpoint is not a turn.
        if runs[run_id]["name"].endswith("UpdateState"):
            return
        trace = _finalize(list(runs.values()), self._redact)
        with self._changed:
            if len(self._queue) < MAX_QUEUED_TRACES:
                self._queue.append(trace)
                self._changed.notify_all()
                return
        self._warn_once(TimeoutError())

    def flush(self, timeout: float | None = None) -> None:
        """Wait for as long as uploads keep arriving, each within the time-out."""
        with self._changed:
            while self._queue:
                if not self._changed.wait(timeout) or self._failing:
                    self._warn_once(TimeoutError())
                    return

    def _upload_loop(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue)
                batch = self._queue[:_BATCH_SIZE]
            failures = self._failures
            try:
                self.multipart_ingest(create=[run for trace in batch for run in trace])
            except Exception as error:
                self._warn_once(error)
            with self._changed:
                self._failing = self._failures > failures
                del self._queue[: len(batch)]
                self._changed.notify_all()

    def _warn_once(self, error: Exception) -> None:
        """Log one warning for each outage."""
        if not self._failing:
            log.warning("A trace did not reach LangSmith (%s). Turns go on as usual.", type(error).__name__)
        self._failing = True
        self._failures += 1


def _fields(run: Json) -> Json:
    """A model's `serialized` form holds its URL, which the anonymizer does not see."""
    return {
        name: value for name, value in run.items() if value and name not in ("serialized", "_replica_auths")
    }


def _finalize(runs: list[Json], redact: bool) -> list[Json]:
    """On a server the ids are not known until the turn has been read, so they are added at its end."""
    root = runs[0]
    requests = [run.get("outputs", {}).get("request") for run in runs if run["name"] == "read_turn"]
    request: Json = next(filter(None, requests), {})
    ids = {"request_id": request.get("request_id"), "planner_session_id": request.get("session_id")}
    for run in runs:
        extra = run.get("extra", {})
        run["extra"] = extra | {"metadata": extra.get("metadata", {}) | _fields(ids)}
        if "end_time" not in run:
            run |= {"end_time": root["end_time"], "error": "TimeoutError('It outlasted its turn.')"}
        if run is not root:
            # A host's whole context would be repeated in every node's input.
            run["inputs"] = {name: value for name, value in run["inputs"].items() if name not in _CONTEXTS}
    return [redaction.redacted(run) for run in runs] if redact else runs


# The SDK logs each failed upload at length; `_warn_once` says it once, in a line.
logging.getLogger("langsmith.client").addFilter(lambda record: record.threadName != _THREAD)
