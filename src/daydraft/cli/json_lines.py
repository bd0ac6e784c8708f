"""JSON turns over standard input and output."""

import json
import sys
import traceback
from collections.abc import Iterator
from typing import BinaryIO

from daydraft.cli.opening import open_planner
from daydraft.cli.terminal import print_json
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_BYTES, Json
from daydraft.state.result import Result, TurnError

_CHUNK = 1 << 20
_FAULT = TurnError(
    code="internal_error", message="Daydraft ran into a fault of its own. Standard error has it."
)


def turn() -> None:
    """Read one JSON turn a line, and print one JSON result a line.

    Each result is flushed at once. A bad line gets a result with `error`, and the next line is read.
    Blank lines are skipped.
    """
    with open_planner() as planner:
        for line in _lines(sys.stdin.buffer):
            try:
                result = planner.turn(_parse(line))
            except DaydraftError as error:
                result = Result(error=TurnError.of(error))
            except Exception:
                # A host must get an answer to every line, and its other users are not at fault.
                traceback.print_exc()
                result = Result(error=_FAULT)
            print_json(result, indent=None)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of an oversize line only enough is held to tell that it is one."""
    while line := stream.readline(MAX_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(_CHUNK)
        if len(line) > MAX_BYTES or not line.isspace():
            yield line


def _parse(line: bytes) -> Json:
    if len(line.removesuffix(b"\n")) > MAX_BYTES:
        raise DaydraftError("too_large", f"A turn can be {MAX_BYTES >> 20} MB at most.")
    try:
        data = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise DaydraftError("invalid_input", f"The line is not UTF-8 at byte {error.start + 1}.") from None
    except RecursionError:
        raise DaydraftError("invalid_input", "The line's JSON is nested too deeply.") from None
    except ValueError as error:
        raise DaydraftError("invalid_input", f"The line is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise DaydraftError("invalid_input", 'A turn is a JSON object, such as {"action": "plan"}.')
    return data
