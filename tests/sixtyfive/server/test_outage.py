import pytest
from django.db import OperationalError, connection


@pytest.fixture
def database_down(db):
    def refuse(*arguments):
        raise OperationalError("the database system is shutting down")

    return lambda: connection.execute_wrapper(refuse)


def test_healthz_is_one_query(client, db, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert client.get("/healthz").status_code == 200


def test_healthz_fails_without_a_database(client, database_down):
    with database_down():
        assert client.get("/healthz").status_code == 503


@pytest.mark.parametrize("path", ["/clubs/", "/api/v1/clubs/"])
def test_a_page_or_route_says_to_try_again(admin_client, database_down, path):
    with database_down():
        response = admin_client.get(path)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "Try again in a moment" in response.content.decode()
