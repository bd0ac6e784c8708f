"""`trace` and `replay`."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from daydraft.cli.opening import open_library
from daydraft.cli.options import config, options
from daydraft.cli.terminal import as_text, err, out, plain, print_json, report, say
from daydraft.cli.views import trace as view
from daydraft.cli.views.run import print_run
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.language.model import connect
from daydraft.runner.history import find_run, list_runs
from daydraft.services import Library
from daydraft.tracing import cases, records, redaction
from daydraft.tracing.records import Record

Source = Annotated[
    str | None,
    typer.Argument(
        metavar="[SOURCE]",
        help="A draft's or a request's id, or an exported file. Default: the draft that was changed last.",
    ),
]
TurnOption = Annotated[
    int | None, typer.Option("--turn", metavar="N", help="Only this turn; -1 is the last.")
]
LangSmithOption = Annotated[
    bool, typer.Option("--langsmith", help="SOURCE is a trace or a thread in LangSmith.")
]


def trace(
    source: Source = None,
    turn: TurnOption = None,
    langsmith: LangSmithOption = False,
    listing: Annotated[bool, typer.Option("--list", help="List the recorded drafts and runs.")] = False,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the turns to a file.")] = None,
    case: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the last turn, or --turn, as an eval case.")
    ] = None,
) -> None:
    """Show what each node did in a draft's turns. Given a run's id, show its plan round by round."""
    with open_library() as library:
        store, user, language = library.store, library.user, library.language()
        if listing:
            _list(library)
            return
        try:
            chosen = _turns(library, source, turn, langsmith)
        except DaydraftError as error:
            if error.code != "not_found" or not (source or "").startswith("run-"):
                raise
            if export or case or turn is not None:
                raise DaydraftError("invalid_input", say(language, "trace.error.run_options")) from None
            print_run(store, user, find_run(store, user, as_text([source or ""])))
            return
    whole = {"turns": [records.dump(record) for record in chosen.values()]}
    for path, content in ((export, whole), (case, cases.case_of([*chosen.values()][-1]))):
        if path:
            _write(path, content)
            err().print(plain(say(language, "trace.wrote", path=path)), soft_wrap=True)
    if options().json:
        print_json(whole)
    elif not (export or case):
        report(whole, *view.turns(chosen, language))


def replay(
    source: Source = None,
    turn: TurnOption = None,
    langsmith: LangSmithOption = False,
    model: Annotated[
        str | None, typer.Option("--model", metavar="NAME", help="Ask this model, not the recorded answers.")
    ] = None,
    rules: Annotated[bool, typer.Option("--rules", help="Use no model, not the recorded answers.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if a turn differs.")] = False,
) -> None:
    """Run recorded turns again, without touching your data, and show what differs."""
    from daydraft.tracing.replay import replay as run_again

    # DAYDRAFT_MODEL must not turn a replay into paid calls; only the flag does, wherever it stands.
    model = model or (config().model.name if options().model_flag else None)
    with open_library() as library:
        language = library.language()
        if model and rules:
            raise DaydraftError("invalid_input", say(language, "trace.error.model_or_rules"))
        chosen = _turns(library, source, turn, langsmith)
    replays = []
    client = connect(replace(config().model, name=model or ""))
    again = run_again(chosen.values(), client or ("rules" if rules else "recorded"), config().tracing)
    for (number, record), replayed in zip(chosen.items(), again, strict=True):
        replays.append(replayed)
        if not options().json:
            report(None, *view.replayed(number, record, replayed.differences, language))
    same = sum(not replayed.differences for replayed in replays)
    if options().json:
        print_json({"identical": same == len(replays), "turns": replays})
    else:
        out().print(plain(say(language, "trace.replay.summary", same=same, count=len(replays)), "bold"))
    if check and same < len(replays):
        raise typer.Exit(1)


def _turns(library: Library, source: str | None, turn: int | None, langsmith: bool) -> dict[int, Record]:
    """By their number within the source."""
    numbered = dict(enumerate(_find(library, source, langsmith), 1))
    if turn is None:
        return numbered
    number = turn + len(numbered) + 1 if turn < 0 else turn
    if number not in numbered:
        raise DaydraftError(
            "invalid_input", say(library.language(), "trace.error.no_turn", turn=turn, count=len(numbered))
        )
    return {number: numbered[number]}


def _find(library: Library, source: str | None, langsmith: bool) -> list[Record]:
    language = library.language()
    if langsmith:
        from daydraft.tracing import download

        if not source or not config().tracing.has_destination:
            raise DaydraftError(
                "invalid_input", say(language, "trace.error.no_key" if source else "trace.error.no_id")
            )
        return download.from_langsmith(as_text([source]), library.user, config().tracing)
    if source and os.path.isfile(source):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return records.from_file(Path(source))
    store, user = library.store, library.user
    name = as_text([source]) if source else next((draft["id"] for draft in records.drafts(store, user)), None)
    if name is None:
        raise DaydraftError("not_found", say(language, "trace.error.nothing"))
    if found := records.from_store(store, user, name):
        return found
    raise DaydraftError("not_found", say(language, "trace.error.unknown", name=name[:255]))


def _list(library: Library) -> None:
    drafts, runs = records.drafts(library.store, library.user), list_runs(library.store, library.user)
    report({"drafts": drafts, "runs": runs}, *view.listing(drafts, runs, library.language()))


def _write(path: Path, content: Json) -> None:
    text = json.dumps(
        redaction.without_secrets(content, config().tracing.secrets), ensure_ascii=False, indent=1
    )
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text + "\n")
    except OSError as error:
        raise DaydraftError("invalid_input", f"Cannot write {path}: {error.strerror}") from None
