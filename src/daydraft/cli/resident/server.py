"""The resident's own life: warm up, fork for each connection, and leave when idle or outdated."""

import atexit
import gc
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

from daydraft.cli.resident import channel, child

IDLE_SECONDS = 30 * 60
_CHECK_SECONDS = 2


def main(lock: int) -> None:
    """`lock` is the open lock file that makes this the only resident for its socket."""
    # Registered before any library's handler, so that it runs after them all.
    atexit.register(child.report_status)
    environ = dict(os.environ)
    folder, name = channel.open_folder(environ), channel.socket_name(environ)
    os.fchdir(folder)
    code = _code_version()
    gc.set_threshold(100_000)
    from daydraft.cli.resident.warm_up import warm_up

    warm_up()
    gc.collect()
    # Otherwise each child's collector would touch, and so copy, every page.
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    Path(name).unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(name)
        listener.listen(64)
        connection = fork_for_each(listener, Path(name), lock, code)
    os.close(lock)
    os.close(folder)
    if connection:
        child.serve(connection)


def fork_for_each(listener: socket.socket, path: Path, lock: int, code: int) -> socket.socket | None:
    """Return a connection in each child, and None in the resident when it is time to leave."""
    listener.settimeout(_CHECK_SECONDS)
    # The wall clock, which goes on while a laptop sleeps.
    last_used = time.time()
    while os.fstat(lock).st_nlink and path.exists() and time.time() - last_used < IDLE_SECONDS:
        with suppress(TimeoutError):
            connection, _ = listener.accept()
            if _code_version() != code:
                connection.close()
                break
            if os.fork() == 0:
                return connection
            connection.close()
            last_used = time.time()
    if os.fstat(lock).st_nlink:
        path.unlink(missing_ok=True)
    return None


def _code_version() -> int:
    """Changes when a file of the package does, or when any package is installed or removed."""
    paths = [path for path in sys.path if path.endswith("-packages")]
    for folder, folders, files in os.walk(channel.PACKAGE):
        folders[:] = [name for name in folders if name not in ("__pycache__", "page")]
        paths += [f"{folder}/{name}" for name in files]
    with suppress(OSError):
        return hash(tuple((path, os.stat(path).st_ctime_ns) for path in paths))
    return 0


if __name__ == "__main__":
    main(int(sys.argv[1]))
