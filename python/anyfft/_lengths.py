"""Lengths that are quick to transform."""

import bisect
import functools
import operator
from typing import SupportsIndex


@functools.cache
def smooth_octave(bits: int, odd_primes: tuple[int, ...]) -> list[int]:
    """The products of 2 and these primes that have so many bits, and then the next power of two."""
    end = 1 << bits
    odd_parts = [1]
    for prime in odd_primes:
        for part in odd_parts:  # Which grows, so that it takes in the prime's powers too.
            if part * prime < end:
                odd_parts.append(part * prime)  # noqa: PERF401
    return [*sorted(part << (bits - part.bit_length()) for part in odd_parts), end]


def next_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """The least length, from `target` up, that is quick to transform: the one that SciPy gives.

    It has no prime factor above 11, or above 5 if the transform is `real`.
    """
    length = operator.index(target)
    if not 0 <= length < 2**61:
        raise ValueError(f"target must be at least 0 and below 2**61, but is {length}")
    if length == 0:
        return 0
    octave = smooth_octave(length.bit_length(), (3, 5) if real else (3, 5, 7, 11))
    return octave[bisect.bisect_left(octave, length)]


next_fast_len.__module__ = "anyfft"
