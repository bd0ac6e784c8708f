"""Rounds chosen by the lookahead search."""

import re
from collections import Counter

from daydraft.domain.models.living_plan import Step
from daydraft.lookahead.explain import explain
from daydraft.lookahead.loop import LOOP_BUDGET, Experience, Outcome, choose
from daydraft.lookahead.search import find_plan
from daydraft.lookahead.skills import NOT
from daydraft.runner.messages import plan_line, purpose_line, say, why_no_plan
from daydraft.runner.request import CommandSkill
from daydraft.runner.rounds import Action, Observation, Round, finish_current_step
from daydraft.runner.state import Run

_FAILED = "failed:"
_NEWS = " news"
"""No real fact starts with a space."""


def update_plan(run: Run) -> None:
    request, experience, language = run.request, _experience(run), run.language
    choice = choose(
        experience,
        run.problem.skills,
        request.lookahead,
        relations=run.problem.relations,
        weighted=request.weighted,
    )
    search = choice.search
    why = why_no_plan(language, search) if search and not search.plan else ""
    if search and search.plan:
        names = [skill.name for skill in search.plan]
        purpose = purpose_line(language, explain(experience.state, search.plan)[0])
        thought = f"{plan_line(language, names)}\n{purpose}"
    elif search and search.status == "unreachable":
        names = _chain_to_new_facts(run, experience)
        thought = f"{why}\n{say(language, 'chain.probe', skill=''.join(names[-1:]))}"
    else:
        names = [choice.skill.name] if choice.skill else []
        thought = f"{why}\n{say(language, 'chain.greedy', skill=''.join(names))}".strip()

    if choice.end == "goal_reached" and request.verify:
        _begin(run, [], say(language, "chain.to_verify"), Action(tool="verify", command=request.verify))
    elif choice.end == "goal_reached":
        run.end("dry_run" if request.dry_run else "goal_reached")
    elif (limit := run.limit()) and (names or limit != "iteration_limit"):
        run.end(limit)
    elif names:
        _begin(
            run,
            names,
            thought,
            Action(tool="skill", skill=names[0], command=skill_named(run, names[0]).command),
        )
    else:
        run.end(choice.end or "no_candidates", why)


def read_facts(skill: CommandSkill, seen: Observation, output: str) -> None:
    """Derive facts from a command's exit status and full output."""
    (seen.removes if seen.ok else seen.adds).append(_FAILED + skill.name)
    for rule in skill.observe:
        fits = rule.exit is None or rule.exit in (seen.exit_code, "success" if seen.ok else "failure")
        if fits and (rule.match is None or re.search(rule.match, output, re.MULTILINE)):
            seen.adds += rule.adds
            seen.removes += rule.removes


def observe(run: Run, action: Action, seen: Observation) -> None:
    experience = _experience(run)
    run.plan = (
        finish_current_step(run.plan, "done")
        if seen.ok
        else finish_current_step(run.plan, "blocked", seen.summary)
    )
    if action.skill is None:
        if not seen.ok:
            _retract_goal_claim(run, experience, seen)
    elif seen.declined:
        run.experience = experience.model_copy(update={"barred": experience.barred | {action.skill}})
    else:
        outcome = Outcome(seen.ok, tuple(seen.adds), tuple(seen.removes))
        run.experience = experience.after(skill_named(run, action.skill), outcome)
        before, after = experience.state.facts, run.experience.state.facts
        seen.adds, seen.removes = sorted(after - before), sorted(before - after)


def skill_named(run: Run, name: str) -> CommandSkill:
    return next(skill for skill in run.problem.skills if skill.name == name)


def _experience(run: Run) -> Experience:
    return run.experience or Experience(state=run.problem.start)


def _chain_to_new_facts(run: Run, experience: Experience) -> list[str]:
    """With the goal proven out of reach, a real command is worth running only if it may bring new facts."""
    tried, given_up = {round_.action.skill for round_ in run.rounds}, experience.given_up(run.problem.skills)
    skills = [
        skill.model_copy(update={"postconditions": (*skill.postconditions, _NEWS)})
        if skill.observe and skill.name not in tried
        else skill
        for skill in run.problem.skills
        if skill.name not in given_up
    ]
    search = find_plan(experience.state.model_copy(update={"goal": (_NEWS,)}), skills, budget=LOOP_BUDGET)
    return [skill.name for skill in search.plan or ()]


def _retract_goal_claim(run: Run, experience: Experience, seen: Observation) -> None:
    """After a failed verification, remove the goal facts that the latest skill to add any added."""
    state = experience.state
    done = (skill_named(run, name) for name, _ in reversed(experience.successes))
    culprit = next((skill for skill in done if skill.effects.intersection(state.goal)), None)
    doubted = sorted(culprit.effects.intersection(state.goal) if culprit else state.goal)
    seen.adds = [_FAILED + "verify", *(name.removeprefix(NOT) for name in doubted if name.startswith(NOT))]
    seen.removes = [name for name in doubted if not name.startswith(NOT)]
    facts = state.facts.difference(seen.removes).union(seen.adds)
    change: dict[str, object] = {"state": state.model_copy(update={"facts": facts})}
    if culprit and culprit.idempotent:
        change["failures"] = (*experience.failures, (culprit.name, facts))
    elif culprit:
        change["barred"] = experience.barred | {culprit.name}
    run.experience = experience.model_copy(update=change)
    if run.experience.state.at_goal:
        run.end("execution_failure", seen.summary)


def _begin(run: Run, names: list[str], thought: str, action: Action) -> None:
    """Start a round. The plan keeps its past steps, and takes its future ones from the newest chain."""
    steps = [step for step in run.plan.steps if step.status in ("done", "blocked")]
    counts = Counter(step.title for step in steps)
    verifier = [say(run.language, "step.verify", command=run.request.verify)] if run.request.verify else []
    first = {step.id for step in run.rounds[0].plan.steps} if run.rounds else None
    for place, title in enumerate([*names, *verifier]):
        counts[title] += 1
        id_ = f"{title}#{counts[title]}"
        replanned = first is not None and id_ not in first
        steps.append(Step(id=id_, title=title, status="todo" if place else "doing", replanned=replanned))
    plan = run.plan.revised(steps)
    run.begin(Round(number=len(run.rounds) + 1, plan=plan, thought=thought, action=action))
