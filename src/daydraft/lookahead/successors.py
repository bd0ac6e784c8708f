"""Which moves to try in a state."""

from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

from daydraft.lookahead.bits import members, union
from daydraft.lookahead.space import Space

T = TypeVar("T")
_SLICE_BITS = 14
_TRIAL_STATES = 60
_MEMO_SIZE = 100_000


class Memo(dict[int, T], Generic[T]):
    """A bounded cache that costs one subscript, which is what the search's inner loop can afford."""

    def __init__(self, compute: Callable[[int], T]) -> None:
        self._compute = compute

    def __missing__(self, key: int) -> T:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def _by_bit(masks: list[int], width: int) -> list[int]:
    """For each bit of a state, the moves whose mask has it."""
    moves = [0] * width
    for index, mask in enumerate(masks):
        for place in members(mask):
            moves[place] |= 1 << index
    return moves


def slices(space: Space, cut_masks: list[int]) -> list[tuple[int, Memo[int]]]:
    """Reads a state a few bits at a time.

    The intersection of the slices' answers has a bit for each cut that the state has not crossed, and
    above those a bit for each move that it allows.
    """
    users = _by_bit([0] * len(cut_masks) + [move.needs for move in space.moves], space.width)
    crossed = _by_bit(cut_masks, space.width)
    every = (1 << len(cut_masks) + len(space.moves)) - 1

    def reader(mask: int) -> Memo[int]:
        def read(value: int) -> int:
            return every & ~union([(crossed if value >> place & 1 else users)[place] for place in places])

        places = list(members(mask))
        return Memo(read)

    whole = (1 << space.width) - 1
    masks = [(1 << _SLICE_BITS) - 1 << low & whole for low in range(0, space.width, _SLICE_BITS)]
    return [(mask, reader(mask)) for mask in masks]


class StubbornSets:
    """Tries independent moves in one order, not in all (Valmari's strong stubborn sets).

    Every plan has a reordering that survives, so length and cost stay optimal. The sets are costly,
    and are given up on a problem in which they cut little.
    """

    def __init__(self, space: Space) -> None:
        self.worthwhile = True
        self._space = space
        self._states = self._offered = self._kept = 0
        moves = space.moves
        self._givers = _by_bit([move.adds & ~move.needs for move in moves], space.width)
        users = _by_bit([move.needs for move in moves], space.width)
        adders = _by_bit([move.adds for move in moves], space.width)
        droppers = _by_bit([move.drops for move in moves], space.width)

        @cache
        def interfering(index: int) -> int:
            """The moves that this one disables, or whose effects clash with its own."""
            hurt = union(users[place] | adders[place] for place in members(moves[index].drops))
            return hurt | union(droppers[place] for place in members(moves[index].adds))

        self._rivals = interfering

    def pruned(self, state: int, applicable: int) -> int:
        chosen = pending = self._achievers_of_one(self._space.goal & ~state, 0)
        while pending and applicable & ~chosen:
            index = pending.bit_length() - 1
            if applicable >> index & 1:
                more = self._rivals(index)
            else:
                more = self._achievers_of_one(self._space.moves[index].needs & ~state, chosen)
            pending = pending ^ 1 << index | more & ~chosen
            chosen |= more
        kept = applicable & chosen
        self._states += 1
        self._offered += applicable.bit_count()
        self._kept += kept.bit_count()
        if self._states >= _TRIAL_STATES and self._kept > 0.6 * self._offered:
            self.worthwhile = False
        return kept

    def _achievers_of_one(self, lacking: int, chosen: int) -> int:
        """Any lacking bit would be right; the one that brings in the fewest moves prunes best."""
        return min((self._givers[place] & ~chosen for place in members(lacking)), key=int.bit_count)
