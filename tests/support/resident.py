"""A real resident process, in a folder of its own."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PROGRAM = [sys.executable, "-m", "daydraft"]


def until(condition, seconds=120):
    ends = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < ends, "gave up waiting"
        time.sleep(0.02)
    return found


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Resident:
    def __init__(self, runtime, **variables):
        self.variables = {"XDG_RUNTIME_DIR": str(runtime), "DAYDRAFT_RESIDENT": "1", "LC_ALL": "C.UTF-8"}
        self.variables |= variables
        self.folder = Path(runtime) / f"daydraft-{os.geteuid()}"

    def environment(self, **more):
        return {**os.environ, **self.variables, **more}

    def run(self, *arguments, env=(), **options):
        command = [*PROGRAM, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "timeout": 120, "input": ""} | options
        return subprocess.run(command, env=self.environment(**dict(env)), **options)

    def start(self):
        self.run("--version")
        return self.wait()

    def wait(self):
        until(lambda: any(self.folder.glob("*.sock")) and self.processes() and self._listens())
        return self

    def _listens(self):
        return any(process.net_connections("unix") for process in self.processes())

    def processes(self):
        found = []
        for lock in self.folder.glob("*.lock"):
            with suppress(psutil.Error, ValueError):
                process = psutil.Process(int(lock.read_text()))
                if "daydraft.cli.resident.server" in process.cmdline():
                    found.append(process)
        return found

    def working_child(self):
        return until(lambda: [child for child in self.processes()[0].children() if child.num_threads() > 1])[
            0
        ]


@contextmanager
def resident_in(runtime, **variables):
    resident = Resident(runtime, **variables)
    try:
        yield resident
    finally:
        resident.run("resident", "stop")
