"""`resident`: show or stop the resident processes."""

import os
import signal
from contextlib import suppress
from typing import Annotated, Literal

import typer

from daydraft.cli.options import config
from daydraft.cli.terminal import report, say


def resident(
    action: Annotated[Literal["show", "stop"], typer.Argument(metavar="[show|stop]")] = "show",
    stop: Annotated[bool, typer.Option("--stop", hidden=True)] = False,
) -> None:
    """Show or stop the background process that makes commands quick. It starts again by itself."""
    stop = stop or action == "stop"
    found: list[int] = []
    if os.name == "posix":
        with suppress(OSError):
            found = _residents(stop)
    key = "resident.stopped" if stop else "resident.running"
    lines = [say(config().language, key, pid=pid) for pid in found]
    value = {"running": bool(found) and not stop, "pids": found}
    report(value, *(lines or [say(config().language, "resident.none")]))


def _residents(stop: bool) -> list[int]:
    """Return their process ids. Each holds a lock file with its id in it for as long as it lives."""
    import fcntl

    from daydraft.cli.resident import channel

    found = []
    folder = channel.open_folder(dict(config().environ))
    for name in [name for name in os.listdir(folder) if name.endswith(".lock")]:
        with os.fdopen(os.open(name, os.O_RDONLY, dir_fd=folder)) as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                if pid := int(lock.read() or 0):
                    found.append(pid)
                    if stop:
                        os.kill(pid, signal.SIGTERM)
                        os.kill(pid, signal.SIGCONT)
                        fcntl.flock(lock, fcntl.LOCK_SH)
    os.close(folder)
    return found
