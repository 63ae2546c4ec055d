"""Random numbers for simulation: Marsaglia's multiply-with-carry, with a period near 2**62.

It is fast, and the same compiled or not. It is not secret: real deals come from `engine.dealing`.
"""

import hashlib

import numpy as np

from engine.fast.bits import Integers
from engine.fast.compiler import inlined

_MULTIPLIER = 2083801278


def generator(seed: int | str) -> Integers:
    """A generator's state. The seed is hashed, so that neighbouring seeds are unrelated."""
    digest = hashlib.sha256(str(seed).encode()).digest()
    return np.array([int.from_bytes(digest[:7], "big") + 1], dtype=np.int64)


@inlined
def draw(chance: Integers) -> int:
    """32 random bits."""
    state: int = _MULTIPLIER * (chance[0] & 0xFFFFFFFF) + (chance[0] >> 32)
    chance[0] = state
    return state & 0xFFFFFFFF


@inlined
def below(chance: Integers, limit: int) -> int:
    """A random whole number from 0 to `limit - 1`."""
    return draw(chance) * limit >> 32


@inlined
def fraction(chance: Integers) -> float:
    """A number from 0 up to, but never, 1."""
    return draw(chance) / 4294967296.0
