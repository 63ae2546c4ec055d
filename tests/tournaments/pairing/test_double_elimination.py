from collections import Counter
from random import Random

import pytest

from tournaments.pairing.double_elimination import double_bracket, places, without_needless_final
from tournaments.pairing.knockout import LoserOf, Seed, State, resolve


def play(size, choose):
    """The matches in order, as (slot, winner, loser), and the final places."""
    slots, seeded, winners, matches = double_bracket(size), range(1, size + 1), {}, []
    while True:
        meetings = without_needless_final(resolve(slots, seeded, winners))
        ready = [meeting for meeting in meetings.values() if meeting.state is State.READY]
        if not ready:
            return matches, places(seeded, meetings)
        for meeting in ready:
            winner = winners[meeting.slot.key] = choose(meeting.entries)
            matches.append((meeting.slot, winner, sum(meeting.entries) - winner))


@pytest.mark.parametrize("size", [*range(2, 20), 33, 64])
def test_all_but_the_winner_lose_twice_and_are_placed_by_how_long_they_lasted(size):
    rng = Random(size)
    for _ in range(5):
        matches, place = play(size, rng.choice)
        defeats = Counter(loser for _, _, loser in matches)
        (champion,) = [entry for entry in place if defeats[entry] < 2]
        assert max(defeats.values()) == 2
        assert len(matches) == 2 * size - 2 + defeats[champion]
        out = {loser: slot.round for slot, _, loser in sorted(matches, key=lambda m: m[0].round)}
        out[champion] = 99
        assert place == {e: 1 + sum(other > out[e] for other in out.values()) for e in out}
        seats = Counter((slot.round, entry) for slot, *entries in matches for entry in entries)
        assert set(seats.values()) == {1}
        rounds = {slot.round for slot, _, _ in matches}
        assert rounds == set(range(1, max(rounds) + 1))


def test_the_seeds_finish_in_order_when_the_better_always_wins():
    _, place = play(16, min)
    assert list(place.values()) == [1, 2, 3, 4, 5, 5, 7, 7, 9, 9, 9, 9, 13, 13, 13, 13]


@pytest.mark.parametrize(("size", "safe_until"), [(8, 3), (16, 4), (32, 5), (64, 7)])
def test_no_result_can_bring_an_early_rematch(size, safe_until):
    """Two entries can meet again only where both sides may have come through one earlier slot."""
    behind = {}
    for slot in double_bracket(size):
        ways = []
        for source in slot.sources:
            if isinstance(source, Seed):
                ways.append(set())
            else:
                role = "lost" if isinstance(source, LoserOf) else "won"
                ways.append(behind[source.key] | {(source.key, role)})
        behind[slot.key] = ways[0] | ways[1]
        opposite = {(key, "won" if role == "lost" else "lost") for key, role in ways[0]}
        if slot.round <= safe_until:
            assert not opposite & ways[1], slot.key
    assert opposite & ways[1]
