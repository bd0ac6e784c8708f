"""A real Taskwarrior with data of its own."""

import json
import os
import subprocess
from pathlib import Path


class Taskwarrior:
    target = "taskwarrior:"

    def __init__(self, folder, timezone="Europe/Berlin"):
        self.data = Path(folder) / "task-data"
        self.data.mkdir()
        (settings := Path(folder) / "taskrc").write_text(f"data.location={self.data}\nrecurrence.limit=3\n")
        self.settings = settings
        self.environ = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "TASKRC": str(settings),
            "TZ": timezone,
        }

    def __call__(self, *arguments, given=""):
        command = [
            "task",
            "rc.confirmation=off",
            "rc.recurrence.confirmation=no",
            "rc.verbose=nothing",
            *arguments,
        ]
        ran = subprocess.run(command, input=given, env=self.environ, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    def export(self, *wanted):
        return json.loads(self(*wanted, "export"))
