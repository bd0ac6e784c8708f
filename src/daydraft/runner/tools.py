"""The model's file tools. They stay inside the workspace, and what goes wrong is told to the model."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from daydraft.runner.rounds import OBSERVATION_CHARS, Action, Observation, truncate

_FILE_BYTES = 2_000_000
_RESULTS = 200
_SEARCH_SECONDS = 10
_NOISE = {".git", ".hg", ".venv", "node_modules", "__pycache__"}


class ToolError(Exception):
    pass


def use_tool(action: Action, workspace: Path) -> Observation:
    try:
        output = FILE_TOOLS[action.tool](workspace, action)
    except (ToolError, OSError, ValueError) as error:
        cause = f"{action.path}: {error.strerror}" if isinstance(error, OSError) else str(error)
        return Observation(ok=False, summary=truncate(cause, limit=300))
    return Observation(ok=True, output=truncate(output))


def _list_files(workspace: Path, action: Action) -> str:
    return _first_lines(name for name, _ in _files(workspace, action)) or "No files."


def _search(workspace: Path, action: Action) -> str:
    wanted = (action.find or "").casefold()
    if not wanted:
        raise ToolError("search needs `find`")
    deadline = time.monotonic() + _SEARCH_SECONDS

    def matches() -> Iterator[str]:
        for name, file in _files(workspace, action):
            if time.monotonic() > deadline:
                yield "The search was cut short. Narrow the path."
                return
            try:
                lines = _text(file).splitlines()
            except (ToolError, OSError):
                continue
            for number, line in enumerate(lines, 1):
                if wanted in line.casefold():
                    yield f"{name}:{number}: {line[:200]}"

    return _first_lines(matches()) or "No match."


def _read_file(workspace: Path, action: Action) -> str:
    lines = _text(_resolve_in_workspace(workspace, action.path)).splitlines(keepends=True)
    first = last = max(action.line or 1, 1) - 1
    if first >= max(len(lines), 1):
        raise ToolError(f"{action.path} has {len(lines)} lines")
    room = OBSERVATION_CHARS - 100
    while last < len(lines) and ((room := room - len(lines[last])) >= 0 or last == first):
        last += 1
    more = f"\n[Lines {first + 1} to {last} of {len(lines)}. Read on with `line`.]" * (last < len(lines))
    return "".join(lines[first:last]) + more


def _edit_file(workspace: Path, action: Action) -> str:
    file = _resolve_in_workspace(workspace, action.path)
    content, old, new = _text(file), action.find, action.text or ""
    if not old:
        raise ToolError("edit_file needs `find`; to write a whole file, use write_file")
    if old not in content and "\r\n" in content:
        old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
    if (count := content.count(old)) != 1:
        raise ToolError(f"`find` must occur exactly once in {action.path}, and occurs {count} times")
    _replace(file, content.replace(old, new))
    return f"Edited {action.path}."


def _write_file(workspace: Path, action: Action) -> str:
    if action.text is None:
        raise ToolError("write_file needs `text`")
    file = _resolve_in_workspace(workspace, action.path)
    if file.exists() and not file.is_file():
        raise ToolError(f"{action.path} is not a file")
    file.parent.mkdir(parents=True, exist_ok=True)
    _replace(file, action.text)
    return f"Wrote {action.path}."


FILE_TOOLS: dict[str, Callable[[Path, Action], str]] = {
    "list_files": _list_files,
    "search": _search,
    "read_file": _read_file,
    "edit_file": _edit_file,
    "write_file": _write_file,
}


def _resolve_in_workspace(workspace: Path, name: str | Path | None) -> Path:
    """The real path, symlinks followed."""
    if not name:
        raise ToolError("this tool needs `path`")
    path = Path(os.path.realpath(workspace / name))
    if not path.is_relative_to(workspace):
        raise ToolError(f"{name} is outside the workspace")
    # A hook in .git would run without approval, and a .env file would carry keys to the model.
    parts = [part.casefold() for part in path.relative_to(workspace).parts]
    if any(
        part in (".git", ".env") or (part.startswith(".env.") and part != ".env.example") for part in parts
    ):
        raise ToolError(f"{name} is off limits")
    return path


def _files(workspace: Path, action: Action) -> Iterator[tuple[str, Path]]:
    """Nearest first, so that a list that is cut short still shows the top of the tree."""
    queue = [_resolve_in_workspace(workspace, action.path or ".")]
    if not queue[0].exists():
        raise ToolError(f"{action.path} does not exist")
    for path in queue:
        try:
            real = _resolve_in_workspace(workspace, path)
            if real.is_file():
                yield str(path.relative_to(workspace)), real
            elif not path.is_symlink():
                queue += sorted(child for child in path.iterdir() if child.name not in _NOISE)
        except (ToolError, OSError):
            continue


def _first_lines(lines: Iterator[str]) -> str:
    first = list(islice(lines, _RESULTS))
    return "\n".join(first) + ("" if next(lines, None) is None else "\nThere are more. Narrow it down.")


def _text(file: Path) -> str:
    if file.stat().st_size > _FILE_BYTES or not file.is_file():
        raise ToolError(f"{file.name} is not a file of at most {_FILE_BYTES:,} bytes")
    try:
        return file.read_bytes().decode()
    except UnicodeError:
        raise ToolError(f"{file.name} is not UTF-8 text") from None


def _replace(file: Path, content: str) -> None:
    """Write the file atomically."""
    if file.exists() and not os.access(file, os.W_OK):
        raise ToolError(f"{file.name} is read-only")
    draft = file.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content.encode())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
