"""What the database itself refuses, whatever the code above it does."""

import pytest
from django.db import IntegrityError, transaction

from clubs.models import Team
from games.models import Match, RoundLog
from tests.support import tournaments
from tournaments.models import Entry, Leg, Pairing, Place, Round, Tournament


def first(model):
    return model.objects.order_by("id").first()


def changed(model, **fields):
    return lambda: model.objects.filter(pk=first(model).pk).update(**fields)


def copied(model, **fields):
    def copy():
        row = first(model)
        row.pk, row._state.adding = None, True
        for name, value in fields.items():
            setattr(row, name, value)
        row.save()

    return copy


NEVER = {
    "a team twice": copied(Team),
    "a team out of order": lambda: Team.objects.create(a=first(Team).b, b=first(Team).a),
    "a team entered twice": copied(Entry, token="other"),
    "an entry of nobody": changed(Entry, team=None),
    "a round twice": copied(Round),
    "two pairings at one table": copied(Pairing),
    "an entry twice in a round": copied(Place),
    "a player with no side": changed(Place, side=""),
    "a match in two pairings": copied(Leg, number=2),
    "a finished match with no winner": changed(Match, winner=""),
    "a winner before the end": changed(Match, status="pending"),
    "a winner who forfeited": changed(Match, forfeit="NS"),
    "a lease on a finished match": changed(Match, lease="x"),
    "totals that are not 65 a deal": changed(Match, ns_points=1),
    "people against themselves": lambda: Match.objects.update(ew=first(Match).ns),
    "a deal twice": copied(RoundLog),
    "a deal of 66": changed(RoundLog, ew_points=25),
    "a deal of 63 and 2": changed(RoundLog, ns_points=63, ew_points=2),
    "half a deal's points": changed(RoundLog, ew_points=None),
    "bots with half a duplicate": changed(Tournament, kind="bots", matches_per_pairing=3),
}


@pytest.mark.django_db
@pytest.mark.parametrize("name", NEVER)
def test_the_database_refuses(name):
    tournaments.play_round(
        tournaments.people_tournament(2), tournaments.Sheet(deals=((41, 24),) * 3)
    )
    with pytest.raises(IntegrityError), transaction.atomic():
        NEVER[name]()
