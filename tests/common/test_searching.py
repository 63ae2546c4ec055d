import pytest

from clubs.listing import find_accounts, find_clubs
from clubs.models import Club
from common.listing import Search
from tests.support import factories
from tests.support.lists import FOUND, NAMES


@pytest.mark.database
@pytest.mark.parametrize("query", FOUND)
def test_a_list_a_column_and_a_field_match_alike(db, query):
    for name in NAMES:
        factories.make_club(name)
    assert [name for name in NAMES if Search(query).matches(name)] == FOUND[query]
    assert [club.name for club in find_clubs(query).order_by("pk")] == FOUND[query]
    by_field = Search(query).in_fields(Club.objects.order_by("pk"), "name")
    assert [club.name for club in by_field] == FOUND[query]


def test_accounts_are_found_without_their_accents(db):
    user = factories.make_user("Hélène")
    assert list(find_accounts("helene")) == [user]
