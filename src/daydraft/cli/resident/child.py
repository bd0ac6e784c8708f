"""One command, in a fork of the resident that takes on the client's environment, folder and streams."""

import locale
import os
import queue
import signal
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from daydraft.cli import programs
from daydraft.cli.resident import channel


@dataclass
class _Command:
    connection: socket.socket | None = None
    status: int = 1
    replies: queue.SimpleQueue[Any] = field(default_factory=queue.SimpleQueue)


_command = _Command()


def serve(connection: socket.socket) -> None:
    """Run the client's command. The status is sent at exit, once the traces are uploaded."""
    from daydraft.cli.app import run
    from daydraft.cli.resident.warm_up import forget_environment

    os.setsid()
    # A Ctrl-C that comes before the command has begun waits for it.
    signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGINT])
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)
    channel.send(connection, os.getpid())
    _, files, _, _ = socket.recv_fds(connection, 1, 4)
    request: Any = channel.receive(connection)
    if request is None:
        os._exit(0)
    _command.connection = connection
    _become_client(request, files)
    forget_environment()
    programs.call = _call_in_client
    threading.Thread(target=_listen, args=[connection], daemon=True).start()
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        _command.status = run(request["arguments"])
    except KeyboardInterrupt:
        _command.status = 130


def report_status() -> None:
    if _command.connection is None:
        return
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    # Whoever reads the output waits for its end, and should not wait for this process to be torn down.
    os.closerange(0, 3)
    with suppress(OSError):
        channel.send(_command.connection, _command.status)
    os._exit(0)


def _become_client(request: dict[str, Any], files: list[int]) -> None:
    *streams, folder = files
    os.fchdir(folder)
    for number, (file, (encoding, errors)) in enumerate(zip(streams, request["streams"], strict=True)):
        os.dup2(file, number)
        name, by_line = ("stdin", "stdout", "stderr")[number], number == 2 or os.isatty(number)
        mode, buffering = "w" if number else "r", 1 if by_line else -1
        stream = os.fdopen(number, mode, buffering, encoding, errors, "\n", closefd=False)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    for file in files:
        os.close(file)
    os.umask(request["umask"])
    os.environ.clear()
    os.environ.update(request["environ"])
    sys.argv = ["daydraft", *request["arguments"]]
    time.tzset()
    tempfile.tempdir = None
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "")


def _listen(connection: socket.socket) -> None:
    """A command does not outlive a client that was killed."""
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    while (reply := channel.receive(connection)) is not None:
        _command.replies.put(reply)
    os.kill(os.getpid(), signal.SIGKILL)


def _call_in_client(command: list[str]) -> int:
    """An editor needs the terminal's job control, which only the client has."""
    assert _command.connection
    channel.send(_command.connection, command)
    reply = _command.replies.get()
    if isinstance(reply, tuple):
        raise OSError(*reply, command[0])
    return int(reply)
