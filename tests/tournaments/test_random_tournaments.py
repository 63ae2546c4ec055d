"""Whole tournaments of every format, with late entries, withdrawals and corrections.

SIXTYFIVE_TEST_EVENINGS=20 plays twenty times as many.
"""

import os
from contextlib import suppress
from random import Random

import pytest

from common.errors import Conflict
from tests.support import tournaments
from tests.tournaments.random_evening import RandomEvening, random_options
from tests.tournaments.recount import check
from tournaments.entries.attendance import withdraw
from tournaments.registry import formats_for
from tournaments.rounds.actions import finish_tournament, pair_next_round
from tournaments.rounds.bot_matches import advance_all, play_next_match

pytestmark = pytest.mark.django_db

SEEDS = range(int(os.environ.get("SIXTYFIVE_TEST_EVENINGS", "1")))


def play_evening(format, size, seed, steps, **options):
    evening = RandomEvening(format, size, seed, **options)
    evening.run(steps)
    finish_tournament(None, evening.tournament)
    assert evening.tournament.is_finished
    check(evening.tournament, evening.replaced)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("size", [5, 6])
@pytest.mark.parametrize("format", formats_for("people"))
def test_people(format, size, seed):
    play_evening(format, size, seed, steps=12)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("format", formats_for("people"))
@pytest.mark.database
def test_a_concours(format, seed):
    """On points, with several clubs, and with more entries than places."""
    options = {"deals_per_match": 4, "ranking": "points", "tiebreaks": None}
    play_evening(format, 7, seed, steps=10, capacity=5, keep_apart=True, **options)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("size", "steps"), [(2, 10), (3, 16), (9, 30), (24, 4)])
@pytest.mark.parametrize("format", formats_for("people"))
def test_long_evenings(format, size, steps, seed):
    play_evening(format, size, seed, steps)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("size", [2, 5, 6])
@pytest.mark.parametrize("format", [name for name in formats_for("bots") if name != "contest"])
@pytest.mark.database
def test_bots(format, size, seed):
    rng = Random(f"{format} {size} {seed}")
    teams = [rng.choices(["random", "steady"], k=2) for _ in range(size)]
    options = random_options(rng, format, size, for_people=False)
    tournament = tournaments.bot_tournament(teams, format=format, target=1, **options)
    pair_next_round(None, tournament)
    while play_next_match():
        if rng.random() < 0.04:
            with suppress(Conflict):
                withdraw(None, rng.choice(tournaments.entries_of(tournament)))
            advance_all()
            check(tournament)
    advance_all()
    tournament.refresh_from_db()
    assert tournament.is_finished
    check(tournament)
