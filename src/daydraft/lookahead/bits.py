"""Sets of small numbers, held as the bits of an integer."""

from collections.abc import Iterable, Iterator


def members(bits: int) -> Iterator[int]:
    """Lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def union(sets: Iterable[int]) -> int:
    whole = 0
    for bits in sets:
        whole |= bits
    return whole
