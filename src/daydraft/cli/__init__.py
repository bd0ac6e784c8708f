"""The command line. It holds no rules: it turns arguments into calls, and results into text."""

import sys


def main() -> None:
    from daydraft.cli.app import run

    sys.exit(run(sys.argv[1:]))
