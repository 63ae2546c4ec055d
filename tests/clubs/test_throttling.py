from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from clubs.accounts.actions import check_login, create_account, sign_up
from clubs.members import actions
from clubs.models import ThrottleCount
from clubs.throttling import Limit, Throttled, ThrottledPage, address_of, forget_old_counts
from common.errors import Invalid
from tests.support.factories import api_client, make_user

pytestmark = pytest.mark.django_db
LIMIT = Limit("test", 3, timedelta(minutes=10))
PASSWORD = "seven of spades"


def spends(who):
    try:
        LIMIT.spend(who)
    except Throttled:
        return False
    return True


def test_a_limit_is_per_person_and_ends_with_its_period():
    assert [spends("a") for _ in range(4)] == [True, True, True, False]
    assert spends("b")
    ThrottleCount.objects.update(until=timezone.now() - timedelta(hours=1))
    assert [spends("a") for _ in range(4)] == [True, True, True, False]
    forget_old_counts()
    assert ThrottleCount.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_parallel_requests_share_one_count():
    def attempt(_):
        try:
            return spends("a")
        finally:
            connection.close()

    with ThreadPoolExecutor(10) as pool:
        assert sum(pool.map(attempt, range(20))) == 3


def test_an_ipv6_subscriber_is_one_address(rf):
    def address(text):
        return address_of(rf.get("/", REMOTE_ADDR=text))

    assert address("2001:db8::1") == address("2001:db8::ffff:2") != address("2001:db8:0:1::1")
    assert address("::ffff:192.0.2.1") == "192.0.2.1"


def test_guessing_stops_one_name_at_one_address(client):
    for name in "hélène", "bo":
        create_account(None, name, PASSWORD)
    for _ in range(10):
        guess = {"username": "HÉLÈNE", "password": "wrong"}
        assert client.post("/accounts/login/", guess).status_code == 200
    right = {"username": "hélène", "password": PASSWORD}
    page = client.post("/accounts/login/", right)
    assert page.status_code == 429 and "Too many attempts" in page.text
    answer = api_client().post("/api/v1/login/", right)
    assert answer.status_code == 429 and 0 < int(answer["Retry-After"]) <= 900
    assert client.post("/accounts/login/", {**right, "username": "bo"}).status_code == 302
    assert Client(REMOTE_ADDR="192.0.2.7").post("/accounts/login/", right).status_code == 302


def test_django_admin_is_no_way_round(client):
    create_account(None, "root", PASSWORD, admin=True)
    answer = client.post("/admin/login/?next=/admin/", {"username": "root", "password": PASSWORD})
    assert answer.url == "/accounts/login/?next=%2Fadmin%2F"
    assert "_auth_user_id" not in client.session


def test_a_hall_behind_one_address_signs_up_mistypes_and_logs_in():
    for number in range(40):
        sign_up("192.0.2.1", f"player{number}", PASSWORD)
        with pytest.raises(Invalid):
            check_login("192.0.2.1", f"player{number}", "mistyped")
        assert check_login("192.0.2.1", f"player{number}", PASSWORD)


def test_sign_ups_and_new_clubs_are_limited(monkeypatch):
    monkeypatch.setattr("clubs.accounts.actions.SIGNUPS", LIMIT)
    monkeypatch.setattr(actions, "NEW_CLUBS", LIMIT)
    users = api_client(), "users", [{"username": f"u{n}", "password": PASSWORD} for n in range(4)]
    clubs = api_client(make_user()), "clubs", [{"name": "Club"}] * 4
    for client, route, bodies in users, clubs:
        codes = [client.post(f"/api/v1/{route}/", body).status_code for body in bodies]
        assert codes == [201, 201, 201, 429]


def test_an_uncaught_limit_is_a_page(rf):
    page = ThrottledPage(lambda request: None).process_exception(rf.get("/"), Throttled(61))
    assert (page.status_code, page["Retry-After"]) == (429, "61") and "2 minutes" in page.text
