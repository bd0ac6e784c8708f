"""Each node leaves a line in the turn's record: its time, and what the rest of the record does not tell."""

import time
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from langsmith import get_current_run_tree

from daydraft.domain.models.values import Json


def recorded(node: Callable[[Any], Json]) -> Callable[[Any], Json]:
    @wraps(node)
    def recording(state: Any) -> Json:
        started = time.perf_counter()
        written = node(state)
        step: Json = {"node": node.__name__, "ms": round((time.perf_counter() - started) * 1000, 1)}
        if pool := written.get("pool"):
            step["offered"] = dict(Counter(entry["source"] for entry in pool if not entry.get("hold")))
            step["held"] = dict(Counter(entry["hold"] for entry in pool if entry.get("hold")))
        if rejected := written.get("rejected"):
            step["problems"] = rejected["problems"]
        # The first node clears the steps of a run that broke off.
        earlier = written.get("steps", state.get("steps")) or []
        if not earlier and (run := get_current_run_tree()):
            step["trace_id"] = str(run.trace_id)
        return written | {"steps": [*earlier, step]}

    return recording
