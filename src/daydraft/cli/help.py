"""`daydraft --help`: one screen, in the system's language. It loads nothing heavy."""

import copy
import inspect
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DAILY = ("plan", "revise", "accept", "today", "done", "replan", "close", "add", "week", "undo")


@cache
def help_text(language: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"text/help.{language}.toml").read_text(encoding="utf-8"))


def overview(sections: dict[str, dict[str, str]], language: str, *, every_command: bool = False) -> str:
    """The daily commands with a line each and the rest by name, or every command with its line."""
    text = help_text(language)

    def described(names: Any) -> list[str]:
        return [f"  {name:<11}{text['commands'][name]}" for name in names]

    lines = [text["usage"], ""]
    if every_command:
        for title, names in sections.items():
            lines += [text["sections"][title].rstrip(), *described(names), ""]
    else:
        lines += [text["daily"], *described(DAILY), ""]
        for title, names in sections.items():
            lines.append(text["sections"][title] + " ".join(name for name in names if name not in DAILY))
        lines.append("")
    return "\n".join([*lines, *text["footer"]])


def translated(command: Any, language: str) -> Any:
    """The command, with its line in that language above its help, which is English."""
    if language == "en" or not (line := help_text(language)["commands"].get(command.name)):
        return command
    # Loaded commands are cached, and the next caller may speak another language.
    command = copy.copy(command)
    command.help = f"{line}\n\n{inspect.cleandoc(command.help)}"
    return command
