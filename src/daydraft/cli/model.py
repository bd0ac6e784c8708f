"""`model`: show, store and test the model's settings. They belong to this machine, not to a database."""

import json
import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from daydraft import keychain
from daydraft.cli.groups import group
from daydraft.cli.options import config, options
from daydraft.cli.terminal import err, plain, report, say
from daydraft.cli.views.layout import Row, padded, widest
from daydraft.config import Config, ModelConfig, TracingConfig
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.language.model import client, endpoints
from daydraft.language.model.replies import Fault

app = group("Show, store and test the model's settings.", lambda given: "set" if given else "show")

_TRIAL = {
    "planning_brief": {"raw_text": "buy stamps this afternoon"},
    "context": {
        "settings": {"timezone": "UTC"},
        "tasks": [{"id": "t1", "title": "Pay the rent", "due": "2026-03-02"}],
    },
}


@app.command()
def show() -> None:
    """Show which engine is on, and where its settings come from. This is the default."""
    status = _status(config().model)
    report(status, *_rows(status))


@app.command("set")
def set_(
    preset: Annotated[
        str | None, typer.Argument(metavar="[PRESET]", help=f"One of: {', '.join(endpoints.presets())}.")
    ] = None,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The model. Default: the preset's.")
    ] = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Any OpenAI-compatible endpoint.")
    ] = None,
    timeout: Annotated[str | None, typer.Option(metavar="SECONDS", help="The deadline of one call.")] = None,
    extra: Annotated[
        str | None, typer.Option("--options", metavar="JSON", help="Added to each request.")
    ] = None,
    key_stdin: Annotated[bool, typer.Option("--key-stdin", help="Read the key from standard input.")] = False,
    no_test: Annotated[bool, typer.Option("--no-test", help="Send nothing now.")] = False,
) -> None:
    """Store a model and test it. A key is asked for if needed, and kept in the system keyring.

    \b
    daydraft model deepseek
    daydraft model ollama llama3.3
    daydraft model set --url http://127.0.0.1:8000/v1 my-model
    """
    if url and preset and not name and preset not in endpoints.presets():
        preset, name = None, preset
    name = name or (config().model.name if options().model_flag else None)
    given = {"name": name, "url": url, "timeout": timeout, "options": extra}
    settings = _starting_point(preset, url) | {key: value for key, value in given.items() if value}
    _check(settings)
    model = ModelConfig.from_stored(settings, config().environ)
    if key := _ask_for_key(model, key_stdin):
        _keep_key(model, key)
    path = config().model_file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings, indent=1) + "\n", encoding="utf-8")
    if not Config.from_env(config().environ).model.stored or config().environ.get("DAYDRAFT_MODEL"):
        err().print(plain(_say("overridden"), "yellow"), soft_wrap=True)
    _finish(model, tested=not no_test)


@app.command()
def test() -> None:
    """Plan a made-up day with the model. None of your data is sent."""
    if not config().model.name:
        raise DaydraftError("invalid_input", _say("none"))
    _finish(config().model, tested=True)


@app.command()
def off() -> None:
    """Forget the stored model and its key, and go back to the rules."""
    if url := config().stored_model().get("url"):
        keychain.delete_secret(endpoints.secret_name(url))
    config().model_file.unlink(missing_ok=True)
    _finish(Config.from_env(config().environ).model, tested=False)


def _say(key: str, **values: object) -> str:
    return say(config().language, f"model.{key}", **values)


def _starting_point(preset: str | None, url: str | None) -> dict[str, str]:
    known = endpoints.presets()
    if preset and preset.casefold() not in known:
        raise DaydraftError("invalid_input", _say("unknown", name=preset, names=", ".join(known)))
    if preset:
        return dict(known[preset.casefold()])
    return {"key_variable": "OPENAI_API_KEY"} if url else config().stored_model()


def _check(settings: dict[str, str]) -> None:
    url = settings.get("url", "")
    if not (url and settings.get("name")):
        raise DaydraftError("invalid_input", _say("incomplete", names=", ".join(endpoints.presets())))
    if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url, re.IGNORECASE):
        raise DaydraftError("invalid_input", _say("bad_url"))
    try:
        client.read_seconds(settings.get("timeout", ""), "--timeout")
        client.read_options(settings.get("options", ""), "--options")
    except Fault as fault:
        raise DaydraftError("invalid_input", f"{fault.cause}.") from None


def _ask_for_key(model: ModelConfig, from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().strip()
    if not sys.stdin.isatty() or endpoints.is_on_this_machine(model.url) or endpoints.find_key(model)[0]:
        return ""
    return str(
        typer.prompt(_say("ask_key"), default="", hide_input=True, show_default=False, err=True)
    ).strip()


def _keep_key(model: ModelConfig, key: str) -> None:
    try:
        keychain.save_secret(endpoints.secret_name(model.url), key)
    except DaydraftError as error:
        advice = _say("use_variable", variable=model.key_variable or "OPENAI_API_KEY")
        raise DaydraftError("invalid_input", f"{error.message} {advice}") from None


def _finish(model: ModelConfig, *, tested: bool) -> None:
    status = _status(model) | ({"test": _trial(model)} if tested else {})
    report(status, *_rows(status))
    if tested and not status["test"]["ok"]:
        raise typer.Exit(1)


def _status(model: ModelConfig) -> Json:
    status = endpoints.engine_of(model).model_dump()
    if not model.name:
        return status
    # An address from the environment may hold a password.
    url = re.sub(r"(?<=//)[^/]*@|\?.*", "", model.url or endpoints.DEFAULT_URL)
    source = str(config().model_file) if model.stored else "environment"
    return status | {
        "url": url,
        "key": endpoints.find_key(model)[1],
        "key_variable": model.key_variable,
        "source": source,
    }


def _trial(model: ModelConfig) -> Json:
    from daydraft.planner import Planner

    own = replace(config(), model=model, tracing=TracingConfig())
    with (
        tempfile.TemporaryDirectory() as folder,
        Planner(Path(folder) / "db", now="2026-03-02T09:00", config=own) as planner,
    ):
        started = time.monotonic()
        result = planner.turn(_TRIAL)
    cause = next((notice.message for notice in result.warnings if notice.code == "model_unavailable"), None)
    return {"ok": result.engine == "model", "seconds": round(time.monotonic() - started, 1), "cause": cause}


def _rows(status: Json) -> list[Row]:
    if status["engine"] == "rules":
        return [
            Row("", plain(line)) for line in _say("rules", names=", ".join(endpoints.presets())).splitlines()
        ]
    key = status["key"] or ("not_needed" if status["local"] else "missing")
    lines = {
        "model": status["model"],
        "endpoint": _say("local" if status["local"] else "remote", url=status["url"]),
        "key": _say(f"key_{key}", variable=status["key_variable"] or "OPENAI_API_KEY"),
        "source": _say("from_environment") if status["source"] == "environment" else status["source"],
    }
    if status["provider"] == "ollama":
        lines["note"] = _say("ollama")
    if trial := status.get("test"):
        lines["test"] = _say("works", seconds=trial["seconds"]) if trial["ok"] else trial["cause"]
    labels = {name: _say(f"label_{name}") for name in lines}
    width = widest(list(labels.values()))
    return [
        Row(plain(f"{padded(labels[name], width)}  ", "cyan"), plain(text)) for name, text in lines.items()
    ]
