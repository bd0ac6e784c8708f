"""A run on the terminal: the plan, thought, action and observation of each round."""

import sys

from rich.console import Console
from rich.text import Text

from daydraft.cli.options import options
from daydraft.cli.terminal import err, out, plain, print_json
from daydraft.cli.views.layout import Row
from daydraft.domain.models.living_plan import MARKS, LivingPlan
from daydraft.domain.models.values import Language
from daydraft.runner.history import RunRecord, describe_goal, load_rounds
from daydraft.runner.host import Reply
from daydraft.runner.messages import say
from daydraft.runner.rounds import PAUSES, Observation, Round
from daydraft.runner.state import Run
from daydraft.store import Store

_STYLES = {"todo": "", "doing": "bold", "done": "green", "blocked": "red"}
_LIVE_LINES = 8
_REPLIES: dict[str, Reply] = {"y": "yes", "yes": "yes", "a": "all", "all": "all", "q": "quit", "quit": "quit"}


def print_run(store: Store, user: str, record: RunRecord) -> None:
    """A recorded run, whole."""
    rounds = load_rounds(store, user, record.id)
    if options().json:
        print_json({**dict(record), "rounds": rounds})
        return
    console, language = out(), record.language
    _heading(console, language, record.id, record.goal, "" if record.dry_run else record.workspace)
    for round_ in rounds:
        _choice(console, language, round_)
        if round_.observation:
            _observation(console, language, round_.observation, None)
    print_end(record)


def print_end(record: RunRecord) -> None:
    console, language = out(), record.language
    console.print()
    console.print(say(language, "view.result", exit=record.exit or "unfinished"), style="bold")
    _plan(console, language, record.plan)
    for line in record.message.splitlines():
        console.print(Row("", plain(line)))
    if record.exit in PAUSES:
        console.print(say(language, "view.resume", id=record.id))


def print_runs(runs: list[RunRecord], language: Language) -> None:
    if options().json:
        print_json(runs)
        return
    for run in runs:
        lead = f"{run.id}  {run.started:%Y-%m-%d %H:%M}  {run.exit or 'unfinished':17}  "
        out().print(Text(lead) + plain(run.goal), no_wrap=True, overflow="ellipsis")
    if not runs:
        err().print(say(language, "view.no_runs"))


class RunPrinter:
    """Prints a run as it goes, and asks about its commands. Under --json it speaks on standard error."""

    def __init__(self) -> None:
        self._console = err() if options().json else out()
        self._language: Language = "en"
        self._observed: int | None = None
        self._chosen = 0

    def __call__(self, run: Run) -> None:
        console, self._language = self._console, run.language
        if self._observed is None:
            self._observed = len(run.rounds)
            workspace = "" if run.request.dry_run else run.request.workspace
            _heading(console, run.language, run.id, describe_goal(run), workspace)
        if run.current and run.current.number > self._chosen:
            self._chosen = run.current.number
            _choice(console, run.language, run.current)
        if len(run.rounds) > self._observed and (seen := run.rounds[-1].observation):
            self._observed = len(run.rounds)
            _observation(console, run.language, seen, _LIVE_LINES)

    def ask(self, command: str) -> Reply:
        console = err()
        for line in command.split("\n"):
            console.print(Text("  $ ") + plain(line, "bold"), soft_wrap=True)
        console.print(say(self._language, "view.approve"), end="", soft_wrap=True)
        typed = sys.stdin.readline()
        return _REPLIES.get(typed.strip().lower(), "no") if typed else "quit"


def _heading(console: Console, language: Language, run_id: str, goal: str, workspace: str) -> None:
    console.print(Row("", plain(say(language, "view.run", id=run_id, goal=goal), "bold")))
    if workspace:
        console.print(plain(say(language, "view.workspace", path=workspace), "dim"), soft_wrap=True)


def _plan(console: Console, language: Language, plan: LivingPlan) -> None:
    for step in plan.steps:
        notes = [step.note, say(language, "view.replanned") * step.replanned]
        body = plain(step.title, _STYLES[step.status]) + plain("".join(f" ({n})" for n in notes if n), "dim")
        console.print(Row(Text(f"  {MARKS[step.status]} ", _STYLES[step.status]), body))


def _choice(console: Console, language: Language, round_: Round) -> None:
    console.print()
    console.print(say(language, "view.round", number=round_.number), style="bold")
    _plan(console, language, round_.plan)
    _labelled(console, say(language, "view.thought"), round_.thought)
    _labelled(console, say(language, "view.action"), str(round_.action))


def _observation(console: Console, language: Language, seen: Observation, most: int | None) -> None:
    _labelled(console, say(language, "view.observation"), seen.summary)
    lines = seen.output.rstrip().splitlines()
    for line in lines if most is None or len(lines) <= most else ["…", *lines[-most:]]:
        console.print(Row(Text("    | ", "dim"), plain(line.expandtabs(4), "dim")))
    changes = [*(f"+{fact}" for fact in seen.adds), *(f"-{fact}" for fact in seen.removes)]
    _labelled(console, say(language, "view.facts"), "  ".join(changes))


def _labelled(console: Console, label: str, text: str) -> None:
    lead = Text(f"  {label}", "dim")
    for line in text.splitlines():
        console.print(Row(lead, plain(line)))
        lead = Text(" " * lead.cell_len)
