import json
from collections import Counter
from random import Random

import pytest

from tournaments.pairing.knockout import State, Vacancy, bracket, places, resolve, seed_order


def play(size, decide=min, winners=(), **options):
    slots, seeded, winners = bracket(size, **options), range(1, size + 1), dict(winners)
    while True:
        meetings = resolve(slots, seeded, winners)
        ready = {key: m for key, m in meetings.items() if m.state is State.READY}
        if not ready:
            return meetings, list(places(seeded, meetings).values())
        winners |= {key: decide(meeting.entries) for key, meeting in ready.items()}


@pytest.mark.reference
def test_it_gives_the_published_seeding(reference_data):
    published = json.loads((reference_data / "berger.json").read_text())["knockout"]
    assert {size: seed_order(int(size)) for size in published} == published


def test_byes_go_to_the_top_seeds():
    meetings = resolve(bracket(11), range(1, 12), {}).values()
    assert sorted(m.winner for m in meetings if m.state is State.BYE) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("size", "options", "expected"),
    [
        (1, {}, [1]),
        (2, {"third_place": True, "consolation": True}, [1, 2]),
        (3, {"third_place": True, "consolation": True}, [1, 2, 3]),
        (4, {"third_place": True, "consolation": True}, [1, 2, 3, 4]),
        (4, {"consolation": True}, [1, 2, 3, 4]),
        (6, {"consolation": True}, [1, 2, 3, 3, 5, 6]),
        (8, {}, [1, 2, 3, 3, 5, 5, 5, 5]),
        (8, {"third_place": True, "consolation": True}, [1, 2, 3, 4, 5, 6, 7, 7]),
    ],
)
def test_final_places_when_the_favourites_win(size, options, expected):
    assert play(size, **options)[1] == expected


def test_after_a_double_forfeit_the_next_opponent_advances():
    meetings, final = play(4, winners={"main-1-1": None}, third_place=True)
    assert meetings["main-2-1"].state is State.BYE
    assert final == [4, 1, 3, 4]


def test_a_final_that_nobody_plays_has_no_winner():
    assert play(2, winners={"main-1-1": None})[1] == [2, 2]


def test_a_withdrawal_is_a_walkover_and_leaves_results_alone():
    meetings = resolve(bracket(4), [1, 2, 3, 4], {"main-1-1": 1}, withdrawn={1, 2})
    assert [(m.state, m.winner) for m in meetings.values()] == [
        (State.DECIDED, 1),
        (State.WALKOVER, 3),
        (State.WALKOVER, 3),
    ]
    both = resolve(bracket(2), [1, 2], {}, withdrawn={1, 2})["main-1-1"]
    assert (both.state, both.winner) == (State.WALKOVER, Vacancy.NOBODY)


def test_a_correction_voids_the_win_of_an_entry_that_is_no_longer_there():
    final = resolve(bracket(4), [1, 2, 3, 4], {"main-1-1": 4, "main-1-2": 2, "main-2-1": 1})
    assert (final["main-2-1"].state, final["main-2-1"].sides) == (State.READY, (4, 2))


def test_random_knockouts_end_and_nobody_plays_twice_in_a_round():
    rng = Random(0)
    for size in range(2, 41):
        meetings, final = play(
            size,
            lambda entries: rng.choice([*entries * 5, None]),
            third_place=rng.random() < 0.5,
            consolation=rng.random() < 0.5,
        )
        assert State.WAITING not in {meeting.state for meeting in meetings.values()}
        seats = Counter((m.slot.round, entry) for m in meetings.values() for entry in m.entries)
        assert max(seats.values()) == 1
        assert final.count(1) <= 1 and max(final) <= size
        for meeting in meetings.values():
            if isinstance(meeting.winner, int):
                assert all(final[meeting.winner - 1] < final[e - 1] for e in meeting.beaten)
