"""A throw-away PostgreSQL cluster on loopback, from the binaries that are installed."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

PASSWORD = "throw-away-secret"


def binaries():
    """The folder that holds `initdb`, or None. Debian keeps it off the path."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: float(p.parts[-3]))
    found = debian[-1] if debian else shutil.which("initdb")
    return Path(found).resolve().parent if found else None


class Cluster:
    """`settings` are server parameters; without any, it runs on PostgreSQL's defaults."""

    def __init__(self, **settings):
        self._programs = binaries()
        if self._programs is None:
            raise SystemExit("PostgreSQL's programs were not found. On Debian: apt-get install postgresql")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"postgresql://daydraft:{PASSWORD}@127.0.0.1:{port}/postgres"
        self._settings = {"listen_addresses": "127.0.0.1", "port": port, "unix_socket_directories": ""}
        self._settings |= settings
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._server = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="daydraft-postgres-"))
        try:
            (self.folder / "password").write_text(PASSWORD)
            if self._user:
                for path in (self.folder, self.folder / "password"):
                    shutil.chown(path, self._user)
            options = ["-U", "daydraft", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"]
            if self._spawn("initdb", "-D", "data", "--no-locale", "--no-sync", *options).wait():
                raise RuntimeError(self._log())
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self, **process_options):
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        self._server = self._spawn("postgres", "-D", "data", *settings, **process_options)
        while self._spawn("pg_isready", "-d", self.url).wait():
            if self._server.poll() is not None:
                raise RuntimeError(self._log())
            time.sleep(0.05)

    def stop(self):
        """At once and with no checkpoint, so the next start recovers as from a crash."""
        if self._server:
            self._server.send_signal(signal.SIGQUIT)
            self._server.wait()

    def _spawn(self, program, *arguments, **options):
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [self._programs / program, *arguments],
                cwd=self.folder,
                user=self._user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **options,
            )

    def _log(self):
        return (self.folder / "log").read_text()


@contextmanager
def fresh_database(server_url):
    """The URL of an empty database on that server, dropped afterwards."""
    import psycopg

    name = f"daydraft_test_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
