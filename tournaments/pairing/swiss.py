"""Swiss rounds, by weighted matching."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice
from random import Random

from tournaments.pairing.draw import Draw, Pair
from tournaments.pairing.lookahead import is_roomy, longest_plan
from tournaments.pairing.matching import Matching, cheapest, cheapest_first, neighbours
from tournaments.pairing.penalties import Field

# Matching on every pair takes seconds for 1,000 entries, so a large field tries near pairs first.
NARROW, WIDE = 6, 32
SMALL = 4 * WIDE
# Above this, a few matches between clubmates are not worth matching on every pair.
HUGE = 1000
# With this many opponents left to each entry, one round's choice closes no door in practice.
FAR_FROM_THE_END = 40
CANDIDATES = 40
PLAN_TRIES, CANDIDATE_TRIES = 400, 40


@dataclass(frozen=True, slots=True)
class SwissDraw(Draw):
    """A round, with the repeats that no pairing could avoid."""

    rematches: tuple[Pair, ...] = ()
    second_byes: tuple[int, ...] = ()


def pair_swiss(
    ranked: Sequence[int],
    scores: Mapping[int, float],
    history: Iterable[Draw],
    rounds_left: int = 1,
    clubs: Mapping[int, Hashable] | None = None,
) -> SwissDraw:
    """Pair the entries that play this round, given best first (by seed in round 1).

    `rounds_left` counts this round and the announced ones after it. `history` may name entries
    that are not playing. The same input always gives the same round. Entries with the same
    value in `clubs` meet only where that spares a rematch or a second bye, or cannot be helped.
    """
    if not ranked:
        return SwissDraw(())
    field = Field(ranked, scores, history, clubs)
    matching = _best(field)
    if rounds_left > 1 and not any(pair in field.met for pair in matching):
        if clubs and field.size <= SMALL and not any(map(field.are_clubmates, matching)):
            mates = filter(field.are_clubmates, combinations(range(field.size), 2))
            matching = _looking_ahead(field, matching, rounds_left, {*field.met, *mates})
        matching = _looking_ahead(field, matching, rounds_left, field.met)
    entries = field.entries
    tables = [(a, b) for a, b in matching if b != field.bye]
    resting = [(a, b) for a, b in matching if b == field.bye]
    return SwissDraw(
        pairs=tuple((entries[a], entries[b]) for a, b in tables),
        byes=tuple(entries[a] for a, _ in resting),
        rematches=tuple((entries[a], entries[b]) for a, b in tables if (a, b) in field.met),
        second_byes=tuple(entries[a] for a, b in resting if (a, b) in field.met),
    )


def as_neighbours(ranked: Sequence[int]) -> dict[int, float]:
    """Scores that make `pair_swiss` pair first with second, third with fourth, and so on."""
    return {entry: -place / 2 for place, entry in enumerate(ranked)}


def _best(field: Field) -> Matching:
    """The best pairing for this round taken alone."""
    found = _within(field, NARROW)
    if field.is_ideal(found) and field.keeps_clubs_apart(found):
        return found
    if field.size > SMALL:
        found = _within(field, WIDE)
        is_apart = field.size > HUGE or field.keeps_clubs_apart(found)
        if is_apart and not any(pair in field.met for pair in found):
            return found
    return _within(field, field.size)


def _within(field: Field, window: int) -> Matching:
    pairs = set(neighbours(field.line, window))
    if field.bye is not None:
        pairs.update((node, field.bye) for node in range(field.bye))
    found = cheapest(field.size, {pair: field.cost(pair) for pair in sorted(pairs)})
    assert found is not None  # neighbours in the line can always be paired
    return found


def _looking_ahead(field: Field, best: Matching, rounds: int, barred: Collection[Pair]) -> Matching:
    """The best pairing that leaves the most of the later rounds free of `barred` pairs."""
    opponents = Counter(chain.from_iterable(barred))
    fewest_unmet = field.size - 1 - max(opponents.values(), default=0)
    rounds = min(rounds, fewest_unmet)
    if rounds < 2 or fewest_unmet > FAR_FROM_THE_END or is_roomy(field.size, fewest_unmet, rounds):
        return best
    unmet = [pair for pair in combinations(range(field.size), 2) if pair not in barred]
    rng = Random(0)

    def plan_after(first: Matching, length: int, tries: int) -> list[Matching]:
        def next_round(plan: Sequence[Matching]) -> Matching | None:
            used = set(chain(first, *plan))
            return cheapest(field.size, {p: rng.getrandbits(8) for p in unmet if p not in used})

        return longest_plan(next_round, length, tries, rng)

    def leaves_room(first: Matching, length: int) -> bool:
        return len(plan_after(first, length - 1, CANDIDATE_TRIES)) == length - 1

    if leaves_room(best, rounds):
        return best
    plan = plan_after((), rounds, PLAN_TRIES)
    costs = {pair: field.cost(pair) for pair in unmet}
    for candidate in islice(cheapest_first(field.size, costs), CANDIDATES):
        if leaves_room(candidate, len(plan)):
            return candidate
    # A plan's rounds can be played in any order.
    return min(plan, key=lambda matching: sum(costs[pair] for pair in matching))
