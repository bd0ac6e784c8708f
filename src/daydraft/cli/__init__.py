"""The command line. It holds no rules: it turns arguments into calls, and results into text."""

import gc
import sys


def main() -> None:
    # Imports make many objects and little garbage; collecting through them, and again at exit, is slow.
    gc.set_threshold(100_000)
    from daydraft.cli.app import run

    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
