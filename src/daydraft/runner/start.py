"""Start or resume a run."""

import tempfile
from pathlib import Path

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.text.messages import language_of
from daydraft.runner.host import Host
from daydraft.runner.request import EXAMPLE, RunLimits, RunnableProblem, RunRequest
from daydraft.runner.rounds import PAUSES
from daydraft.runner.state import Run, Spent
from daydraft.sources.skills import load_problem, parse_problem


def new_run(request: RunRequest, host: Host) -> Run:
    request.goal = request.goal.strip()
    is_example = not request.goal and not request.problem
    request.dry_run = request.dry_run or host.root is None or is_example
    files: dict[str, str] = {}
    if request.goal:
        words = request.goal
    else:
        problem = (
            load_problem(EXAMPLE, RunnableProblem)
            if is_example
            else parse_problem(request.problem, RunnableProblem, "problem")
        )
        idle = [skill.name for skill in problem.skills if not skill.command]
        if idle and not request.dry_run:
            raise DaydraftError(
                "invalid_input", f"The skill {idle[0]!r} has no `command`; it can only be dry-run."
            )
        request.problem = problem.model_dump(mode="json", exclude_defaults=True, exclude={"files", "verify"})
        request.verify = request.verify or problem.verify or ""
        words, files = " ".join(problem.goal), problem.files
    _require_model(request, host)
    if not request.dry_run:
        request.workspace = str(_create_workspace(host.workspace(request.workspace), files))
    return Run(id=host.run_id, request=request, language=language_of(words) or "en")


def resume_run(run: Run | None, request: RunRequest, host: Host) -> Run:
    """Limits start afresh. An approval of every command is never inherited."""
    if run is None:
        raise DaydraftError("not_found", "There is no run here to resume.")
    if run.exit not in PAUSES:
        raise DaydraftError("conflict", f"That run has ended ({run.exit}); start a new one.")
    given = (request.model_fields_set & RunLimits.model_fields.keys()) | {"approve"}
    run.request = run.request.model_copy(update=request.model_dump(include=given))
    _require_model(run.request, host)
    if not run.request.dry_run:
        host.workspace(run.request.workspace)
    run.exit, run.detail, run.spent = None, "", Spent()
    return run


def _require_model(request: RunRequest, host: Host) -> None:
    if request.goal and host.model is None:
        raise DaydraftError(
            "invalid_input",
            "A goal in words needs a model (--model or DAYDRAFT_MODEL). Skills need none: try --example.",
        )


def _create_workspace(folder: Path, files: dict[str, str]) -> Path:
    if not files:
        return folder
    try:
        folder = Path(tempfile.mkdtemp(prefix="daydraft-run-", dir=folder))
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content, encoding="utf-8")
    except (OSError, UnicodeError) as error:
        raise DaydraftError("invalid_input", f"The problem's files cannot be written: {error}") from None
    return folder
