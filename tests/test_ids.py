import pytest
from django.db import connection

from tests.support.factories import make_club, make_user


@pytest.fixture(scope="module")
def first_ids():
    return []


@pytest.mark.django_db
@pytest.mark.parametrize("turn", [1, 2])
def test_a_tests_ids_do_not_depend_on_the_test_before(turn, first_ids):
    club, user = make_club(), make_user()
    first_ids.append(club.pk)
    assert club.pk == first_ids[0]
    assert club.pk != user.pk or connection.vendor == "sqlite"
