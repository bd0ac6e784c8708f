"""A lower bound on what is left to do, from Helmert and Domshlak's LM-cut.

The cuts are made once, at the start. Each has a mask of bits: a state that has none of them cannot reach
the goal without a move of that cut. So the bound holds in every state, and is a matter of masks.
"""

import heapq
from dataclasses import dataclass

from daydraft.lookahead.bits import members, union
from daydraft.lookahead.space import Space

_EFFORT = 300_000
"""Cuts times moves. Stopping early only weakens the bound."""


@dataclass(frozen=True)
class Landmark:
    beyond: int
    weight: int


def landmarks(space: Space, weights: list[int]) -> list[Landmark]:
    """The weights are shared out among the cuts, so the sum over any state's cuts is a consistent bound."""
    always = space.width
    needs = [list(members(move.needs)) or [always] for move in space.moves]
    adds = [list(members(move.adds)) for move in space.moves]
    users: list[list[int]] = [[] for _ in range(always + 1)]
    givers: list[list[int]] = [[] for _ in range(always + 1)]
    for index in range(len(needs)):
        for place in needs[index]:
            users[place].append(index)
        for place in adds[index]:
            givers[place].append(index)
    start = [*members(space.start), always]
    left = list(weights)
    found: list[Landmark] = []

    def cut_mask(places: list[int]) -> None:
        beyond = union(1 << place for place in places)
        cut = {index for place in places for index in givers[place] if not space.moves[index].needs & beyond}
        if weight := min((left[index] for index in cut), default=0):
            for index in cut:
                left[index] -= weight
            found.append(Landmark(beyond, weight))

    for place in members(space.goal & ~space.start):
        cut_mask([place])
    while len(found) * len(left) < _EFFORT:
        distance, hardest = _distances(start, needs, adds, users, left)
        zone = [max(members(space.goal), key=distance.__getitem__)]
        if not distance[zone[0]]:
            break
        inside = set(zone)
        for place in zone:
            behind = {hardest[index] for index in givers[place] if not left[index]} - inside
            inside |= behind
            zone += behind
        cut_mask(zone)
    return found


def _distances(
    start: list[int], needs: list[list[int]], adds: list[list[int]], users: list[list[int]], left: list[int]
) -> tuple[dict[int, int], list[int]]:
    """Each bit's distance if a move waited only for its hardest need, and that need for each move."""
    waiting = [len(places) for places in needs]
    hardest = [0] * len(needs)
    distance: dict[int, int] = {}
    queue = [(0, place) for place in start]
    while queue:
        far, place = heapq.heappop(queue)
        if place not in distance:
            distance[place] = far
            for index in users[place]:
                waiting[index] -= 1
                if not waiting[index]:
                    hardest[index] = place
                    for made in adds[index]:
                        if made not in distance:
                            heapq.heappush(queue, (far + left[index], made))
    return distance, hardest
