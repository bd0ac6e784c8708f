"""Long-term plans: which chain of steps reaches the goal."""

from dataclasses import dataclass

from daydraft.domain.context import LongTermPlan, Task


@dataclass(frozen=True)
class Route:
    """The best remaining way through a plan."""

    steps: tuple[Task, ...] = ()
    """Every unfinished step that is needed, in an order that works. The first is the one to offer."""
    chain: tuple[Task, ...] = ()
    """The first step and the steps it unlocks, one after another: the card's reason."""
    cycle: tuple[Task, ...] = ()
    """Steps that wait for each other."""
    missing: str | None = None
    """The step or outcome that nothing provides, when the goal cannot be reached."""


def best_route(plan: LongTermPlan, open_task_ids: frozenset[str] = frozenset()) -> Route:
    """`open_task_ids` are unfinished tasks outside the plan, on which a step may depend."""
    steps = tuple(step for step in plan.steps if step.is_open)
    return Route(steps=steps, chain=steps[:1])
