"""Hands a command to the resident, and stands in for it towards the shell."""

import fcntl
import os
import signal
import socket
import sys

from daydraft.cli.resident import channel

# These live long, manage the resident, or should leave nothing behind.
OWN_PROCESS = frozenset({"serve", "mcp", "turn", "run", "resident", "demo"})
# Files that exist only in this process, as from `<(task export)`.
_OWN_FILES = ("/dev/fd/", "/proc/self/", "/dev/tty")
_OPTIONS_WITH_VALUES = ("--db", "--user", "--now", "--model")
_FORWARDED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGWINCH, signal.SIGCONT)
_INHERITED = ("LANG", "LC_ALL", "LC_CTYPE", "PATH", "HOME", "TMPDIR", "XDG_RUNTIME_DIR")
_WAIT_SECONDS = 2


def can_hand_over(arguments: list[str]) -> bool:
    previous = ["", *arguments]
    words = [w for before, w in zip(previous, arguments, strict=False) if before not in _OPTIONS_WITH_VALUES]
    command = next((word for word in words if not word.startswith("-")), "")
    own_file = any(path in argument for argument in arguments for path in _OWN_FILES)
    return command not in OWN_PROCESS and not own_file and None not in (sys.stdin, sys.stdout, sys.stderr)


def hand_over(arguments: list[str], environ: dict[str, str]) -> int | None:
    """Run the command in the resident and return its status. None means that it was not run."""
    try:
        folder = channel.open_folder(environ)
        try:
            connection = channel.connect(folder, channel.socket_name(environ), _WAIT_SECONDS)
        finally:
            os.close(folder)
    except OSError:
        return None
    with connection:
        try:
            child = channel.receive(connection)
            if not isinstance(child, int) or _is_background_job():
                return None
            connection.settimeout(None)
            here = os.open(".", os.O_RDONLY)
            # Held back until they can be forwarded.
            signal.pthread_sigmask(signal.SIG_BLOCK, _FORWARDED)
            socket.send_fds(connection, [b"."], [0, 1, 2, here])
            channel.send(connection, _request(arguments, environ))
        except OSError:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _FORWARDED)
            return None
        return _wait(connection, child)


def start_resident(environ: dict[str, str]) -> None:
    """Start one in the background, unless one is running or starting. It is given no settings or keys."""
    kept = [name for name in environ if name in _INHERITED or channel.is_startup_variable(name)]
    try:
        folder = channel.open_folder(environ)
        lock = os.open(channel.socket_name(environ) + ".lock", os.O_CREAT | os.O_RDWR, 0o600, dir_fd=folder)
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.ftruncate(lock, 0)
        import subprocess

        started = subprocess.Popen(
            [sys.executable, "-P", "-m", "daydraft.cli.resident.server", str(lock)],
            env={name: environ[name] for name in kept},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[lock],
            start_new_session=True,
        )
        started.returncode = 0  # Nobody waits for it, and Python would warn of that.
        os.write(lock, str(started.pid).encode())
    except OSError:
        return


def _is_background_job() -> bool:
    """Only a process of the shell's own is stopped for reading the terminal from the background."""
    try:
        return os.tcgetpgrp(0) != os.getpgrp()
    except OSError:
        return False


def _request(arguments: list[str], environ: dict[str, str]) -> dict[str, object]:
    umask = os.umask(0o077)
    os.umask(umask)
    streams = [(stream.encoding, stream.errors) for stream in (sys.stdin, sys.stdout, sys.stderr)]
    return {"arguments": arguments, "environ": environ, "umask": umask, "streams": streams}


def _wait(connection: socket.socket, child: int) -> int:
    received: list[int] = []

    def forward(number: int, _: object) -> None:
        received.append(number)
        # The child has no terminal of its own, and so would not stop for Ctrl-Z.
        suspend = number == signal.SIGTSTP
        try:
            os.killpg(child, signal.SIGSTOP if suspend else number)
        except OSError:
            return
        if suspend:
            os.kill(os.getpid(), signal.SIGSTOP)

    # A signal that is ignored, as under nohup, stays so.
    for number in (*_FORWARDED, signal.SIGTSTP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, forward)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _FORWARDED)
    while isinstance(message := channel.receive(connection), list):
        channel.send(connection, _run_program(message))
    if isinstance(message, int):
        return message
    for number in {signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT}.intersection(received):
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)
    print(
        "daydraft: the command's process was killed. It was not run again; check whether it took effect.",
        file=sys.stderr,
    )
    return 1


def _run_program(command: list[str]) -> int | tuple[int | None, str | None]:
    import subprocess

    try:
        return subprocess.call(command)
    except OSError as error:
        return error.errno, error.strerror
