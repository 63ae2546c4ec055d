"""On PostgreSQL, a row that points to another takes a weak lock on it, out of any lock order."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from club_year.people.actions import lock_tournaments
from club_year.seasons.actions import create_season
from clubs.accounts.actions import update_account
from tests.support.factories import make_user
from tests.support.tournaments import people_tournament
from tournaments.lock import changing

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def season_made_meanwhile(actor, tournament):
    def make():
        try:
            with connection.cursor() as cursor:
                cursor.execute("SET lock_timeout = '2s'")
            return create_season(actor, tournament.club, name="Year", tournaments=[tournament])
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(make).result()


def test_a_locked_tournament_or_admin_can_still_be_pointed_to():
    admin, tournament = make_user(admin=True), people_tournament(0)
    with transaction.atomic(), changing(tournament):
        lock_tournaments(tournament.club)
        update_account(admin, make_user(), active=False)
        assert season_made_meanwhile(admin, tournament).tournaments.get() == tournament
