"""The command line. It holds no rules: it turns arguments into calls, and results into text."""

import gc
import os
import sys


def main() -> None:
    """Hand the command to the resident process if one answers, and otherwise run it here."""
    arguments, environ = sys.argv[1:], dict(os.environ)
    client = None
    if os.name == "posix" and environ.get("DAYDRAFT_RESIDENT", "").lower() not in ("0", "no", "off", "false"):
        from daydraft.cli.resident import client as resident

        client = resident if resident.can_hand_over(arguments) else None
    if client and (status := client.hand_over(arguments, environ)) is not None:
        sys.exit(status)
    # Imports make many objects and little garbage; collecting through them, and again at exit, is slow.
    gc.set_threshold(100_000)
    from daydraft.cli.app import run

    status = run(arguments)
    gc.freeze()
    if client:
        client.start_resident(environ)
    sys.exit(status)
