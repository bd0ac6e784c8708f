"""Run the command line in this process, with real streams."""

import io
import json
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
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
    given = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin), "utf-8")
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", given):
        code = run([str(argument) for argument in arguments])
    return Ran(code, *(stream.buffer.getvalue().decode(encoding) for stream in (out, err)))


def ok(*arguments, **keywords):
    ran = daydraft(*arguments, **keywords)
    assert ran.code == 0, ran.err
    return ran
