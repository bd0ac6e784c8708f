"""What the program around the graph allows. It never comes from a run's input or state."""

import os
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from langgraph.config import get_config

from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.language.model import ModelClient, connect
from daydraft.runner.commands import command_environment
from daydraft.store import tokens
from daydraft.store.runs import journal_name

Reply = Literal["yes", "no", "all", "quit"]


@dataclass(frozen=True)
class Host:
    root: Path | None
    """Workspaces lie within it. None: nothing is executed, and no file is touched."""
    journals: Path
    model: ModelClient | None = None
    ask: Callable[[str], Reply] | None = None
    """Asks the user about a command. None: there is no one to ask."""
    environ: Mapping[str, str] = field(default_factory=dict)
    """The environment that commands see."""
    run_id: str = field(default_factory=lambda: f"run-{uuid.uuid4().hex[:8]}")
    """The id that a run started here gets."""

    def workspace(self, name: str) -> Path:
        if self.root is None:
            raise DaydraftError(
                "invalid_input", "This server only dry-runs: DAYDRAFT_RUNNER_ROOT is not set."
            )
        try:
            folder = Path(os.path.realpath(self.root / name))
            if not folder.is_relative_to(self.root.resolve()):
                raise DaydraftError("invalid_input", f"The workspace {name} is outside DAYDRAFT_RUNNER_ROOT.")
            if folder.is_dir():
                return folder
        except (OSError, ValueError):
            pass
        raise DaydraftError("invalid_input", f"The workspace {name or self.root} is not a folder.")

    def journal(self, run_id: str) -> Path:
        return self.journals / journal_name(run_id)


def server_host() -> Host:
    """The entry point of a run on a LangGraph server."""
    if tokens.signed_in_user(get_config().get("configurable", {})):
        raise DaydraftError("invalid_input", "An access token does not reach the runner.")
    config = Config.from_env()
    environ = command_environment(config.environ)
    return Host(config.runner_root, config.data_dir / "runs", _client(config.model), environ=environ)


_client = cache(connect)
