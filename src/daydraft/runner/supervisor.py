"""Runs one command and leaves a receipt. A script: `supervisor.py FOLDER SECONDS BYTES COMMAND`.

It is a process of its own so that, if the runner is killed, the limits still hold and the result is kept.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

_GRACE_SECONDS = 2


def supervise(folder: Path, seconds: float, room: int, command: str) -> None:
    stopped: list[str] = []
    signal.signal(signal.SIGTERM, lambda *_: stopped.append("interrupted"))
    deadline = time.monotonic() + seconds
    with (folder / "output").open("ab") as output:
        process = subprocess.Popen(
            command, shell=True, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
        )
        while not stopped and not _ends_within(process, 0.01):
            if time.monotonic() > deadline:
                stopped.append("timeout")
            elif os.fstat(output.fileno()).st_size > room:
                stopped.append("output_limit")
        # The whole group, so that nothing which the command started outlives it.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if stopped and stopped[0] != "output_limit":
                os.killpg(process.pid, signal.SIGTERM)
                _ends_within(process, _GRACE_SECONDS)
            os.killpg(process.pid, signal.SIGKILL)
        output.truncate(min(os.fstat(output.fileno()).st_size, room + 1))
    code = process.wait()
    with (folder / "receipt.part").open("w") as receipt:
        json.dump({"stopped": stopped[0]} if stopped else {"code": code}, receipt)
        receipt.flush()
        os.fsync(receipt.fileno())
    (folder / "receipt.part").replace(folder / "receipt")


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


if __name__ == "__main__":
    supervise(Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
