"""Round robins by Berger tables."""

from collections.abc import Sequence

from tournaments.pairing.matching import Draw, Pair


def round_robin_rounds(size: int, *, double: bool = False) -> int:
    """How many rounds it takes `size` entries to meet each other once, or twice."""
    if size < 2:
        return 0
    return (size - 1 + size % 2) * (2 if double else 1)


def rounds_of_cycle_before(size: int, number: int) -> range:
    """The earlier rounds whose meetings round `number` must not repeat."""
    return range(number - (number - 1) % round_robin_rounds(size), number)


def home_and_away(seeded: Sequence[int], double: bool) -> list[Draw]:
    """Every round of a league, in which no entry has three home or three away matches running.

    In an even field the Berger tables would give some three where the halves join, so the last
    two rounds of the first half trade places.
    """
    half = round_robin_rounds(len(seeded))
    numbers = list(range(1, round_robin_rounds(len(seeded), double=double) + 1))
    if double and half > 1 and len(seeded) % 2 == 0:
        numbers[half - 2 : half] = half, half - 1
    return [berger_round(seeded, number) for number in numbers]


def berger_round(seeded: Sequence[int], number: int) -> Draw:
    """Round `number`, from 1. Past the last round the table starts again with sides swapped."""
    if len(seeded) < 2 or number < 1:
        raise ValueError("A round robin needs two entries, and its rounds count from 1.")
    wheel = round_robin_rounds(len(seeded))
    cycle, index = divmod(number - 1, wheel)
    # All but the last seat turn on a wheel, by half a turn a round; in an odd field that seat
    # is empty, and whoever faces it has the bye.
    top = index * (wheel + 1) // 2 % wheel
    pairs: list[Pair] = [
        (seeded[(top + step) % wheel], seeded[(top - step) % wheel])
        for step in range(1, (wheel + 1) // 2)
    ]
    byes: tuple[int, ...] = ()
    if len(seeded) % 2:
        byes = (seeded[top],)
    else:
        pairs.insert(0, (seeded[-1], seeded[top]) if index % 2 else (seeded[top], seeded[-1]))
    return Draw(tuple((b, a) if cycle % 2 else (a, b) for a, b in pairs), byes)
