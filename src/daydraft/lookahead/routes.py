"""The cheapest set of steps that meets some needs, when no step undoes another.

Order does not matter to such a problem, so it is solved as an and/or graph and not by searching states.
Shared prerequisites make it NP-hard: a good route is built at once, and a bounded exact search improves it.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from daydraft.lookahead.bits import members, union

EFFORT = 1_500
"""Partial routes that the exact search may look at: enough for about ten open choices."""


@dataclass(frozen=True)
class Option:
    needs: frozenset[str]
    gives: frozenset[str]
    cost: int


def cheapest_route(options: Mapping[str, Option], goal: Iterable[str]) -> tuple[set[str], set[str]]:
    """The options to take for every part of the goal that can be reached, and all that can be reached."""
    names = sorted(options)
    graph = _Graph([options[name] for name in names])
    wanted = {need for need in goal if need in graph.best}
    route = graph.improved(graph.trimmed(union(graph.best[need] for need in wanted), wanted), wanted)
    return {names[index] for index in members(route)}, set(graph.best)


class _Graph:
    """Routes are bit sets of options."""

    def __init__(self, options: Sequence[Option]) -> None:
        self.options = options
        self.users: dict[str, list[int]] = defaultdict(list)
        planes: dict[int, int] = defaultdict(int)
        for index, option in enumerate(options):
            for need in option.needs:
                self.users[need].append(index)
            for power in members(option.cost):
                planes[power] |= 1 << index
        self.planes = list(planes.items())
        self.best: dict[str, int] = {}
        self.givers: dict[str, list[int]] = defaultdict(list)
        self.usable: list[int] = []
        self._settle()

    def cost(self, route: int) -> int:
        return sum([(route & plane).bit_count() << power for power, plane in self.planes])

    def _settle(self) -> None:
        """Dijkstra's algorithm over needs: an option's route is the union of its needs' best routes."""
        waiting = [len(option.needs) for option in self.options]
        queue = [(option.cost, i, 1 << i) for i, option in enumerate(self.options) if not option.needs]
        heapq.heapify(queue)
        while queue:
            _, index, route = heapq.heappop(queue)
            self.usable.append(index)
            for given in self.options[index].gives:
                self.givers[given].append(index)
                if given in self.best:
                    continue
                self.best[given] = route
                for user in self.users.get(given, ()):
                    waiting[user] -= 1
                    if not waiting[user]:
                        whole = union(self.best[need] for need in self.options[user].needs) | 1 << user
                        heapq.heappush(queue, (self.cost(whole), user, whole))

    def improved(self, route: int, goal: set[str]) -> int:
        """Branch and bound over the needs that several options give."""
        choices = sorted(need for need, givers in self.givers.items() if len(givers) > 1)
        if not choices:
            return route
        # What a need or an option forces: options, and further choices.
        of_need = {need: (0, 1 << place) for place, need in enumerate(choices)}
        of_option: dict[int, tuple[int, int]] = {}

        def forced(needs: Iterable[str]) -> tuple[int, int]:
            parts = [of_need[need] for need in needs]
            return union(part[0] for part in parts), union(part[1] for part in parts)

        for index in self.usable:
            taken, opened = forced(self.options[index].needs)
            of_option[index] = (taken | 1 << index, opened)
            for given in self.options[index].gives:
                of_need.setdefault(given, of_option[index])

        bound, stack, effort = self.cost(route), [(*forced(goal), 0)], EFFORT
        while stack and effort > 0:
            effort -= 1
            taken, opened, decided = stack.pop()
            if self.cost(taken) >= bound:
                continue
            if undecided := opened & ~decided:
                place = undecided.bit_length() - 1
                for index in reversed(self.givers[choices[place]]):
                    more, further = of_option[index]
                    stack.append((taken | more, opened | further, decided | 1 << place))
            else:
                effort -= taken.bit_count()
                if working := self._working(taken, goal):
                    route = self.trimmed(working, goal)
                    bound = self.cost(route)
        return route

    def trimmed(self, route: int, goal: set[str]) -> int:
        """Without the options whose work another option of the route does as well."""
        for index in sorted(members(route), key=lambda index: -self.options[index].cost):
            rest = route & ~(1 << index)
            asked = [
                need
                for need in self.options[index].gives
                if any(rest >> user & 1 for user in self.users.get(need, ())) or need in goal
            ]
            if rest != route and all(any(rest >> giver & 1 for giver in self.givers[n]) for n in asked):
                route = self._working(rest, goal) or route
        return route

    def _working(self, route: int, goal: set[str]) -> int:
        """The part of a route that the goal needs; nothing if its options wait for each other."""
        waiting = {index: len(self.options[index].needs) for index in members(route)}
        ready = [index for index, count in waiting.items() if not count]
        behind: dict[str, int] = {}
        for index in ready:
            option = self.options[index]
            whole = union(behind[need] for need in option.needs) | 1 << index
            for given in sorted(option.gives - behind.keys()):
                behind[given] = whole
                for user in self.users.get(given, ()):
                    if user in waiting:
                        waiting[user] -= 1
                        if not waiting[user]:
                            ready.append(user)
        return union(behind[need] for need in goal) if all(need in behind for need in goal) else 0
