"""A goal's progress and steps."""

from collections.abc import Iterator

from rich.text import Text

from daydraft.cli.terminal import clean, plain
from daydraft.cli.views.formatter import Formatter, join_parts
from daydraft.cli.views.layout import Row, padded, widest
from daydraft.domain.models.living_plan import MARKS
from daydraft.domain.models.tasks import LongTermPlan, Task
from daydraft.domain.pool.goal_progress import GoalProgress, GoalStep

_CHAIN_SHOWN = 5


def summary(goal: GoalProgress, fmt: Formatter) -> Iterator[Row]:
    lead = plain(f"{goal.id}  ", "cyan")
    indent = " " * lead.cell_len
    about = join_parts(
        fmt("goal.steps", done=goal.steps_done, total=goal.steps_total),
        goal.status != "active" and fmt(f"goal.{goal.status}"),
    )
    yield Row(lead, plain(goal.title, "bold"), plain(about, "dim"))
    if goal.status == "done":
        return
    if goal.chain:
        yield Row(indent, fmt.text("goal.next", chain=_arrows(goal.chain)))
    outlook = join_parts(
        goal.minutes_left and fmt("goal.left", length=fmt.length(goal.minutes_left)),
        goal.projected_finish and fmt("goal.finish", day=fmt.day(goal.projected_finish)),
        goal.due and fmt("goal.late" if goal.late else "task.due", when=fmt.day(goal.due)),
    )
    if outlook:
        yield Row(indent, plain(outlook, "yellow" if goal.late else "dim"))
    if goal.cycle:
        yield Row(indent, fmt.text("goal.cycle", "yellow", chain=_arrows([*goal.cycle, goal.cycle[0]])))
    if goal.missing:
        yield Row(indent, fmt.text("goal.missing", "yellow", name=goal.missing))


def steps(plan: LongTermPlan, goal: GoalProgress, fmt: Formatter) -> Iterator[Row]:
    on_route, width = {step.id for step in goal.route}, widest([step.id for step in plan.steps])
    providers: dict[str, list[str]] = {}
    for step in plan.steps:
        for outcome in step.provides:
            providers.setdefault(outcome, []).append(step.id)
    for step in plan.steps:
        needs = ["/".join(providers.get(need, [need])) for need in step.depends_on]
        others = dict.fromkeys(
            id_ for outcome in step.provides for id_ in providers[outcome] if id_ != step.id
        )
        facts = join_parts(
            step.minutes and fmt.length(step.minutes),
            step.due and fmt("task.due", when=fmt.moment(step.due)),
            needs and fmt("task.after", ids=fmt.listed(needs)),
            others and fmt("goal.or", ids=fmt.listed(list(others))),
            step.blocked and fmt("task.blocked", reason=step.blocked),
            step.status in ("archived", "abandoned") and fmt(f"status.{step.status}"),
            step.is_open and step.id not in on_route and fmt("goal.off_route"),
        )
        lead = Text.assemble(f"  {_mark(step)} ", (padded(clean(step.id), width), "cyan"), "  ")
        title = plain(step.title, "" if step.id in on_route else "dim")
        yield Row(lead, Text.assemble(title, "  ", plain(facts, "dim")))


def _mark(step: Task) -> str:
    if step.status == "completed":
        return MARKS["done"]
    return MARKS["blocked" if step.blocked else "doing" if step.status == "in_progress" else "todo"]


def _arrows(chain: list[GoalStep]) -> str:
    return " → ".join([step.title for step in chain[:_CHAIN_SHOWN]] + ["…"] * (len(chain) > _CHAIN_SHOWN))
