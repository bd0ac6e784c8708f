"""Run the command line in this process, or through the resident where a test turns that on."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from daydraft.cli.app import run


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def daydraft(*arguments, stdin=b"", encoding="utf-8"):
    if os.environ.get("DAYDRAFT_RESIDENT") == "1":
        return _through_the_resident(arguments, stdin, encoding)
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
    given = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin), "utf-8")
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", given):
        code = run([str(argument) for argument in arguments])
    return Ran(code, *(stream.buffer.getvalue().decode(encoding) for stream in (out, err)))


def _through_the_resident(arguments, stdin, encoding):
    ran = subprocess.run(
        [sys.executable, "-m", "daydraft", *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        timeout=120,
    )
    return Ran(ran.returncode, ran.stdout.decode(encoding), ran.stderr.decode(encoding))


def ok(*arguments, **keywords):
    ran = daydraft(*arguments, **keywords)
    assert ran.code == 0, ran.err
    return ran
