"""Where the resident listens, and its messages. Every command imports this, so it imports little."""

import marshal
import os
import resource
import socket
import stat
import sys
import zlib

_STARTUP_VARIABLES = ("PYTHON", "LD_", "DYLD_", "LANGGRAPH_", "PYDANTIC_", "OPENSSL_")
PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_LIMITS = (resource.RLIMIT_AS, resource.RLIMIT_CPU, resource.RLIMIT_DATA, resource.RLIMIT_FSIZE)


def is_startup_variable(name: str) -> bool:
    """Whether it is read only at start-up, so that commands which differ in it cannot share a resident."""
    return name.startswith(_STARTUP_VARIABLES) and name != "PYTHONIOENCODING"


def open_folder(environ: dict[str, str]) -> int:
    """Open the folder of this user's sockets, creating it. Raise OSError if anyone else can enter it."""
    parent = environ.get("XDG_RUNTIME_DIR") or environ.get("TMPDIR") or "/tmp"
    path = os.path.join(parent, f"daydraft-{os.geteuid()}")
    if not os.path.lexists(path):
        os.makedirs(path, 0o700, exist_ok=True)
    folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    found = os.fstat(folder)
    if found.st_uid != os.geteuid() or stat.S_IMODE(found.st_mode) & 0o077:
        os.close(folder)
        raise PermissionError(f"{path} is open to other users")
    return folder


def socket_name(environ: dict[str, str]) -> str:
    """One name for each installation and each set of things that a running process cannot change."""
    fixed = (
        (sys.executable, PACKAGE, sys.getfilesystemencoding(), os.getegid(), sorted(os.getgroups())),
        [resource.getrlimit(limit) for limit in _LIMITS],
        sorted(item for item in environ.items() if is_startup_variable(item[0])),
    )
    text = ascii(fixed).encode()
    return f"{zlib.crc32(text):08x}{zlib.adler32(text):08x}.sock"


def connect(folder: int, name: str, timeout: float) -> socket.socket:
    """Connect from inside the folder, since a socket's whole path may be only about 100 bytes long."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(timeout)
    here = os.open(".", os.O_RDONLY)
    try:
        os.fchdir(folder)
        connection.connect(name)
    except OSError:
        connection.close()
        raise
    finally:
        os.fchdir(here)
        os.close(here)
    return connection


def send(connection: socket.socket, message: object) -> None:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    connection.sendall(len(data).to_bytes(4) + data)


def receive(connection: socket.socket) -> object:
    """Return the next message, or None if the other side is gone."""
    try:
        size = int.from_bytes(_read(connection, 4))
        return marshal.loads(_read(connection, size))
    except (EOFError, ConnectionError):
        return None


def _read(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := connection.recv(size - len(data))):
            raise EOFError
        data += more
    return data
