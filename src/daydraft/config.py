"""Everything that Daydraft takes from its environment. No other module reads it.

Each entry point builds one `Config` and passes it down. One process may serve commands with different
environments, so a module may cache what it makes from a config only under that config's values.
"""

import datetime as dt
import json
import os
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self
from urllib.parse import unquote, urlsplit

import platformdirs

_SHORTEST_SECRET = 8
_MODEL_FILE = "model.json"
_URL_VARIABLES = ("OPENAI_API_BASE", "OPENAI_BASE_URL")


@dataclass(frozen=True)
class ModelConfig:
    """The values are as the user wrote them: the client reports a bad one when it is first asked."""

    name: str = ""
    """Empty for no model."""
    url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    timeout: str = ""
    options: str = ""
    key_variable: str = "OPENAI_API_KEY"
    stored: bool = False
    """The endpoint is the one that `daydraft model` stored, so its key may be in the keyring."""

    @classmethod
    def from_stored(cls, stored: Mapping[str, str], env: Mapping[str, str]) -> Self:
        """Only the variable that the settings name is read, so one provider never gets another's key."""
        variable = stored.get("key_variable", "")
        return cls(
            name=stored.get("name", ""),
            url=stored.get("url", ""),
            key=_first(env, variable),
            timeout=_first(env, "DAYDRAFT_MODEL_TIMEOUT") or stored.get("timeout", ""),
            options=_first(env, "DAYDRAFT_MODEL_OPTIONS") or stored.get("options", ""),
            key_variable=variable,
            stored=True,
        )


@dataclass(frozen=True)
class TracingConfig:
    enabled: bool = False
    has_destination: bool = False
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    project: str | None = None
    redact: bool = False
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Keys and passwords to blank in traces, longest first."""


@dataclass(frozen=True)
class Config:
    db: str = field(repr=False)
    user: str
    now: dt.datetime | str | None
    language: Literal["en", "zh"]
    """The system's, for when the user has written nothing to tell by."""
    data_dir: Path
    model: ModelConfig
    tracing: TracingConfig
    require_tokens: bool
    public_hosts: tuple[str, ...]
    rate_limits: str
    runner_root: Path | None
    connect_timeout: str | None
    """Of PostgreSQL, in seconds."""
    environ: Mapping[str, str] = field(repr=False, compare=False)
    """All the variables, for child processes."""

    @classmethod
    def from_env(cls, environ: Mapping[str, str] | None = None) -> Self:
        """Read the given variables, by default this process's."""
        env = dict(os.environ if environ is None else environ)
        data_dir = platformdirs.user_data_path("daydraft")
        root = _first(env, "DAYDRAFT_RUNNER_ROOT")
        return cls(
            db=env.get("DAYDRAFT_DB") or str(data_dir / "daydraft.db"),
            user=env.get("DAYDRAFT_USER") or "local",
            now=env.get("DAYDRAFT_NOW") or None,
            language="zh" if _first(env, "LC_ALL", "LC_MESSAGES", "LANG").startswith("zh") else "en",
            data_dir=data_dir,
            model=_model(env, _stored_model(data_dir)),
            tracing=_tracing(env),
            require_tokens=_is_on(env, "DAYDRAFT_REQUIRE_TOKENS"),
            public_hosts=tuple(env.get("DAYDRAFT_PUBLIC_HOST", "").split()),
            rate_limits=_first(env, "DAYDRAFT_RATE_LIMITS"),
            runner_root=Path(root).expanduser() if root else None,
            connect_timeout=env.get("PGCONNECT_TIMEOUT"),
            environ=env,
        )

    @property
    def model_file(self) -> Path:
        return self.data_dir / _MODEL_FILE

    def stored_model(self) -> dict[str, str]:
        return _stored_model(self.data_dir)

    def fixed_clock(self) -> dt.datetime | None:
        """None for the real clock. Without an offset it is in the user's zone."""
        # Imported here, so that --help does not load pydantic.
        from daydraft.domain.time.clock import parse_instant

        return parse_instant(self.now) if self.now else None

    def editor(self, windows: bool = os.name == "nt") -> list[str]:
        """The command that opens a text file. On Windows a backslash is part of a path, not an escape."""
        command = _first(self.environ, "VISUAL", "EDITOR") or ("notepad" if windows else "vi")
        return shlex.split(command.replace("\\", "\\\\") if windows else command)

    def export(self) -> None:
        """Put what flags may have changed into this process's environment, for its workers to inherit."""
        for name in _URL_VARIABLES if self.model.stored else ():
            os.environ.pop(name, None)
        os.environ.update(
            DAYDRAFT_DB=self.db,
            DAYDRAFT_USER=self.user,
            DAYDRAFT_NOW=str(self.now or ""),
            DAYDRAFT_MODEL=self.model.name,
            DAYDRAFT_REQUIRE_TOKENS=str(int(self.require_tokens)),
            DAYDRAFT_PUBLIC_HOST=" ".join(self.public_hosts),
        )


def _first(env: Mapping[str, str], *names: str) -> str:
    return next(filter(None, (env.get(name, "").strip() for name in names)), "")


def _is_on(env: Mapping[str, str], name: str) -> bool:
    """Anything but a plain no is a yes, so that a misspelling does not turn a protection off."""
    return _first(env, name).lower() not in ("", "0", "f", "false", "n", "no", "off")


def _model(env: Mapping[str, str], stored: Mapping[str, str]) -> ModelConfig:
    """An address set for other programs does not redirect a stored model. With a name too, it does."""
    name, url = _first(env, "DAYDRAFT_MODEL"), _first(env, *_URL_VARIABLES)
    if stored and not (name and url):
        return ModelConfig.from_stored({**stored, "name": name or stored["name"]}, env)
    timeout, options = _first(env, "DAYDRAFT_MODEL_TIMEOUT"), _first(env, "DAYDRAFT_MODEL_OPTIONS")
    return ModelConfig(name, url, _first(env, "OPENAI_API_KEY"), timeout, options)


def _stored_model(data_dir: Path) -> dict[str, str]:
    """A file that cannot be read counts as no model, which `daydraft model` shows and can put right."""
    with suppress(OSError, ValueError, AttributeError):
        stored = {
            name: str(value) for name, value in json.loads((data_dir / _MODEL_FILE).read_bytes()).items()
        }
        return stored if stored.get("name") and stored.get("url") else {}
    return {}


def _tracing(env: Mapping[str, str]) -> TracingConfig:
    def setting(*names: str) -> str | None:
        return _first(env, *(f"{sdk}_{name}" for name in names for sdk in ("LANGSMITH", "LANGCHAIN"))) or None

    has_destination = bool(setting("API_KEY", "ENDPOINT", "RUNS_ENDPOINTS", "PROFILE"))
    return TracingConfig(
        enabled=has_destination and setting("TRACING_V2", "TRACING") == "true",
        has_destination=has_destination,
        url=setting("ENDPOINT"),
        key=setting("API_KEY"),
        project=setting("PROJECT", "SESSION"),
        redact=_is_on(env, "DAYDRAFT_TRACE_REDACT"),
        secrets=_secrets(env),
    )


def _secrets(env: Mapping[str, str]) -> tuple[str, ...]:
    found = set()
    for name, value in env.items():
        if name.endswith(("_KEY", "_TOKEN", "_SECRET", "PASSWORD")):
            found.add(value.strip())
        elif "://" in value:
            with suppress(ValueError):
                password = urlsplit(value).password or ""
                found |= {password, unquote(password)}
    long_enough = sorted(secret for secret in found if len(secret) >= _SHORTEST_SECRET)
    return tuple(sorted(long_enough, key=len, reverse=True))
