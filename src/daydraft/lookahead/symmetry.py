"""Interchangeable things, such as ten parcels for one address: it does not matter which is which.

Skills do not name their objects, so a swap is guessed from two goals outwards, and then checked exactly.
"""

from collections import defaultdict
from collections.abc import Callable

from daydraft.lookahead.bits import members, union
from daydraft.lookahead.space import Space
from daydraft.lookahead.successors import Memo

_EFFORT = 50_000
"""Comparisons of moves. Stopping early only leaves symmetries unused."""
_FEWEST = 3
"""Sorting two things costs more than it saves."""

Shape = tuple[int, int, int, int]
"""A move's needs, adds, drops and weight."""


def canonical_form(space: Space, weights: list[int]) -> Callable[[int], int] | None:
    """One state to stand for all that swaps turn it into. None if nothing is interchangeable."""
    swaps = _SymmetryFinder(space, weights)
    goals, taken, sorters = list(members(space.goal)), 0, []
    while goals and swaps.effort > 0:
        first, *goals = goals
        things: list[list[int]] = []
        mask = 0
        for other in goals:
            pairs = swaps.between(first, other)
            if pairs and not things:
                things, mask = [sorted(pairs)], _mask(sorted(pairs))
            if pairs and sorted(pairs) == things[0] and not mask & _mask(list(pairs.values())):
                things.append([pairs[place] for place in things[0]])
                mask |= _mask(things[-1])
        if len(things) >= _FEWEST and not mask & taken:
            taken |= mask
            sorters.append((mask, _sorter(things)))
            goals = [place for place in goals if not mask >> place & 1]

    def canonical(state: int) -> int:
        for mask, sorter in sorters:
            part = state & mask
            state ^= part ^ sorter[part]
        return state

    return canonical if sorters else None


def _mask(places: list[int]) -> int:
    return union(1 << place for place in places)


def _sorter(things: list[list[int]]) -> Memo[int]:
    def in_order(part: int) -> int:
        values = sorted([part >> place & 1 for place in thing] for thing in things)
        return sum(
            bit << place
            for thing, value in zip(things, values, strict=True)
            for place, bit in zip(thing, value, strict=True)
        )

    return Memo(in_order)


class _SymmetryFinder:
    def __init__(self, space: Space, weights: list[int]) -> None:
        self.effort = _EFFORT
        self._goal = space.goal
        self._shapes = {(m.needs, m.adds, m.drops, w) for m, w in zip(space.moves, weights, strict=True)}
        self._touching: dict[int, list[Shape]] = defaultdict(list)
        for shape in sorted(self._shapes):
            for place in members(union(shape[:3])):
                self._touching[place].append(shape)

    def between(self, one: int, other: int) -> dict[int, int] | None:
        """Pairs of bits, these two among them, whose exchange leaves the moves and the goal as they are."""
        self.effort -= 1
        pairs, queue = {one: other}, [one]
        for place in queue:
            partners = self._touching[pairs[place]]
            if len(self._touching[place]) != len(partners):
                return None
            for shape in self._touching[place]:
                self.effort -= len(partners)
                if self.effort < 0:
                    return None
                image = _image(shape, pairs)
                if image not in self._shapes and (pair := _one_apart(image, partners, pairs)):
                    pairs[pair[0]] = pair[1]
                    queue.append(pair[0])
        moved = (shape for place in (*pairs, *pairs.values()) for shape in self._touching[place])
        holds = _swapped(self._goal, pairs) == self._goal and all(
            _image(s, pairs) in self._shapes for s in moved
        )
        return pairs if holds else None


def _swapped(bits: int, pairs: dict[int, int]) -> int:
    for one, other in pairs.items():
        if (bits >> one ^ bits >> other) & 1:
            bits ^= 1 << one | 1 << other
    return bits


def _image(shape: Shape, pairs: dict[int, int]) -> Shape:
    return _swapped(shape[0], pairs), _swapped(shape[1], pairs), _swapped(shape[2], pairs), shape[3]


def _one_apart(image: Shape, shapes: list[Shape], pairs: dict[int, int]) -> tuple[int, int] | None:
    """Two bits, not yet paired, that are all the difference between `image` and one of the shapes."""
    paired = _mask([*pairs, *pairs.values()])
    for shape in shapes:
        lost = union(image[part] & ~shape[part] for part in range(3))
        gained = union(shape[part] & ~image[part] for part in range(3))
        if lost.bit_count() == gained.bit_count() == 1 and lost != gained and not (lost | gained) & paired:
            return lost.bit_length() - 1, gained.bit_length() - 1
    return None
