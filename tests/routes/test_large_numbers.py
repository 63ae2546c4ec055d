import pytest
from django.urls import get_resolver, reverse
from django.urls.converters import IntConverter

from tests.support.factories import make_user


@pytest.mark.database
def test_a_number_too_large_for_the_database_is_a_missing_page(db, client):
    client.force_login(make_user(admin=True))
    routes = get_resolver().reverse_dict
    urls = [
        reverse(name, kwargs=dict.fromkeys(converters, 2**63))
        for name in routes
        if isinstance(name, str) and (converters := routes[name][3])
        if all(type(one) is IntConverter for one in converters.values())
    ]
    assert len(urls) > 50
    assert {client.get(url).status_code for url in urls} == {404}
