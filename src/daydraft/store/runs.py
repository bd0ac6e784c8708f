"""Where a run of the runner is kept: its record, its checkpoints and its commands' output."""

import uuid
from hashlib import sha256
from pathlib import Path

from daydraft.store.database import Store

RUNS = "run"
"""The kind of the documents that record runs."""


def run_thread(user: str, run_id: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"daydraft:run:{user}:{run_id}"))


def journal_folder(store: Store, data_dir: Path) -> Path:
    return data_dir / "runs" if store.is_postgres else store.path.with_name(f"{store.path.name}-runs")


def journal_name(run_id: str) -> str:
    return sha256(run_id.encode()).hexdigest()[:24]
