"""Reading turns back from LangSmith. The input of a trace's last node is the turn's record."""

import asyncio
import uuid
from typing import Any

import langsmith
from langsmith.utils import LangSmithError, LangSmithNotFoundError, LangSmithRetry

from daydraft.config import TracingConfig
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.state.ids import thread_of
from daydraft.tracing import redaction
from daydraft.tracing.records import Record, parse

TIMEOUT_SECONDS = 15
_CONCURRENT_REQUESTS = 5


def from_langsmith(name: str, user: str, config: TracingConfig) -> list[Record]:
    """A trace by its id, or a thread by its draft's. Turns that did no work are left out."""
    project = config.project or "default"
    try:
        traces = asyncio.run(_fetch(thread_of(user, name), project, config))
    except LangSmithNotFoundError:
        raise DaydraftError("not_found", f"LangSmith has no project {project!r}.") from None
    except (LangSmithError, langsmith.APIError, OSError) as error:
        # Only the type: these errors quote part of the key.
        cause = type(error).__name__
        raise DaydraftError("store_unavailable", f"LangSmith could not be read ({cause}).") from None
    if not traces:
        raise DaydraftError(
            "not_found",
            f"There is no trace or thread {name!r} in the LangSmith project {project!r}.",
        )
    records = parse(filter(None, (_record(runs, name) for runs in traces)), name)
    if not records:
        raise DaydraftError(
            "invalid_input", f"{name} has nothing to replay: it holds no turn that reached the user's data."
        )
    return records


async def _fetch(id_: str, project_name: str, config: TracingConfig) -> list[list[Any]]:
    client = langsmith.Client(
        api_url=config.url,
        api_key=config.key,
        auto_batch_tracing=False,
        timeout_ms=TIMEOUT_SECONDS * 1000,
        retry_config=LangSmithRetry(total=0, raise_on_status=False),
    )
    project = str(client.read_project(project_name=project_name).id)

    async def runs_of(trace_id: str) -> list[Any]:
        listed = client.traces.list_runs(
            str(uuid.UUID(trace_id)),
            project_id=project,
            selects=["NAME", "START_TIME", "METADATA", "INPUTS", "OUTPUTS"],
        )
        try:
            return [run async for run in listed]
        except langsmith.NotFoundError:
            return []

    if runs := await runs_of(id_):
        return [runs]
    thread = client.threads.list_traces(id_, project_id=project, page_size=100, selects=["START_TIME"])
    try:
        found = sorted([(trace.start_time, str(trace.trace_id)) async for trace in thread])
    except langsmith.NotFoundError:
        return []
    traces = []
    for first in range(0, len(found), _CONCURRENT_REQUESTS):
        traces += await asyncio.gather(
            *(runs_of(trace) for _, trace in found[first : first + _CONCURRENT_REQUESTS])
        )
    return traces


def _record(runs: list[Any], name: str) -> Json | None:
    last = next((run for run in runs if run.name == "emit_cards"), None)
    if last is None:
        return None
    if (last.metadata or {}).get(redaction.MARK) or not (last.inputs and last.outputs):
        raise DaydraftError(
            "invalid_input",
            f"{name} cannot be replayed or shown from LangSmith: it was redacted, or sent without its inputs "
            "and outputs. Use the draft's id on the machine that recorded it.",
        )
    if not last.inputs.get("snapshot"):
        return None
    model = next(filter(None, ((run.metadata or {}).get("ls_model_name") for run in runs)), None)
    return {name: value for name, value in last.inputs.items() if value} | {
        "format": (last.inputs.get("memory") or {}).get("format", 1),
        "model": model,
        "result": last.outputs,
    }
