"""A run on a user's store: checkpointed after every node, and recorded after every round."""

import datetime as dt
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from daydraft.domain.models.errors import DaydraftError
from daydraft.runner.graph import build_graph
from daydraft.runner.history import KEPT_RUNS, RunRecord, forget_run, list_runs, record_run
from daydraft.runner.host import Host
from daydraft.runner.request import RunRequest
from daydraft.runner.rounds import PAUSES
from daydraft.runner.state import Run
from daydraft.store import Store
from daydraft.store.checkpoints import open_checkpointer
from daydraft.store.runs import run_thread


def execute(
    store: Store, user: str, request: RunRequest, host: Host, now: dt.datetime, watch: Callable[[Run], None]
) -> RunRecord:
    """Start the run `host.run_id`, or resume it. `watch` sees it before each next step is taken."""
    thread = run_thread(user, host.run_id)
    run: Run | None = None
    with _run_lock(host, host.run_id), open_checkpointer(store) as saver:

        def discard(run_id: str) -> None:
            saver.delete_thread(run_thread(user, run_id))
            shutil.rmtree(host.journal(run_id), ignore_errors=True)

        graph = build_graph(lambda: host).compile(saver, name="runner")
        updates = graph.stream(
            request.model_dump(exclude_unset=True),  # type: ignore[call-overload]
            {"configurable": {"thread_id": thread}, "metadata": {"runner_run_id": host.run_id}},
            stream_mode="updates",
            durability="sync",
        )
        try:
            for update in updates:
                (change,) = update.values()
                if error := change.get("error"):
                    raise DaydraftError(error["code"], error["message"])
                if "run" in change:
                    run = Run.model_validate(change["run"])
                    record_run(store, user, run, now)
                    watch(run)
        except KeyboardInterrupt:
            if run is None:
                raise
            run.exit = run.exit or "aborted"
        finally:
            updates.close()
            if not request.resume and run is None:
                discard(host.run_id)
        assert run
        record = record_run(store, user, run, now)
        if run.exit not in PAUSES:
            discard(run.id)
        for old in list_runs(store, user)[KEPT_RUNS:]:
            with suppress(DaydraftError), _run_lock(host, old.id):
                discard(old.id)
                forget_run(store, user, old.id)
    return record


@contextmanager
def _run_lock(host: Host, run_id: str) -> Iterator[None]:
    """Lock the run. The lock file is in its journal, and is deleted with it."""
    lock = FileLock(host.journal(run_id) / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise DaydraftError("conflict", f"{run_id} is still running in another process.") from None
    try:
        yield
    finally:
        lock.release()
