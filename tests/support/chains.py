"""A reading of lookahead problems that shares no code with the engine."""

COSTS = {"low": 1, "medium": 2, "high": 3}


def met(conditions, facts):
    return all(c[4:] not in facts if c.startswith("NOT ") else c in facts for c in conditions)


def step(skill, facts, taken):
    """The facts after the skill, or None if it cannot be used."""
    if not met(skill.get("preconditions", ()), facts):
        return None
    if skill["name"] in taken and not skill.get("idempotent"):
        return None
    return (facts - set(skill.get("removes", ()))) | set(skill.get("postconditions", ()))


def is_valid(problem, names):
    skills = {skill["name"]: skill for skill in problem["skills"]}
    facts = set(problem["states"])
    for place, name in enumerate(names):
        facts = step(skills[name], facts, names[:place])
        if facts is None:
            return False
    return met(problem["goal"], facts)


def cost_of(problem, names):
    costs = {skill["name"]: skill.get("cost", "medium") for skill in problem["skills"]}
    return sum(COSTS.get(costs[name], costs[name]) for name in names)


def every_plan(problem, depth):
    """Every sequence of at most `depth` skills that ends on first reaching the goal."""
    pending = [((), set(problem["states"]))]
    while pending:
        names, facts = pending.pop()
        if met(problem["goal"], facts):
            yield names
        elif len(names) < depth:
            for skill in problem["skills"]:
                after = step(skill, facts, names)
                if after is not None and after != facts:
                    pending.append(((*names, skill["name"]), after))


def skill(name, needs, gives, **more):
    """`needs` and `gives` are facts with commas between them."""
    needs, gives = ([fact for fact in text.split(",") if fact] for text in (needs, gives))
    return {"name": name, "preconditions": needs, "postconditions": gives, **more}
