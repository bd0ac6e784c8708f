"""The choice of one skill without looking ahead."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import inf

from daydraft.lookahead.skills import Relation, Skill, State, holds

_WEIGHTS = {"REQUIRES": 1, "LEADS_TO": 1, "EVIDENCE": 2, "IMPLIES": 2, "SIMILAR": 3}


def greedy_choice(
    state: State,
    skills: Iterable[Skill],
    relations: Sequence[Relation] = (),
    tried: Collection[tuple[str, frozenset[str]]] = (),
) -> Skill | None:
    """Lowest cost, then nearest to the goal, then most postconditions, then name.

    A skill that would change nothing is no candidate, nor is one already `tried` on these very facts.
    """
    distances = _distances([c for c in state.goal if not holds([c], state.facts)], relations)

    def rank(skill: Skill) -> tuple[float, float, int, str]:
        nearest = min((distances.get(effect, inf) for effect in skill.effects), default=inf)
        return skill.cost, nearest, -len(set(skill.postconditions)), skill.name

    candidates = (
        skill
        for skill in skills
        if state.allows(skill)
        and skill.applied_to(state.facts) != state.facts
        and (skill.name, state.facts) not in tried
    )
    return min(candidates, key=rank, default=None)


def _distances(goals: list[str], relations: Sequence[Relation]) -> dict[str, int]:
    edges = defaultdict(list)
    for relation in relations:
        edges[relation.source].append((_WEIGHTS[relation.type], relation.target))
        edges[relation.target].append((_WEIGHTS[relation.type], relation.source))
    distances: dict[str, int] = {}
    queue = sorted((0, goal) for goal in goals)
    while queue:
        distance, fact = heapq.heappop(queue)
        if fact not in distances:
            distances[fact] = distance
            for weight, other in edges[fact]:
                heapq.heappush(queue, (distance + weight, other))
    return distances
