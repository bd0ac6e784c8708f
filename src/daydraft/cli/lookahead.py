"""`daydraft lookahead`: search for a chain of skills."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from daydraft.cli.options import config, options
from daydraft.cli.terminal import clean, out, print_json
from daydraft.domain.models.values import Json
from daydraft.domain.text.messages import language_of
from daydraft.lookahead.explain import explain
from daydraft.lookahead.search import BUDGET, find_plan
from daydraft.lookahead.skills import Problem
from daydraft.runner.messages import plan_line, purpose_line, why_no_plan
from daydraft.sources.skills import load_problem

States = Annotated[
    list[str] | None, typer.Option("--state", metavar="FACT", help="A fact that holds. Replaces the file's.")
]
Goals = Annotated[
    list[str] | None, typer.Option("--goal", metavar="FACT", help="A fact to reach. Replaces the file's.")
]
Weighted = Annotated[bool, typer.Option("--weighted", help="The cheapest chain, not the shortest.")]


def given_facts(states: list[str] | None, goal: list[str] | None) -> Json:
    return {name: facts for name, facts in (("states", states), ("goal", goal)) if facts}


def lookahead(
    problem: Annotated[Path, typer.Argument(help="A JSON or YAML file, or a folder of SKILL.md files.")],
    max_depth: Annotated[int | None, typer.Option(min=0, metavar="N", help="The longest chain.")] = None,
    weighted: Weighted = False,
    state: States = None,
    goal: Goals = None,
    budget: Annotated[int, typer.Option(min=1, metavar="N", help="The most states to search.")] = BUDGET,
) -> None:
    """Find a shortest chain of skills that reaches a goal, the cheapest among equals. Nothing is run."""
    loaded = load_problem(problem, Problem, given_facts(state, goal))
    search = find_plan(loaded.start, loaded.skills, max_depth, weighted=weighted, budget=budget)
    language = language_of(" ".join(loaded.goal)) or config().language
    purposes = explain(loaded.start, search.plan or ())
    names = [purpose.skill for purpose in purposes]
    message = plan_line(language, names) if names else why_no_plan(language, search)
    if options().json:
        print_json(
            {
                "plan": None if search.plan is None else names,
                "status": search.status,
                "message": message,
                "cost": None if search.plan is None else round(sum(skill.cost for skill in search.plan), 9),
                "steps": [asdict(purpose) for purpose in purposes],
                "missing": search.missing,
                "states_searched": search.states,
            }
        )
    else:
        steps = (f"{place:>3}. {purpose_line(language, step)}" for place, step in enumerate(purposes, 1))
        out().print("\n".join(map(clean, (message, *steps))), soft_wrap=True)
    if search.plan is None:
        raise typer.Exit(1)
