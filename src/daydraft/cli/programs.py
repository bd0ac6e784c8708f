"""Running a program that takes over the terminal, such as the editor."""

import subprocess
from collections.abc import Callable

call: Callable[[list[str]], int] = subprocess.call
"""Run the command and return its status. In the resident, the client runs it instead."""
