"""Lookahead problems and skills, from JSON, YAML, or a folder of SKILL.md files."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from daydraft.domain.models.errors import DaydraftError, from_validation
from daydraft.domain.models.values import Json
from daydraft.lookahead.skills import Problem
from daydraft.sources import places
from daydraft.sources.parsing.text import UNREADABLE, decode

P = TypeVar("P", bound=Problem)

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_FOLDER_FILES = ("problem.yaml", "problem.yml", "problem.json")


def load_problem(path: Path, kind: type[P], overrides: Mapping[str, object] | None = None) -> P:
    """A problem file, a file with a list of skills, one SKILL.md, or a folder.

    In a problem file `skills` may be the path of any of the others. A folder holds a `problem.yaml`, or
    SKILL.md files at any depth, or both. `overrides` replace the problem's own fields.
    """
    data, origins = _read(path)
    if isinstance(linked := data.get("skills"), str):
        found, origins = _read((path if path.is_dir() else path.parent) / linked)
        data["skills"] = found.get("skills")
    return parse_problem({**data, **(overrides or {})}, kind, str(path), origins)


def parse_problem(data: Json, kind: type[P], name: str, origins: list[Path] | None = None) -> P:
    """The error names the first malformed skill, and its file if it has one of its own."""
    if "goal" not in data:
        raise _malformed(name, "it has no `goal`; add one, or pass --goal")
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        match fault["loc"]:
            case ("skills", int(index), *field):
                skill = data["skills"][index]
                label = skill.get("name") if isinstance(skill, dict) else None
                who = f"skill {label!r}" if isinstance(label, str) else f"skill {index + 1}"
                parts = (who, ".".join(map(str, field)), fault["msg"].removeprefix("Value error, "))
                raise _malformed(
                    origins[index] if origins else name, ": ".join(filter(None, parts))
                ) from None
        raise _malformed(name, from_validation(error).message) from None


def _read(path: Path) -> tuple[Json, list[Path]]:
    if not path.is_dir():
        return (
            ({"skills": [_skill_file(path)]}, []) if path.suffix.lower() == ".md" else (_data_file(path), [])
        )
    data = next((_data_file(path / name) for name in _FOLDER_FILES if (path / name).exists()), {})
    if "skills" in data:
        return data, []
    files = sorted({*path.rglob("SKILL.md"), *path.glob("*/SKILL.md")})  # rglob alone skips linked folders
    if not files:
        raise _malformed(path, "the folder holds no SKILL.md")
    return {**data, "skills": [_skill_file(file) for file in files]}, files


def _data_file(path: Path) -> Json:
    text = _text(path)
    suffix = path.suffix.lower()
    if suffix == ".json" or (suffix not in (".yaml", ".yml") and text.lstrip().startswith(("{", "["))):
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise _malformed(path, f"not valid JSON: {error}") from None
    else:
        data = _yaml(text, path)
    if not isinstance(data, dict | list):
        raise _malformed(path, "expected `states`, `goal` and `skills`, or a list of skills")
    return data if isinstance(data, dict) else {"skills": data}


def _skill_file(path: Path) -> Json:
    found = _FRONT_MATTER.match(_text(path))
    fields = _yaml("\n" + found[1], path) if found else None
    if not isinstance(fields, dict):
        raise _malformed(path, "expected the skill's fields as front matter, between two `---` lines")
    return {"name": path.absolute().parent.name, **fields}


def _yaml(text: str, path: Path) -> Any:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise _malformed(path, f"not valid YAML{line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise _malformed(path, f"not valid YAML: {error}") from None


def _text(path: Path) -> str:
    if (text := decode(places.read_bytes(path))) is None:
        raise _malformed(path, UNREADABLE)
    return text


def _malformed(where: Path | str, cause: str) -> DaydraftError:
    return DaydraftError("invalid_input", f"{where}: {cause}")
