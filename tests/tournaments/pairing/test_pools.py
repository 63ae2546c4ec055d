import pytest

from tournaments.pairing.knockout import bracket, resolve
from tournaments.pairing.pools import default_pools, seed_qualifiers, split_into_pools


def pools_of(count):
    return [[10 * pool + place for place in range(5)] for pool in range(count)]


def test_seeds_are_dealt_back_and_forth():
    assert split_into_pools(range(1, 11), 3) == [[1, 6, 7], [2, 5, 8], [3, 4, 9, 10]]


def test_default_pools():
    assert [default_pools(size) for size in (2, 5, 6, 11, 12, 16)] == [1, 1, 2, 2, 3, 4]


@pytest.mark.parametrize("per_pool", [1, 2, 3, 4])
def test_winners_come_first_and_pool_mates_never_open_against_each_other(per_pool):
    for count in range(2, 13):
        seeded = seed_qualifiers(pools_of(count), per_pool)
        assert [entry % 10 for entry in seeded] == sorted(list(range(per_pool)) * count)
        for meeting in resolve(bracket(len(seeded)), seeded, {}).values():
            assert len({entry // 10 for entry in meeting.entries}) == len(meeting.entries)


@pytest.mark.parametrize("count", range(2, 13))
def test_two_from_a_pool_can_meet_only_in_the_final(count):
    seeded = seed_qualifiers(pools_of(count), 2)
    first = [m for m in resolve(bracket(2 * count), seeded, {}).values() if m.slot.round == 1]
    upper = [entry // 10 for meeting in first[: len(first) // 2] for entry in meeting.entries]
    assert sorted(upper) == list(range(count))


def test_short_pools_send_whom_they_have():
    assert seed_qualifiers([[1, 2], [], [3]], 2) == [1, 3, 2]
    assert seed_qualifiers([[], []], 2) == []
