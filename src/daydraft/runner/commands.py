"""Running a shell command at most once, whatever happens to this process."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from daydraft.domain.models.errors import DaydraftError

_SUPERVISOR = Path(__file__).parent / "supervisor.py"
# A list of what may pass, because no list of what a secret is called could be whole.
_HARMLESS = re.compile(
    r"USER|LOGNAME|SHELL|TERM|TZ|LANG|LANGUAGE|LC_\w+|TMPDIR|CI|NO_COLOR|VIRTUAL_ENV|CONDA_PREFIX"
    r"|SSL_CERT_FILE|\w*(PATH|HOME|ROOT|_DIRS?)"
)
_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|^(DAYDRAFT|OPENAI|LANGSMITH|LANGCHAIN)_")
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


@dataclass(frozen=True)
class CommandResult:
    output: str
    size: int
    code: int | None = None
    stopped: Literal["timeout", "output_limit", "interrupted"] | None = None


def command_environment(environ: Mapping[str, str], also: Collection[str] = ()) -> dict[str, str]:
    """Return the variables that a command may see: the harmless ones, and those that the user names."""
    kept = {
        name: value
        for name, value in environ.items()
        if name in also or (_HARMLESS.fullmatch(name) and not _SECRET.search(name))
    }
    return {**kept, "DAYDRAFT_PYTHON": sys.executable}


def was_started(entry: Path) -> bool:
    return (entry / "output").exists()


def run_once(
    command: str, entry: Path, workspace: Path, seconds: float, room: int, environ: Mapping[str, str]
) -> CommandResult:
    """`entry` is this command's folder in the journal. If it was started before, that result is awaited."""
    if os.name != "posix":
        raise DaydraftError("invalid_input", "Running commands needs Linux, macOS or WSL.")
    import fcntl

    entry.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (entry / "lock").open("a") as lock:
        # The supervisor inherits the lock, and so holds it for as long as the command runs.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not was_started(entry):
            supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", _SUPERVISOR, entry, str(seconds), str(room), command],
                cwd=workspace,
                env=environ,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
            try:
                supervisor.wait()
            finally:
                supervisor.terminate()
                supervisor.wait()
    output = (entry / "output").read_bytes() if was_started(entry) else b""
    receipt = entry / "receipt"
    ending = json.loads(receipt.read_text()) if receipt.exists() else {"stopped": "interrupted"}
    return CommandResult(_ESCAPES.sub("", output.decode(errors="replace")), len(output), **ending)
